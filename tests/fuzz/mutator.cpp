#include "tests/fuzz/mutator.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstring>

namespace throng::test {
namespace {

constexpr const char* kNumbers[] = {
    "0",     "1",    "2",     "3",    "5",    "6",          "-1",         "0.5",
    "-0.01", "39",   "255",   "5120", "5125", "65536",      "32768",      "1e-40",
    "1e9",   "1e38", "1e400", "nan",  "-39",  "2147483647", "4294967295", "18446744073709551615"};
constexpr float kReals[] = {0,     -0.0F,  1e-40F, 1e-6F, 0.5F,  1,        -1, 100,
                            32000, -32000, 1e9F,   1e30F, 3e38F, INFINITY, NAN};
constexpr std::uint32_t kIntegers[] = {0, 1, 2, 3, 7, 255, 4096, 65535, 0x7FFFFFFF, 0xFFFFFFFF};

template <typename Values>
const auto& any_of(const Values& values, Random& random) {
  return values[random.below(static_cast<std::uint32_t>(std::size(values)))];
}

bool is_in_token(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-';
}

bool is_number(std::string_view token) { return token.find_first_of("0123456789.-") == 0; }

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_in_token)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), is_in_token);
    tokens.emplace_back(at, end);
    at = end;
  }
  return tokens;
}

bool is_text(std::string_view input) { return input.find('\0') == std::string_view::npos; }

void overwrite_value(std::string& input, Random& random) {
  const std::uint32_t value =
      random.below(2) == 0 ? std::bit_cast<std::uint32_t>(any_of(kReals, random)) : any_of(kIntegers, random);
  const std::size_t at = random.below(static_cast<std::uint32_t>(input.size()));
  std::memcpy(&input[at], &value, std::min(sizeof value, input.size() - at));
}

}  // namespace

void Mutator::learn(std::string_view text) {
  if (!is_text(text)) return;
  for (const std::string_view token : tokens_of(text)) {
    if (!is_number(token) && std::ranges::find(words_, token) == words_.end()) words_.emplace_back(token);
  }
}

void Mutator::mutate(std::string& input, Random& random) const {
  if (!is_text(input) || words_.empty()) return overwrite_value(input, random);
  const std::vector<std::string_view> tokens = tokens_of(input);
  if (tokens.empty()) return;
  const std::string_view chosen = any_of(tokens, random);
  const std::string with = is_number(chosen) ? any_of(kNumbers, random) : any_of(words_, random);
  // An element has its name at both ends, and an entry in many places.
  const bool everywhere = random.below(2) == 0;
  std::string changed;
  const char* next = input.data();
  for (const std::string_view token : tokens) {
    if (everywhere ? token != chosen : token.data() != chosen.data()) continue;
    changed.append(next, token.data()).append(with);
    next = token.data() + token.size();
  }
  input = changed + next;
}

}  // namespace throng::test
