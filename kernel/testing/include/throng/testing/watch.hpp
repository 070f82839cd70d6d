// Tests of a whole simulation: run it in fast-forward under monitors. See docs/testing.md.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "throng/testing/verdict.hpp"
#include "throng/world.hpp"

namespace throng::testing {

/// Looks at the world after each step. Those that ship are in throng/testing/monitors.hpp.
class Monitor {
 public:
  using Report = std::function<void(AgentId agent, const std::string& cause)>;

  virtual ~Monitor() = default;
  virtual const char* name() const = 0;
  virtual void look(const World& world, const Report& report) = 0;
};

/// The game's part of a frame, called before each step.
using Game = std::function<Status(World& world)>;

/// Gathers what monitors find in one run: the first failure of each monitor for each agent.
class Watch {
 public:
  /// `seed` is the one that makes this run again, for the failures to name.
  explicit Watch(std::uint64_t seed) : seed_(seed) {}

  Watch& add(std::unique_ptr<Monitor> monitor);

  /// For a loop of your own: call it after each step.
  void look(const World& world);
  /// Steps for `seconds` of simulated time as fast as it can. An error ends the run, as a failure.
  const Verdict& run(World& world, float seconds, const Game& game = {}, float dt = 1.0F / 30);

  const Verdict& verdict() const { return verdict_; }

 private:
  std::uint64_t seed_;
  std::vector<std::unique_ptr<Monitor>> monitors_;
  std::set<std::tuple<const Monitor*, std::uint32_t, std::uint32_t>> reported_;
  Verdict verdict_;
};

}  // namespace throng::testing
