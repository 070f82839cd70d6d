#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "throng/navigation.hpp"

namespace throng::samples {

/// What the user has done that the world's own image does not tell.
struct Edits {
  struct Obstacle {
    ObstacleId id;
    ObstacleDef def;
  };
  /// An agent whose behavior is set aside until it gets where it was sent.
  struct Errand {
    AgentId agent;
    BehaviorId behavior;
  };

  std::vector<Obstacle> obstacles;
  std::vector<Errand> errands;
};

/// Rollback images by rising tick. The oldest make room for new ones.
class History {
 public:
  struct EventRunner {
    std::uint64_t tick = 0;
    std::vector<std::byte> image;
    Edits edits;

    std::size_t bytes() const;
  };

  explicit History(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// Replaces the moments from `tick` on. One that is over the limit by itself empties the history.
  Status record(std::uint64_t tick, const World& world, const Edits& edits);
  void forget_after(std::uint64_t tick);
  void clear() { moments_.clear(); }

  bool empty() const { return moments_.empty(); }
  /// The last moment that is not after `tick`, or else the first. There must be one.
  const EventRunner& before(std::uint64_t tick) const;
  std::size_t bytes() const;

 private:
  std::size_t most_bytes_;
  std::deque<EventRunner> moments_;
};

}  // namespace throng::samples
