#include "crowd/group_arrival.hpp"

#include <algorithm>

#include "core/navigator.hpp"
#include "crowd/crowd.hpp"
#include "crowd/progress.hpp"

namespace throng {
namespace {

/// The share of the ground that a standing crowd covers.
constexpr float kPacked = 0.75F;
/// How far round an agent looks: the cosine and sine of 34 degrees.
constexpr Vec2 kLookRound{0.8253F, 0.5646F};
/// A side must be shallower by this many cells and this share of the depth; by less if it is going that way.
constexpr float kLeastSlope = 0.7F, kSlopeShare = 0.05F, kPersistence = 0.3F;
/// The depth on its own side counts for this share of the radius at which it goes round.
constexpr float kOwnDepthShare = 0.7F;
/// A horde's goals differ a little, since each saw its quarry at another time. They count as one within this
/// share of their distance.
constexpr float kSameGoalShare = 0.25F;
// Seconds of stall after which it gives up: pressing on the edge of a level crowd, a goal that an immovable
// stranger stands on, and a walk round the crowd.
constexpr float kPatienceAtEdge = 0.25F;
constexpr float kPatience = 1.5F;
constexpr float kPatienceGoingRound = 2;

bool has_settled(AgentStatus status) {
  return status == AgentStatus::arrived || status == AgentStatus::crowded_out ||
         status == AgentStatus::stopped_short;
}

/// The clearance at which to go round the crowd at the end of its route, or zero.
float way_round(Core& core, Slot slot, std::uint32_t worker) {
  const AgentTable& agents = core.agents;
  const CongestionMap& map = core.congestion;
  const Vec3 goal{agents.corner_x[slot], agents.end_y[slot], agents.corner_z[slot]};
  if (agents.beyond_corner[slot] != 0 || agents.crowd_weight(slot) == 0 || !map.has_standers() ||
      map.at(goal, CongestionLayer::standing).density < kSettledAbove) {
    return 0;
  }
  const Vec2 out = flat(agents.position(slot) - goal);
  const auto point = [&](Vec2 offset) { return Vec3{goal.x + offset.x, agents.y[slot], goal.z + offset.z}; };
  const auto depth_towards = [&](Vec2 offset) {
    return map.along(core.isa, goal, point(offset), {}).density / kPacked;
  };
  const float own = depth_towards(out);
  float least = own * (1 - kSlopeShare) - kLeastSlope * map.cell();
  float clearance = 0;
  for (const float side : {1.0F, -1.0F}) {
    const Vec2 turned = out * kLookRound.x - right_of(out) * (kLookRound.z * side);
    // Those who are going round already make their own side look deep.
    const bool persists = agents.lane[slot] == Lane::round_goal && agents.clearance[slot] * side > 0;
    const float depth = depth_towards(turned) - (persists ? kPersistence * map.cell() : 0);
    if (depth >= least) continue;
    // A side is also shallow where a wall cuts the crowd off.
    const float radius = own * kOwnDepthShare + depth * (1 - kOwnDepthShare);
    const SightLine line{slot, point(normalized(turned) * std::max(depth + map.cell() / 2, radius))};
    std::uint8_t clear = 0;
    core.navigator->test_sight({&line, 1}, {&clear, 1}, worker);
    if (clear == 0) continue;
    least = depth;
    clearance = side * radius;
  }
  return clearance;
}

}  // namespace

void review_approach(Core& core, Orders orders, Slot slot, std::uint32_t worker) {
  const float clearance = way_round(core, slot, worker);
  if (clearance != 0 || core.agents.lane[slot] == Lane::round_goal) orders.go_round_goal(slot, clearance);
}

GroupArrival::GroupArrival(Core& core)
    : core_(core),
      nominees_(core.arena.scratch<std::uint8_t>(core.agents.capacity)),
      nominee_counts_(core.arena.scratch<std::uint32_t>(core.agents.capacity / kBlockSize + 1)) {}

bool GroupArrival::is_crowded_out(const Crowd& crowd, Orders orders, Slot slot, float stall,
                                  std::uint32_t worker) {
  const AgentTable& agents = core_.agents;
  const Vec2 here = flat(agents.position(slot));
  bool touches_settled = false;
  Slot neighbors[kMaxNeighbors];
  for (const Slot other : std::span(neighbors, crowd.neighbors_of(slot, neighbors))) {
    if (agents.order[other] != Order::none) continue;
    const Vec2 there = flat(agents.position(other));
    const float contact = agents.radius[slot] + agents.radius[other];
    if (length(there - here) > contact * 1.25F) continue;

    const bool stands_on_goal =
        agents.beyond_corner[slot] == 0 && length(there - agents.corner(slot)) < contact;
    const bool will_yield = agents.mover[other] == Mover::crowd;
    if (stands_on_goal && stall > (will_yield ? kLongestPatience : kPatience)) return true;
    const float apart = length(agents.goal(other) - agents.goal(slot));
    const bool is_edge_of_crowd = agents.status[other] == AgentStatus::crowded_out &&
                                  apart < length(agents.goal(slot) - agents.position(slot)) * kSameGoalShare;
    if (!is_edge_of_crowd && (!has_settled(agents.status[other]) || apart > contact * 0.75F)) continue;
    if (stands_on_goal) return true;
    touches_settled = true;
  }
  if (!touches_settled) return false;
  if (stall > kPatienceGoingRound) return true;
  // Round a corner from its goal it cannot tell how deep the crowd is, so it presses on until it stalls.
  if (agents.lane[slot] == Lane::round_goal || agents.beyond_corner[slot] != 0) return false;
  review_approach(core_, orders, slot, worker);
  return agents.lane[slot] != Lane::round_goal && stall >= kPatienceAtEdge;
}

// In two passes, since the first reads the statuses of agents in any block and the second changes them.
void GroupArrival::decide(const Crowd& crowd, Orders orders, const CrowdColumns& columns) {
  if (std::ranges::count(nominee_counts_, 0U) == std::ssize(nominee_counts_)) return;
  core_.for_each_block("gather", [&](SlotRange slots, std::uint32_t worker) {
    std::uint32_t& count = nominee_counts_[slots.begin / kBlockSize];
    const auto goes_on = [&](std::uint8_t place) {
      return !is_crowded_out(crowd, orders, slots.begin + place, columns.stall[slots.begin + place], worker);
    };
    std::uint8_t* first = &nominees_[slots.begin];
    const AgentTable& agents = core_.agents;
    for (const std::uint8_t place : std::span(first, count)) {
      crowd.prefetch_neighbors(slots.begin + place);
      prefetch_each(slots.begin + place, agents.x, agents.z, agents.radius, columns.stall);
    }
    count = static_cast<std::uint32_t>(std::remove_if(first, first + count, goes_on) - first);
  });
  for (std::uint32_t block = 0; block < core_.agents.block_count(); ++block) {
    for (const std::uint8_t place :
         nominees_.subspan(std::size_t{block} * kBlockSize, nominee_counts_[block])) {
      const Slot slot = block * kBlockSize + place;
      const bool partial = core_.agents.route[slot] == RouteStatus::partial;
      end_move(core_, orders, slot, partial ? AgentStatus::stopped_short : AgentStatus::crowded_out);
    }
    nominee_counts_[block] = 0;
  }
}

}  // namespace throng
