#include "text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/unicode.hpp"

namespace throng {
namespace {

constexpr std::size_t kLongestQuote = 120;

bool is_utf8(std::string_view bytes) {
  int owed = 0;
  for (const unsigned char byte : bytes) {
    if ((byte >> 6 == 2) != (owed > 0)) return false;
    owed = owed > 0 ? owed - 1 : (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
  }
  return owed == 0;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return from_utf16(bytes, bytes[0] == 0);
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (is_utf8(bytes)) return std::string(bytes);
  std::string text;
  for (const unsigned char byte : bytes) append_utf8(text, byte);
  return text;
}

std::string in_quotes(std::string_view text) {
  std::string shown(text.substr(0, kLongestQuote));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  return '"' + shown + (text.size() > kLongestQuote ? "...\"" : "\"");
}

std::string Site::text() const {
  const std::string name(file.empty() ? "tree" : file);
  return line != 0 ? name + ':' + std::to_string(line) : name;
}

void Suggestion::consider(std::string_view candidate) {
  if (word_.size() > kLongestQuote || candidate.size() > kLongestQuote) return;
  std::vector<std::size_t> edits(word_.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  for (const char letter : candidate) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t at = 1; at < edits.size(); ++at) {
      const std::size_t replaced = diagonal + ((letter | 32) != (word_[at - 1] | 32) ? 1 : 0);
      diagonal = edits[at];
      edits[at] = std::min({replaced, edits[at] + 1, edits[at - 1] + 1});
    }
  }
  if (edits.back() >= distance_) return;
  distance_ = edits.back();
  best_ = candidate;
}

std::string Suggestion::text() const {
  return best_.empty() ? "" : "; did you mean " + in_quotes(best_) + "?";
}

}  // namespace throng
