// What the JSON parser hands to the reader.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "throng/status.hpp"

namespace throng::samples {

struct JsonNode {
  enum class Kind : std::uint8_t { null, boolean, number, text, list, object };

  Kind kind = Kind::null;
  std::uint32_t line = 1;
  double number = 0;
  std::optional<std::uint64_t> whole;  ///< Exact where `number` may not be.
  std::string key, text;
  std::vector<JsonNode> children;
  std::vector<std::string> known_keys;  ///< Those that the reader has asked this object for.
};

struct JsonTree {
  std::string path;
  JsonNode root;
  Status first_fault;
};

Status parse_json(const std::string& text, JsonTree& tree);

}  // namespace throng::samples
