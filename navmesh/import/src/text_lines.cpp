#include "text_lines.hpp"

#include <algorithm>

#include "base/unicode.hpp"

namespace throng {
namespace {

/// How many bytes of white space start the text. Text pasted from a page has no-break spaces.
std::size_t space_at(std::string_view text) {
  if (text.starts_with("\xC2\xA0")) return 2;
  return static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

}  // namespace

std::string decode_text(std::span<const std::byte> bytes) {
  const std::string_view raw(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const bool big_endian = raw.starts_with("\xFE\xFF") || (raw.size() > 1 && raw[0] == 0 && raw[1] != 0);
  const bool little_endian = raw.starts_with("\xFF\xFE") || (raw.size() > 1 && raw[0] != 0 && raw[1] == 0);
  std::string text = big_endian || little_endian ? from_utf16(raw, big_endian) : std::string(raw);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string_view take_word(std::string_view& text) {
  while (!text.empty() && space_at(text) > 0) text.remove_prefix(space_at(text));
  std::size_t size = 0;
  while (size < text.size() && space_at(text.substr(size)) == 0) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

std::string quote_word(std::string_view word) {
  std::string shown(word.substr(0, 40));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return '"' + shown + '"';
}

bool TextLines::next(std::string_view& line) {
  if (at_ >= text_.size()) return false;
  std::size_t end = at_;
  while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
  line = std::string_view(text_).substr(at_, end - at_);
  // A CRLF file that went through a text-mode write again ends its lines in CR CR LF.
  const std::string_view rest = std::string_view(text_).substr(end);
  at_ = end + (rest.starts_with("\r\r\n") ? 3 : rest.starts_with("\r\n") ? 2 : 1);
  ++number_;
  return true;
}

Status TextLines::fault_at(std::size_t line, const std::string& cause) {
  return Status::error(StatusCode::bad_data, "line %zu: %s", line, cause.c_str());
}

}  // namespace throng
