#include "text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "throng/compile.hpp"

namespace throng {
namespace {

constexpr std::size_t kLongestQuote = 120;

}  // namespace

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
