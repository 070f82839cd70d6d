// Users' text, and messages about it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "throng/status.hpp"

namespace throng {

/// ASCII only, so that no locale changes what a file means.
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
/// What a name may start with: a letter, an underscore, or any byte of a UTF-8 sequence.
constexpr bool is_letter(char c) {
  return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

/// In double quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// Where in the files something is.
struct Location {
  std::string_view file;
  std::uint32_t line = 0;

  std::string text() const;
};

/// Keeps the first failure of a deep walk, whose functions then only need to return false.
class FirstError {
 public:
  bool fail(Location site, const std::string& cause, StatusCode code = StatusCode::bad_data) {
    if (ok()) status_ = Status::error(code, "%s: %s", site.text().c_str(), cause.c_str());
    return false;
  }
  bool ok() const { return status_.ok(); }
  const Status& status() const { return status_; }

 private:
  Status status_;
};

/// Finds the known word that a misspelt one is closest to.
class Suggestion {
 public:
  explicit Suggestion(std::string_view word) : word_(word), distance_(word.size() / 3 + 2) {}
  void consider(std::string_view candidate);
  /// "; did you mean X?", or nothing if no candidate came close.
  std::string text() const;

 private:
  std::string_view word_;
  std::string_view best_;
  std::size_t distance_;
};

}  // namespace throng
