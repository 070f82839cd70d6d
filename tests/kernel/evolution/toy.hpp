// A problem that needs no game: a tree is as good as its leaves spell a word.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "tests/support/checks.hpp"
#include "throng/evolution.hpp"

namespace throng::test {

using namespace evolution;

inline TreeDocument document_of(const std::string& tree) {
  return must(
      parse_trees("<root BTCPP_format=\"4\"><BehaviorTree ID=\"Main\">" + tree + "</BehaviorTree></root>"));
}

inline TreeNode tree_of(const std::string& tree) { return document_of(tree).trees[0].root; }

inline std::string leaves_of(const Behavior& behavior) {
  std::string letters;
  for (std::uint32_t node = 0; node < behavior.node_count(); ++node) {
    if (behavior.node(node).type.size() == 1) letters += behavior.node(node).type;
  }
  return letters;
}

/// The parts are the share of "CABBAC" that is in place, and how near the attribute x is to 7.
inline Problem spelling() {
  Problem problem{.start = document_of("<Sequence><A/><B/></Sequence>")};
  for (const char* leaf : {"A", "B", "C"}) {
    EXPECT_OK(problem.catalog.add(NodeModel{leaf}));
    problem.nodes.push_back({leaf});
  }
  problem.nodes.insert(problem.nodes.end(),
                       {{"Sequence"}, {"Fallback"}, {"Timeout", {}, {{"msec", 100, 900}}}});
  problem.attributes = {{"x", 0, 10}};
  problem.objectives = {{"spelling", 3}, {"nearness", 1}};
  problem.evaluate = [](const Trial& trial) -> Result<Scores> {
    const std::string word = "CABBAC", letters = leaves_of(trial.behavior);
    double right = 0;
    for (std::size_t at = 0; at < std::min(word.size(), letters.size()); ++at)
      right += word[at] == letters[at];
    return Scores{{right / 6, 1 - std::abs(trial.attributes[0] - 7) / 10}, right / 6};
  };
  return problem;
}

}  // namespace throng::test
