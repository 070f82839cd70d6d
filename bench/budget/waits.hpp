#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scene/simulation.hpp"

namespace throng::bench {

struct Wait {
  double length = 0;
  std::uint32_t agent = 0;
  std::uint64_t tick = 0;  ///< At which it had grown so long.
};

/// The longest that any agent waits for a route, for a position query, and between two turns to sense. A wait
/// that has not ended counts as ending in the next step.
class Waits {
 public:
  /// Call it after each step.
  void look(const samples::Simulation& simulation);

  /// Steps up to and including the one that answers; 0 if no order ever outlasted its own step, and absent if
  /// there was none.
  std::optional<Wait> route_ticks() const { return route_ticks_; }
  /// Absent if nobody had senses. The first gap starts when the agent is added.
  std::optional<Wait> sense_ms() const { return sense_ms_; }
  /// Steps up to and including the one that answers. Absent if nobody asked.
  std::optional<Wait> query_ticks() const { return query_ticks_; }

 private:
  struct Watched {
    AgentId agent;
    std::uint32_t pending_ticks = 0;
    std::uint32_t queued_ticks = 0;
    std::optional<std::uint32_t> last_turn;
  };

  std::vector<Watched> watched_;  ///< By slot.
  std::optional<Wait> route_ticks_, sense_ms_, query_ticks_;
};

}  // namespace throng::bench
