// Suggestions go by Levenshtein distance, with one row of the table of Wagner and Fischer (1974).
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

std::string Location::text() const {
  const std::string name(file.empty() ? "tree" : file);
  return line != 0 ? name + ':' + std::to_string(line) : name;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (to_lower(letter) != to_lower(b[at - 1]));
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

void Suggestion::consider(std::string_view candidate) {
  if (word_.size() > kLongestQuote || candidate.size() > kLongestQuote) return;
  const std::size_t distance = edit_distance(candidate, word_);
  if (distance < distance_) best_ = candidate;
  distance_ = std::min(distance_, distance);
}

std::string Suggestion::text() const {
  return best_.empty() ? "" : "; did you mean " + in_quotes(best_) + "?";
}

}  // namespace throng
