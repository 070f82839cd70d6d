#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "throng/handle.hpp"

namespace throng::testing {

/// What went wrong, with all that it takes to see it again.
struct Failure {
  std::string check;  ///< Such as "stuck".
  AgentId agent;      ///< Null if it is about no one agent.
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
  std::string cause;

  /// "stuck: agent 7, tick 312, seed 1: ..."
  std::string text() const;
};

/// True if nothing failed. It suits any test framework: `EXPECT_TRUE(verdict) << verdict`.
struct [[nodiscard]] Verdict {
  std::vector<Failure> failures;

  explicit operator bool() const { return failures.empty(); }
};

/// A line for each failure, up to 20, and then how many more there are.
std::ostream& operator<<(std::ostream& out, const Verdict& verdict);

}  // namespace throng::testing
