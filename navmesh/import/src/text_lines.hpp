#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "throng/status.hpp"

namespace throng {

std::string lower_case(std::string_view text);

/// Takes the first word off `text`. Empty at the end.
std::string_view take_word(std::string_view& text);

/// The start of a word, safe to print.
std::string quote_word(std::string_view word);

/// The lines of a text, whichever way they end. The text must outlive it.
class TextLines {
 public:
  explicit TextLines(std::string_view text) : text_(text) {}

  bool next(std::string_view& line);
  /// Of the last line given, from 1.
  std::size_t number() const { return number_; }
  /// A bad_data status that names that line.
  Status fault(const std::string& cause) const { return fault_at(number_, cause); }
  static Status fault_at(std::size_t line, const std::string& cause);

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t number_ = 0;
};

}  // namespace throng
