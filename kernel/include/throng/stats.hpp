#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace throng {

enum class Phase : std::uint8_t { index, perceive, decide, plan, follow, avoid, move, publish };
inline constexpr std::size_t kPhaseCount = 8;

/// What a step counts. Where one names a setting, raising that setting brings it back to zero.
enum class Counter : std::uint8_t {
  agents,
  events_dropped,     ///< WorldDef::events_per_agent.
  time_dropped,       ///< 1 if dt was cut short: WorldDef::max_substeps.
  neighbors_sampled,  ///< Agents in a pile so dense that only a sample of it was searched.
  searches,           ///< Path searches finished.
  search_work,        ///< Nodes expanded.
  routes_pending,     ///< Orders that wait for a later step: NavigationDef::search_budget.
  corridors_cut,      ///< Routes kept as a prefix for now: NavigationDef::corridor_polygons.
  slow_moves,         ///< Moves that left SIMD: at a wall, or into another polygon or another slope.
  tiles_rebuilt,
  tiles_pending,  ///< NavigationDef::tiles_per_step.
  agents_sensed,
  sight_rays,
  senses_deferred,  ///< Agents whose turn to sense came late: SensesDef::rays_per_step.
  stimuli_dropped,  ///< SensesDef::max_stimuli.
  node_errors,      ///< Nodes that failed on a bad value, such as a goal out of range or a skipped condition.
  wanders_cut,      ///< Wanders that drew only from nearer ground: NavigationDef::quick_search_nodes.
  agents_thought,   ///< Agents whose behavior ran.
  agents_coasting,  ///< Agents that did not even look for contacts, as their tier allows.
  agents_asleep,    ///< Settled agents that needed no avoidance, since nobody near them stirred.
  pieces_lost,      ///< Bits of ground that a tile rebuilt round obstacles had no room for. Lower
                    ///< BakeDef::tile_size.
  agents_distant,   ///< Agents that are out of the crowd, and move in strides: Tier::move_every.
};
inline constexpr std::size_t kCounterCount = 22;

const char* name_of(Phase phase);
const char* name_of(Counter counter);

/// Measurements of the last step. They never feed back into the simulation.
struct StepStats {
  float step_ms = 0;
  std::array<float, kPhaseCount> phase_ms{};
  std::array<std::uint32_t, kCounterCount> counters{};
  std::size_t bytes = 0;  ///< All the world's memory but the shared baked mesh and bytecode.

  float operator[](Phase phase) const { return phase_ms[static_cast<std::size_t>(phase)]; }
  std::uint32_t operator[](Counter counter) const { return counters[static_cast<std::size_t>(counter)]; }
};

}  // namespace throng
