#include "text_lines.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/heap_guard.hpp"
#include "throng/import.hpp"

namespace throng {
namespace {

/// How many bytes of white space start the text. Text pasted from a page has no-break spaces.
std::size_t space_at(std::string_view text) {
  if (text.starts_with("\xC2\xA0")) return 2;
  return static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

/// iconv takes the byte order from the mark, and drops it.
Result<std::string> from_utf16(std::string_view bytes) {
  std::string text(bytes.size() / 2 * 3, '\0');  // Two bytes never become more than three.
  const iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (converter == iconv_t(-1))
    return Status::error(StatusCode::unsupported, "cannot convert from UTF-16: %s", std::strerror(errno));
  char *in = const_cast<char*>(bytes.data()), *out = text.data();
  std::size_t in_left = bytes.size(), out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0)
    return Status::error(StatusCode::bad_data, "not valid UTF-16 at byte %zu", bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

Result<std::string> decode_text(std::span<const std::byte> bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return guard_heap([&]() -> Result<std::string> {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return from_utf16(text);
    // The zeros of unmarked UTF-16 would split "10" into two numbers.
    if (text.substr(0, 2).find('\0') != std::string_view::npos)
      return Status::error(StatusCode::bad_data, "save it as UTF-8, or as UTF-16 with a byte order mark");
    return std::string(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  });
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
  line = text_.substr(at_, end - at_);
  // A CRLF file that went through a text-mode write again ends its lines in CR CR LF.
  const std::string_view rest = text_.substr(end);
  at_ = end + (rest.starts_with("\r\r\n") ? 3 : rest.starts_with("\r\n") ? 2 : 1);
  ++number_;
  return true;
}

Status TextLines::fault_at(std::size_t line, const std::string& cause) {
  return Status::error(StatusCode::bad_data, "line %zu: %s", line, cause.c_str());
}

}  // namespace throng
