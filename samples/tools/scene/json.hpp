// Reads settings from JSON with every key checked. Ask for all that you know, then call finish():
//
//   auto file = JsonFile::read(path);
//   file->root()["rate"].read(rate, 1, 1000);  // An absent key leaves the default.
//   return file->finish();                     // The first fault, such as a key nobody asked for.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "throng/status.hpp"
#include "throng/vec3.hpp"

namespace throng::samples {

struct JsonNode;
struct JsonTree;

/// A place in a JsonFile, which must outlive it. A wrong type or range is noted for finish() to
/// report, and leaves the variable as it was.
class JsonValue {
 public:
  /// False where the key is absent or its value is null.
  explicit operator bool() const;
  bool is_boolean() const;
  bool is_text() const;
  bool is_list() const;

  /// A member of this object. Asking for it makes the key a known one.
  JsonValue operator[](std::string_view key) const;
  /// All members, for objects whose keys are the user's own names.
  std::vector<std::pair<std::string, JsonValue>> members() const;
  std::vector<JsonValue> items() const;
  /// Notes a fault if the value is absent.
  const JsonValue& required() const;

  void read(bool& out) const;
  void read(std::string& out) const;
  void read(Vec3& out) const;
  void read(std::vector<Vec3>& out) const;
  void read(double& out, double low, double high) const;
  void read(float& out, float low, float high) const;
  template <std::unsigned_integral T>
  void read(T& out, std::uint64_t low = 0, std::uint64_t high = std::numeric_limits<T>::max()) const {
    out = static_cast<T>(whole_number(out, low, high));
  }
  /// A path relative to this file; `out` gets one that opens from the working directory.
  void read_path(std::string& out) const;
  /// One of `names`, which stand for 0, 1, 2... of an enumeration or an index.
  template <typename T>
  void read_choice(T& out, const std::vector<std::string>& names) const {
    out = static_cast<T>(choice(static_cast<std::size_t>(out), names));
  }
  /// A list of bit numbers, as a mask.
  template <std::unsigned_integral T>
  void read_mask(T& out) const {
    out = static_cast<T>(mask(out, std::numeric_limits<T>::digits));
  }

  /// Notes a fault of your own finding, with this place before it.
  void fail(const std::string& cause) const;

 private:
  friend class JsonFile;
  JsonValue(JsonTree* tree, JsonNode* node, std::string place, std::uint32_t line);
  JsonValue child(JsonNode* node, std::string place) const;
  bool expect(bool condition, const std::string& wanted) const;
  std::uint64_t whole_number(std::uint64_t absent, std::uint64_t low, std::uint64_t high) const;
  std::size_t choice(std::size_t absent, const std::vector<std::string>& names) const;
  std::uint64_t mask(std::uint64_t absent, std::uint32_t bits) const;

  JsonTree* tree_;
  JsonNode* node_;
  std::string place_;
  std::uint32_t line_;
};

/// At most 64 MiB and 64 levels deep. Comments are allowed; a key given twice is not.
class JsonFile {
 public:
  static Result<JsonFile> read(const std::string& path);
  /// `path` is for messages and relative paths.
  static Result<JsonFile> parse(const std::string& text, const std::string& path);

  JsonValue root() const;
  /// An unknown key with the nearest known one, or else the first fault noted.
  Status finish() const;

 private:
  std::shared_ptr<JsonTree> tree_;
};

}  // namespace throng::samples
