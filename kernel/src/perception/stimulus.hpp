#pragma once

#include <cstdint>

#include "throng/senses.hpp"

namespace throng {

struct Stimulus {
  enum class Stage : std::uint8_t {
    free,
    fresh,  ///< No step has begun since it was emitted.
    live,
    ended,  ///< It waits for the agents who have had no turn since its last tick.
  };

  Vec3 position;
  float range;
  float time_left;
  Name kind;
  AgentId source;
  std::uint32_t generation;
  std::uint32_t first_tick, last_tick;
  std::uint8_t faction;
  std::uint8_t senses;  ///< kSeen, kHeard or both.
  std::uint8_t follows_source;
  Stage stage;

  bool active() const { return stage == Stage::fresh || stage == Stage::live; }
};

}  // namespace throng
