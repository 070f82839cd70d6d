#pragma once

#include <cstdint>

#include "throng/handle.hpp"
#include "throng/name.hpp"

namespace throng {

enum class EventKind : std::uint8_t {
  // Movement. Each move order that runs to its end gives one `arrived` or one `unreachable`.
  arrived,      ///< `detail` is the AgentStatus: arrived, crowded_out or stopped_short.
  unreachable,  ///< No route leads to the goal. `detail` is the AgentStatus.
  blocked,      ///< It has made no headway for some seconds, and keeps trying.

  // Off-mesh links. `detail` is the link's index.
  link_entered,
  link_exited,
  link_aborted,

  // Senses. `other` is the source, if it is an agent, `name` the kind of stimulus and `detail` the faction.
  noticed,
  lost,
  forgotten,

  // Behavior. `name` is the state, the action or the event. `detail` is an action's ticket, or else the node.
  // `other` and `value` are an action's first agent and first real input, or what was emitted.
  state_entered,
  state_exited,
  action_started,  ///< The host is to run this action and report its result.
  action_halted,
  emitted,

  // An obstacle took the ground from under the agent.
  displaced,  ///< It was moved to the nearest ground that it could have walked to, `value` metres away.
  trapped,    ///< There was no such ground. It stays where it is, and cannot walk until its ground is back.

  told,  ///< It was told of a thing that it did not know. The fields are those of `noticed`.

  went_dormant,  ///< The ground under it was unloaded, or it was put where there is none loaded.
  woke,          ///< It has ground again, and goes on with its order.
};

const char* name_of(EventKind kind);

/// Something that happened to `agent` during a step, or between it and the step before.
struct Event {
  EventKind kind = EventKind::arrived;
  AgentId agent;
  AgentId other;
  Name name;
  std::uint32_t detail = 0;
  float value = 0;

  friend constexpr bool operator==(const Event&, const Event&) = default;
};

}  // namespace throng
