#pragma once

#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "throng/navigation.hpp"

namespace throng::test {

/// A careless game: it calls a depot world at random, now and then with a stale handle or a wild value,
/// and keeps its own list of what it has added. A copy goes on to make the same calls.
class RandomCalls {
 public:
  RandomCalls(std::uint64_t seed, const World& world);

  /// One call that changes the world's state but not its set-up, or a step.
  Status call(World& world);

  const std::vector<AgentId>& agents() const { return agents_; }
  const std::vector<AgentId>& removed_agents() const { return removed_; }

 private:
  bool one_in(std::uint32_t count) { return random_.below(count) == 0; }
  float number(float low, float high);
  Vec3 point();
  Vec3 direction();
  Body body();
  template <typename Id>
  Id pick(const std::vector<Id>& ids);
  AgentId agent();

  Status add_agent(World& world);
  Status remove_agent(World& world);
  Status order(World& world);
  Status change_agent(World& world);
  Status change_tiers(World& world);
  Status change_stimuli(Senses& senses);
  Status change_obstacles(Navigation& ground);
  Status change_tiles(Navigation& ground);
  Status change_ways(Navigation& ground);

  Random random_;
  std::vector<AgentId> agents_, removed_;
  std::vector<StimulusId> stimuli_;
  std::vector<ObstacleId> obstacles_;
  std::vector<LinkId> links_;
};

}  // namespace throng::test
