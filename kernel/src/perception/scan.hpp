// The SIMD kernels of perception. One lane is one target, or one agent of a column.
#pragma once

#include <cstdint>
#include <span>

#include "agents/selection.hpp"
#include "base/math.hpp"
#include "perception/profile.hpp"
#include "simd/dispatch.hpp"

namespace throng {

struct AgentTable;
struct Stimulus;

/// An agent's slot or a stimulus's index, above five bits of faction.
using Tag = std::uint32_t;
inline constexpr int kFactionBits = 5;
inline constexpr Tag kNoTag = 0x7FFFFFFF;
constexpr Tag make_tag(std::uint32_t index, std::uint8_t faction) { return index << kFactionBits | faction; }
constexpr std::uint32_t index_in_tag(Tag tag) { return tag >> kFactionBits; }

/// Targets sorted into a square grid that wraps round, so that its memory does not depend on how far
/// apart they are. The columns can be read kSlotsPerGroup past their end.
struct Layer {
  const float *x, *y, *z;
  const Tag* tag;
  const std::uint32_t* cell_start;  ///< side * side + 1 of them, row by row.
  std::uint32_t count;
  std::uint32_t side;  ///< A power of two. At 1 there is no grid.
  float cell_size, cells_per_metre;

  /// Before wrapping. It never falls as the coordinate rises.
  std::uint32_t cell_of(float coordinate) const {
    const float shifted = coordinate + kMaxCoordinate;
    const float above_zero = shifted > 0 ? shifted : 0;
    const float within = above_zero < 2 * kMaxCoordinate ? above_zero : 2 * kMaxCoordinate;
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(within * cells_per_metre));
  }
};

/// The part of space, and the targets in it, that a sense or a query takes in.
struct Probe {
  Vec3 position;
  float range = 0;
  Vec2 facing;
  float cone = kAllRound;  ///< See cone_limit.
  float max_height_difference = kUnlimited;
  float beyond_squared = -1;  ///< Targets this near, or nearer, are left out.
  std::uint32_t factions = kAllFactions;
  Tag except = kNoTag;

  /// Whether a target at this offset is `within` metres and in the cone: the kernels' test, for one.
  bool covers(Vec3 offset, float within) const {
    const float flat_squared = dot(flat(offset), flat(offset));
    const float ahead = dot(flat(offset), facing);
    return flat_squared + offset.y * offset.y <= within * within &&
           ahead * std::abs(ahead) >= cone * flat_squared && std::abs(offset.y) <= max_height_difference;
  }
};

/// In a layer of stimuli, which ones an agent can sense.
struct StimulusFilter {
  const Stimulus* stimuli;
  AgentId agent;
  std::uint32_t last_turn;
  std::uint8_t sense;
  bool only_news = false;    ///< Those that began since its last turn.
  bool one_of_each = false;  ///< Only the nearest of each kind and faction.
};

struct Hit {
  float distance_squared;
  Tag tag;
};

struct NearestSearch {
  std::span<Hit> hits;  ///< To fill, by distance and then by tag.
  const StimulusFilter* filter = nullptr;
  bool may_sample = false;  ///< Whether to look at only a part of a pile of targets.
  bool sampled = false;     ///< Set if that happened.
};

/// Returns how many of the hits it filled.
THRONG_DECLARE_KERNEL(std::uint32_t find_nearest(const Layer& layer, const Probe& probe,
                                                 NearestSearch& search));
/// Returns how many agents match, and writes as many as fit. `ids` is indexed by slot.
THRONG_DECLARE_KERNEL(std::uint32_t find_all(const Layer& layer, const Probe& probe, const AgentId* ids,
                                             std::span<AgentId> found));

/// As find_all, into room for the whole layer.
THRONG_DECLARE_KERNEL(std::uint32_t find_tags(const Layer& layer, const Probe& probe, Tag* found));

/// Writes the tags of the agents in `factions` who are awake, and returns how many.
THRONG_DECLARE_KERNEL(std::uint32_t list_agents(const AgentTable& agents, std::uint32_t factions, Tag* tags));
/// Those whose time has come. A time of 0 never comes.
THRONG_DECLARE_KERNEL(BlockMask find_due(const Millis* next_turn, const Selection& who, Millis now));
/// The most ticks that any agent with a next turn has gone without one. The length is a multiple of
/// kSlotsPerGroup.
THRONG_DECLARE_KERNEL(std::int32_t longest_wait(std::span<const Millis> next_turn,
                                                const std::uint32_t* last_turn, std::uint32_t tick));

}  // namespace throng
