// A small level for the tests of the testing kit.
#pragma once

#include <sstream>
#include <string>

#include "tests/support/worlds.hpp"
#include "throng/navigation.hpp"
#include "throng/testing/verdict.hpp"

namespace throng::test {

/// 20 m square round the origin. A wall 1 m thick runs along x = 0 from z = -10 to z = 4.
inline const NavMesh& yard() {
  static const NavMesh mesh = must(
      NavMesh::bake({.vertices = {{-10, 0, -10}, {-10, 0, 10}, {10, 0, 10}, {10, 0, -10}},
                     .indices = {0, 1, 2, 0, 2, 3},
                     .volumes = {{.outline = {{-0.5F, 0, -11}, {-0.5F, 0, 4}, {0.5F, 0, 4}, {0.5F, 0, -11}},
                                  .area = kUnwalkable}}}));
  return mesh;
}

inline World yard_world() { return must(create_world({.max_agents = 64}, {.meshes = {yard()}})); }

/// Whether something failed, with a text that holds `words`.
inline ::testing::AssertionResult finds(const testing::Verdict& verdict, const std::string& words) {
  std::ostringstream text;
  text << verdict;
  if (!verdict && text.str().find(words) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "found: " << text.str();
}

inline ::testing::AssertionResult is_quiet(const testing::Verdict& verdict) {
  return verdict ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << verdict;
}

}  // namespace throng::test
