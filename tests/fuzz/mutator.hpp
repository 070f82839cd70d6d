// Changes that keep a file well formed, so that they get past its parser. libFuzzer's own seldom do.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/random.hpp"

namespace throng::test {

class Mutator {
 public:
  /// Remembers the words of a text.
  void learn(std::string_view text);

  /// In a text, puts a known word for a word or an awkward number for a number. In other data, writes an
  /// awkward value over four bytes. The input is not empty.
  void mutate(std::string& input, Random& random) const;

 private:
  std::vector<std::string> words_;
};

}  // namespace throng::test
