// A value in a glTF's JSON that knows its place. A value of the wrong type is an error, never a default.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "throng/status.hpp"

namespace throng::gltf {

/// Thrown by every part of the reader, and caught in read_gltf().
struct Refusal {
  Status status;
};

inline void insist(const Status& status) {
  if (!status) throw Refusal{status};
}

class JsonValue {
 public:
  JsonValue(const nlohmann::json* value, std::string place) : value_(value), place_(std::move(place)) {}

  /// False if it is missing or null.
  explicit operator bool() const;

  JsonValue operator[](const std::string& key) const;
  JsonValue extension(const std::string& name) const { return (*this)["extensions"][name]; }

  /// Of an array. A missing one is empty.
  std::size_t size() const;
  JsonValue at(std::size_t index) const;
  std::vector<JsonValue> items() const;

  /// Also if it is written as 4.0. At most 2^32.
  std::size_t whole() const;
  std::size_t whole_or(std::size_t fallback) const { return *this ? whole() : fallback; }
  /// A place in `array`. Some exporters write -1 for none.
  std::optional<std::size_t> optional_index(const JsonValue& array) const;
  std::size_t index(const JsonValue& array) const;
  double number() const;
  /// As many as `fallback` has, which stands for a missing array.
  std::vector<double> numbers_or(std::vector<double> fallback) const;
  bool flag() const;
  const std::string& text() const;

  [[noreturn]] void refuse(const std::string& cause, StatusCode code = StatusCode::bad_data) const;

 private:
  void require(bool holds, const char* kind) const;

  const nlohmann::json* value_;
  std::string place_;
};

}  // namespace throng::gltf
