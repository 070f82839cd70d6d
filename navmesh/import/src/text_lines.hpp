#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "throng/status.hpp"

namespace throng {

/// A text file as UTF-8 without a byte order mark, whether it was saved as UTF-8 or as UTF-16.
std::string decode_text(std::span<const std::byte> bytes);

std::string lower_case(std::string_view text);

/// Takes the first word off `text`. Empty at the end.
std::string_view take_word(std::string_view& text);

/// The start of a word, safe to print.
std::string quote_word(std::string_view word);

/// The lines of a text, whichever way they end.
class TextLines {
 public:
  explicit TextLines(std::span<const std::byte> bytes) : text_(decode_text(bytes)) {}

  bool next(std::string_view& line);
  /// Of the last line given, from 1.
  std::size_t number() const { return number_; }
  /// A bad_data status that names that line.
  Status fault(const std::string& cause) const { return fault_at(number_, cause); }
  static Status fault_at(std::size_t line, const std::string& cause);

 private:
  std::string text_;
  std::size_t at_ = 0;
  std::size_t number_ = 0;
};

}  // namespace throng
