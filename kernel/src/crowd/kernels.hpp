// The crowd's SIMD kernels and the records that they hand on. One lane is one agent.
//
// prefer_velocities and the two for moves run over slots. The others run over ranks (see AgentGrid), in
// groups of kRanksPerGroup whatever the lane count, so that every instruction set sees the same candidates.
#pragma once

#include <cstdint>

#include "congestion/congestion_map.hpp"
#include "crowd/tuning.hpp"
#include "simd/dispatch.hpp"
#include "space/agent_grid.hpp"

namespace throng {

inline constexpr std::uint32_t kRanksPerGroup = kMaxLanes;
/// A task takes a chunk at a time.
inline constexpr std::uint32_t kGroupsPerChunk = 32;
inline constexpr std::uint32_t kRanksPerChunk = kGroupsPerChunk * kRanksPerGroup;
inline constexpr std::uint32_t kMaxNeighbors = 6;  // As many as can touch one agent of their size.
/// A fuller cell, over three times the tightest packing, is sampled: a pile must not cost its square.
inline constexpr std::uint32_t kMaxCellCandidates = 48;
/// A push may carry an agent this much faster than its speed.
inline constexpr float kPushedSpeedShare = 1.2F;

// Records of 16 bytes. `Number` is float in memory, and Floats in a kernel (see load_records).

template <typename Number>
struct Motion {
  Number x, z, velocity_x, velocity_z;
};

template <typename Number>
struct Intent {
  Number radius;
  Number inverse_mass;  ///< Two agents share a dodge or a push in the ratio of this. Zero never yields.
  Number heading;       ///< The way it would like to go: a packed unit vector, or zero.
  Number state;         ///< A packed AvoidanceState.
};

template <typename Number>
struct MotionLimits {
  Number speed;  ///< Negative for one that the crowd does not move.
  Number max_velocity_change;
  Number y;
  Number preferred_speed;  ///< Negative while it is leaving a pile.
};

/// The normals are packed unit vectors.
template <typename Number>
struct WallPair {
  Number first_normal, first_distance, second_normal, second_distance;
};

/// Where an agent will be, as separation goes on.
template <typename Number>
struct PredictedPosition {
  Number x, z, radius, unused;
};

/// The move over this step, and the velocity that avoidance chose.
template <typename Number>
struct Move {
  Number x, z, wanted_x, wanted_z;
};

/// All that avoidance needs of an agent, in one cache line.
struct alignas(64) AvoidanceAgent {
  Motion<float> motion;
  Intent<float> intent;
  MotionLimits<float> limits;
  WallPair<float> walls;
};

/// How much of avoidance a group needs in this step. Lanes are not worth skipping one by one.
enum class AvoidanceLevel : std::uint8_t {
  full,
  coasting,  ///< Each is in a tier that lets it hold its last dodge.
  asleep,    ///< Each has settled, as have all within their reach.
};

/// What avoidance last added to an agent's preferred velocity, as a packed share of twice its speed; or this,
/// for one that is too hard pressed to coast.
inline constexpr std::int32_t kNoDodge = INT32_MIN;

/// All that goes back to slot order. It is one record, because each costs a wait to fetch.
struct AvoidanceResult {
  Move<float> move;
  std::int32_t contacts;  ///< See Contact.
};

/// The moves of one block, by slot % kBlockSize.
struct BlockResults {
  Targets targets;
  std::int32_t contacts[kBlockSize];
};

/// The ranks of an agent's neighbours, nearest first. After the last come its own rank and kAbsent, so that
/// every entry can be followed.
struct alignas(32) Neighbors {
  static constexpr std::int32_t kRankMask = (1 << 20) - 1;
  static constexpr std::int32_t kOneSided = 1 << 20;  ///< Marks one that does not avoid back.
  static constexpr std::int32_t kAbsent = 1 << 21;
  /// Avoidance leaves the agent's share of a push in the top bits, for separation.
  static constexpr int kShareShift = 22;
  static constexpr float kWholeShare = 511;
  std::int32_t entries[kMaxNeighbors + 2];  ///< With the count after them.

  THRONG_ALWAYS_INLINE std::int32_t count() const { return entries[kMaxNeighbors]; }
};
static_assert(kMaxAgents + kRanksPerGroup <= Neighbors::kRankMask);

/// An agent, and how many of its nearest need a look. A set of lanes costs what its member with the most
/// does, so avoidance and separation run over lists of these in which like goes with like.
struct CountedRank {
  static constexpr int kNeighborsShift = 24;
  std::uint32_t bits;

  THRONG_ALWAYS_INLINE std::uint32_t rank() const { return bits & ((1U << kNeighborsShift) - 1); }
  THRONG_ALWAYS_INLINE std::uint32_t neighbors() const { return bits >> kNeighborsShift; }
};

/// Sorts a chunk's worth at most, fewest neighbours first.
void sort_by_neighbors(const CountedRank* agents, std::uint32_t count, CountedRank* sorted);

/// All that separation needs of eight contact candidates, gathered once for all its passes. A candidate is
/// near enough to others to touch them in this step; in a thin crowd there are few.
struct alignas(64) ContactGroup {
  std::int32_t ranks[kRanksPerGroup];
  /// As in Neighbors, but only those near enough. The last lane has the most, and where it has none, rows
  /// end.
  std::int32_t neighbors[kMaxNeighbors][kRanksPerGroup];
  WallPair<float[kRanksPerGroup]> walls;
  float longest_move[kRanksPerGroup];  ///< Negative in a pile.
  float move_x[kRanksPerGroup], move_z[kRanksPerGroup];
};

/// What avoidance noticed about an agent, as bits.
enum Contact : std::int32_t {  // NOLINT(readability-identifier-naming)
  behind_walker = 1,           ///< Someone who is going somewhere stands in its way.
  touches_stander = 2,         ///< It touches someone ahead who is going nowhere.
  buried = 4,                  ///< It is inside a pile.
  in_company = 8,              ///< It has kCompany neighbours.
  goal_is_taken = 16,          ///< It is distant, and can find no place nearer to its goal.
};

/// The bits above those hold its summed overlap, up to 1, and then its opposition.
inline constexpr int kOverlapShift = 8;
inline constexpr float kWholeOverlap = 255;
inline constexpr int kOppositionShift = 16;
inline constexpr float kWholeOpposition = 4096;

/// Crowd state by slot, beside the agent table.
struct CrowdColumns {
  std::span<float> opposition;     ///< See AvoidanceState.
  std::span<float> pressure;       ///< Its summed overlap of late, 0 to 1.
  std::span<float> stall;          ///< Seconds without headway, paid back by walking.
  std::span<float> setback;        ///< Radii that it has lost along its route, and not yet made up.
  std::span<std::int32_t> spread;  ///< The way out of a pile, as a packed share of its speed; else zero.
  std::span<std::int32_t> dodge;   ///< Kept up only while there are tiers.
};

struct CrowdFrame {
  const AgentTable* agents;
  CrowdColumns columns;
  CongestionGrid congestion;
  const GridLayout* grid;
  const std::uint32_t* cell_starts;
  const std::uint32_t* ranks;
  const Slot* slots;       ///< By rank.
  const TierTable* tiers;  ///< Null without any.
  std::uint32_t count;     ///< Of agents in the grid.
  float dt;
  std::uint32_t separation_passes;
  Vec2 queue_way, traffic_way;  ///< In a stand-off of each kind, those who head this way go first.

  // By rank.
  AvoidanceAgent* avoidance_agents;
  PredictedPosition<float>* predicted[2];
  AvoidanceResult* results;
  std::int32_t* dodges;
  Neighbors* neighbors;  ///< Filled in only where the avoidance level is full.

  // By group.
  AvoidanceLevel* avoidance_levels;
};

struct GroupRange {
  std::uint32_t begin, end;
};

/// Counts of agents.
struct SearchTally {
  std::uint32_t sampled, coasting, asleep;
};

/// Packs each agent's state and preferred velocity into its AvoidanceAgent.
THRONG_DECLARE_KERNEL(void prefer_velocities(const CrowdFrame& frame, const Selection& who));
/// Fills each group's neighbours and avoidance level.
THRONG_DECLARE_KERNEL(SearchTally find_neighbors(const CrowdFrame& frame, GroupRange groups));
/// Fills the results and predicted positions. Lists those who may touch; returns how many.
THRONG_DECLARE_KERNEL(std::uint32_t avoid(const CrowdFrame& frame, GroupRange groups,
                                          CountedRank* candidates));
/// Packs sorted contact candidates into groups. The last is filled up with copies, which do no harm.
THRONG_DECLARE_KERNEL(void group_contact_candidates(const CrowdFrame& frame, const CountedRank* candidates,
                                                    std::uint32_t count, ContactGroup* groups));
/// One pass over a chunk's contact candidates. It reads predicted[pass % 2], and writes the other array; the
/// last pass writes the results.
THRONG_DECLARE_KERNEL(void separate(const CrowdFrame& frame, ContactGroup* groups, std::uint32_t count,
                                    std::uint32_t pass));
struct NeighborList;
/// Fills a list for each rank of the groups. `labels` names the agents by slot.
THRONG_DECLARE_KERNEL(void list_neighbors(const CrowdFrame& frame, const std::int32_t* labels,
                                          GroupRange groups, NeighborList* lists));
/// Chooses the bearings of those among kMaxLanes agents who are on their way.
THRONG_DECLARE_KERNEL(void choose_bearings(const CrowdFrame& frame, MotionColumns& motion, Slot first));
/// Turns the results into targets and velocities, which the ground has yet to constrain.
THRONG_DECLARE_KERNEL(void propose_moves(const CrowdFrame& frame, MotionColumns& motion, const Selection& who,
                                         BlockResults& results));
/// Works out velocities, facing and stall from the new positions. Lists the slots that need review; returns
/// how many.
THRONG_DECLARE_KERNEL(std::uint32_t finish_moves(const CrowdFrame& frame, const MoveView& writes,
                                                 const Selection& who, const BlockResults& results,
                                                 Slot* to_review));

/// A vector of length up to 1 is packed as two 16-bit fractions.
inline constexpr float kUnitScale = 32767;

/// Slower than this share of the ordered speed is no headway.
inline constexpr float kHeadwayShare = 0.2F;
/// Per second: the share of its stall that an agent sheds besides while it walks freely.
inline constexpr float kStallRelief = 2;
inline constexpr float kLongestStall = 15;
inline constexpr float kQueueingAfter = 0.5F;
/// An arrival radius of zero could never be met.
inline constexpr float kLeastArrivalRadius = 0.02F;

}  // namespace throng
