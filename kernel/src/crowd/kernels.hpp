// The crowd's SIMD kernels and the records that they hand on. One lane is one agent.
//
// prefer_velocities and the two for moves run over slots. The others run over a chunk of ranks (see
// AgentGrid), or a list of some of them. No lane's result depends on those beside it.
#pragma once

#include <cstdint>

#include "base/prefetch.hpp"
#include "congestion/congestion_map.hpp"
#include "crowd/tuning.hpp"
#include "simd/dispatch.hpp"
#include "space/agent_grid.hpp"

namespace throng {

/// A task takes a chunk at a time.
inline constexpr std::uint32_t kRanksPerChunk = 256;
inline constexpr std::uint32_t kMaxNeighbors = 6;  // As many as can touch one agent of their size.
/// Fuller cells, over twice the tightest packing, are sampled: a pile must not cost its square.
inline constexpr std::uint32_t kMaxCellCandidates = 48;
/// A push may carry an agent this much faster than its speed.
inline constexpr float kPushedSpeedShare = 1.2F;

// Records of 16 bytes. `Number` is float in memory, and Floats in a kernel (see load_records).

template <typename Number>
struct Place {
  Number y, top, x, z;
};

template <typename Number>
struct Motion {
  Number x, z;
  Number velocity_x, velocity_z;  ///< For one that holds its dodge, this is already that of the step.
};

template <typename Number>
struct Intent {
  Number radius;
  Number inverse_mass;  ///< Two agents share a dodge or a push in the ratio of this. Zero never yields.
  Number heading;       ///< The way it would like to go: a packed unit vector, or zero.
  Number state;         ///< A packed AvoidanceState.
};

template <typename Number>
struct Effort {
  Number heading, state;  ///< As in Intent.
  Number preferred_speed, max_velocity_change;
};

template <typename Number>
struct MotionLimits {
  Number speed;                        ///< Negative for one that the crowd does not move.
  Number first_normal, second_normal;  ///< Of its walls, as packed unit vectors.
  Number wall_distances;               ///< The upper half of each float, which rounds them down.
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

template <typename Number>
struct Findings {
  Number wanted_x, wanted_z;  ///< As in Move.
  Number contacts;            ///< See Contact.
  Number dodge;               ///< See CrowdColumns. Only with Contact::dodged.
};

/// All that avoidance needs of an agent, in one cache line. Its records overlap, so that each reader finds
/// what it needs in the fewest.
struct alignas(64) AvoidanceAgent {
  float words[16];

  THRONG_ALWAYS_INLINE const float* place() const { return words; }
  THRONG_ALWAYS_INLINE const float* motion() const { return words + 2; }
  THRONG_ALWAYS_INLINE const float* intent() const { return words + 6; }
  THRONG_ALWAYS_INLINE const float* effort() const { return words + 8; }
  THRONG_ALWAYS_INLINE const float* limits() const { return words + 12; }
  Vec2 position() const { return {motion()[0], motion()[1]}; }
  float radius() const { return intent()[0]; }
};

/// All that goes back to slot order. It is in one piece, because each costs a wait to fetch.
struct AvoidanceResult {
  Move<float> move;
  std::int32_t contacts, dodge;

  THRONG_ALWAYS_INLINE char* findings() { return reinterpret_cast<char*>(this) + 2 * sizeof(float); }
};

/// The moves of one block, by slot % kBlockSize.
struct BlockResults {
  Targets targets;
  std::int32_t contacts[kBlockSize];
};

/// An agent's neighbours, nearest first. An entry is 11 bits of distance, a flag and a rank, so entries are
/// a total order. Those after the last have a rank too, so that every entry can be followed.
struct alignas(32) Neighbors {
  static constexpr std::int32_t kRankMask = (1 << 20) - 1;
  static constexpr std::int32_t kOneSided = 1 << 20;  ///< Marks one that does not avoid back.
  static constexpr int kDistanceShift = 21;
  /// The distance is the square's place between these, which ranks a giant by its surface.
  static constexpr std::int32_t kAtContact = -896, kAtLookahead = 1023;
  static constexpr std::int32_t kAbsent = kAtLookahead << kDistanceShift;  ///< And above.
  std::int32_t entries[kMaxNeighbors + 2];                                 ///< The last two are spare.
};
static_assert(kMaxAgents + kMaxLanes <= Neighbors::kRankMask);

/// The same without the spare entries.
struct KeptNeighbors {
  std::int32_t entries[kMaxNeighbors];
};

/// Some ranks of one chunk. Above each may be how many of its nearest need a look.
struct RankList {
  static constexpr int kNeighborsShift = 24;
  std::uint32_t count = 0;
  std::uint32_t entries[kRanksPerChunk + kMaxLanes];

  THRONG_ALWAYS_INLINE std::uint32_t neighbors_at(std::uint32_t index) const {
    return entries[index] >> kNeighborsShift;
  }
  /// Fills the last set of lanes with copies of the last entry, which do no harm.
  THRONG_ALWAYS_INLINE void pad() {
    const std::uint32_t last = count > 0 ? entries[count - 1] : 0;
    for (std::uint32_t lane = 0; lane < kMaxLanes; ++lane) entries[count + lane] = last;
  }
};

/// Sorted with the fewest neighbours first, and padded. A set of lanes costs what its member with the most
/// does, so avoidance and separation run over lists in which like goes with like.
RankList sorted_by_neighbors(const RankList& agents);

/// How far a search goes.
enum class Reach : std::uint8_t {
  touch,  ///< As far as two agents can close in a step.
  lookahead,
};

struct CrowdFrame;

/// Asks for the records of the next chunk, a few at a time. PrefetchQueue says why.
struct ChunkPrefetch {
  std::uint32_t next = 0, end = 0;  ///< Ranks.

  THRONG_ALWAYS_INLINE void advance(const CrowdFrame& frame);
};

/// What searches have found for a chunk. The lists leave out sleepers.
struct SearchResults {
  Neighbors neighbors[kRanksPerChunk];  ///< By rank % kRanksPerChunk.
  RankList dodging;                     ///< Those who searched their lookahead, with all that they found.
  RankList contact_candidates;          ///< Those who may touch others in this step, with those others.
  std::uint32_t sampled = 0, asleep = 0;
  ChunkPrefetch ahead;
};

/// Room for all that separation needs of a contact candidate. Its kernels keep these by sets of lanes.
struct ContactRecord {
  std::int32_t words[10 + kMaxNeighbors];
};

/// What avoidance noticed about an agent, as bits.
enum Contact : std::int32_t {  // NOLINT(readability-identifier-naming)
  behind_walker = 1,           ///< Someone who is going somewhere stands in its way.
  touches_stander = 2,         ///< It touches someone ahead who is going nowhere.
  buried = 4,                  ///< It is inside a pile.
  in_company = 8,              ///< It has kCompany neighbours.
  goal_is_taken = 16,          ///< It is distant, and can find no place nearer to its goal.
  dodged = 32,                 ///< It chose a dodge. Without that, it has noticed nothing but its overlap.
  kept_neighbors = 64,         ///< CrowdFrame::neighbors has them.
};

/// The bits above those hold its summed overlap, up to 1, and then its opposition.
inline constexpr int kOverlapShift = 8;
inline constexpr float kWholeOverlap = 255;
inline constexpr int kOppositionShift = 16;
inline constexpr float kWholeOpposition = 4096;

/// The dodge of an agent that has to choose one in its next step.
inline constexpr std::int32_t kNoDodge = INT32_MIN;
/// In a dodge: nobody will touch the agent before its next one, so it need not look for contacts.
inline constexpr std::int32_t kClearBit = 1;

/// Crowd state by slot, beside the agent table.
struct CrowdColumns {
  std::span<float> opposition;     ///< See AvoidanceState.
  std::span<float> pressure;       ///< Its summed overlap of late, 0 to 1.
  std::span<float> stall;          ///< Seconds without headway, paid back by walking.
  std::span<float> setback;        ///< Radii that it has lost along its route, and not yet made up.
  std::span<std::int32_t> spread;  ///< The way out of a pile, as a packed share of its speed; else zero.
  /// What avoidance last added to its preferred velocity, as a packed share of twice its speed.
  std::span<std::int32_t> dodge;
  /// How far the host has moved its own agents since the last step, and a crowd agent the last time.
  std::span<Vec2> host_move;
};

struct CrowdFrame {
  const AgentTable* agents;
  CrowdColumns columns;
  CongestionGrid congestion;
  const GridLayout* grid;
  const std::uint32_t* cell_starts;
  const std::int32_t* points;
  const std::uint32_t* ranks;
  const Slot* slots;    ///< By rank.
  std::uint32_t count;  ///< Of agents in the grid.
  float dt;
  std::uint32_t separation_passes;
  Vec2 queue_way, traffic_way;  ///< In a stand-off of each kind, those who head this way go first.

  // By rank.
  AvoidanceAgent* avoidance_agents;
  PredictedPosition<float>* predicted[2];
  AvoidanceResult* results;
  KeptNeighbors* neighbors;
};

void ChunkPrefetch::advance(const CrowdFrame& frame) {
  constexpr std::uint32_t kRanks = 8;
  // Searches reach into the next rows of cells. This is more than a row of most crowds.
  constexpr std::uint32_t kRowsAhead = 512;
  if (next == end) return;
  prefetch_all(frame.avoidance_agents + next + kRowsAhead, kRanks);
  prefetch_line(frame.points + next + kRowsAhead);
  prefetch_all(frame.results + next, kRanks);
  prefetch_all(frame.predicted[0] + next, kRanks);
  prefetch_all(frame.predicted[1] + next, kRanks);
  next += kRanks;
}

/// What the agents of a block are due for, unless they are hard pressed.
struct AvoidanceTurns {
  BlockMask dodging;   ///< They choose a new dodge.
  BlockMask coasting;  ///< They do not even look for contacts.
};

/// Counts of those who look for nobody in this step.
struct IdleTally {
  std::uint32_t coasting, asleep;
};

/// Packs each agent's state and preferred velocity into its AvoidanceAgent.
THRONG_DECLARE_AVX512_KERNEL(IdleTally prefer_velocities(const CrowdFrame& frame, const Selection& who,
                                                         const AvoidanceTurns& turns));
/// Fills a chunk's results and predicted positions as if all held their dodges. Lists those who choose a new
/// one, and the others who look for contacts.
THRONG_DECLARE_AVX512_KERNEL(void hold_dodges(const CrowdFrame& frame, std::uint32_t chunk, RankList& dodging,
                                              RankList& holding));
/// Adds to `found`. The list must be padded.
THRONG_DECLARE_AVX512_KERNEL(void find_neighbors(const CrowdFrame& frame, const RankList& who, Reach reach,
                                                 SearchResults& found));
/// Fills the results and predicted positions of a sorted list anew.
THRONG_DECLARE_AVX512_KERNEL(void choose_dodges(const CrowdFrame& frame, const RankList& who,
                                                SearchResults& found));
/// Fills the records of a sorted list of contact candidates, and adds their overlaps to their results.
THRONG_DECLARE_AVX512_KERNEL(void group_contact_candidates(const CrowdFrame& frame, const RankList& who,
                                                           const SearchResults& found,
                                                           ContactRecord* records));
/// One pass over a chunk's contact candidates. It reads predicted[pass % 2], and writes the other array; the
/// last pass writes the results.
THRONG_DECLARE_AVX512_KERNEL(void separate(const CrowdFrame& frame, ContactRecord* records,
                                           std::uint32_t count, std::uint32_t pass));
struct NeighborList;
/// Fills a list for each of a padded list of ranks, in whole sets of lanes. `labels` names the agents by
/// slot.
THRONG_DECLARE_KERNEL(void list_neighbors(const CrowdFrame& frame, const std::int32_t* labels,
                                          const RankList& who, const SearchResults& found,
                                          NeighborList* lists));
/// Chooses the bearings of those among kSlotsPerGroup agents who are on their way.
THRONG_DECLARE_KERNEL(void choose_bearings(const CrowdFrame& frame, MotionColumns& motion, Slot first));
/// Asks for the cells that that will read, and for the columns of a `later` group.
THRONG_DECLARE_KERNEL(void prefetch_bearings(const CrowdFrame& frame, Slot first, Slot later));
/// Turns the results into targets and velocities, which the ground has yet to constrain.
THRONG_DECLARE_AVX512_KERNEL(void propose_moves(const CrowdFrame& frame, MotionColumns& motion,
                                                const Selection& who, BlockResults& results));
/// Works out velocities, facing and stall from the new positions. Lists the slots that need review; returns
/// how many.
THRONG_DECLARE_AVX512_KERNEL(std::uint32_t finish_moves(const CrowdFrame& frame, const MoveView& writes,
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
