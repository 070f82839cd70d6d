#include "crowd/group_arrival.hpp"

#include <algorithm>
#include <numeric>

#include "crowd/crowd.hpp"
#include "crowd/progress.hpp"

namespace throng {
namespace {

constexpr float kSitesPerMetre = 2;
/// Seconds of stall after which it gives up a goal that a stranger stands on.
constexpr float kPatience = 1.5F;

bool has_settled(AgentStatus status) {
  return status == AgentStatus::arrived || status == AgentStatus::crowded_out ||
         status == AgentStatus::stopped_short;
}

}  // namespace

GroupArrival::GroupArrival(Core& core)
    : core_(core),
      nominees_(core.arena.scratch<Slot>(core.agents.capacity)),
      nominee_counts_(core.arena.scratch<std::uint32_t>(core.agents.capacity / kBlockSize + 1)),
      sites_(core.arena.scratch<Site>(core.agents.capacity * 2)) {}

GroupArrival::Site& GroupArrival::site_of(Vec3 goal) {
  std::uint64_t hash = 0;
  for (const float coordinate : {goal.x, goal.y, goal.z}) {
    hash = mix(hash + static_cast<std::uint64_t>(std::lround(coordinate * kSitesPerMetre)));
  }
  const auto key = static_cast<std::uint32_t>(hash) | 1;
  std::uint32_t index = static_cast<std::uint32_t>(hash >> 32) % site_count_;
  while (sites_[index].key != key && sites_[index].key != 0) index = (index + 1) % site_count_;
  sites_[index].key = key;
  return sites_[index];
}

void GroupArrival::add_settled(SlotRange slots) {
  const AgentTable& agents = core_.agents;
  // They are few and far between, which a branch would mispredict and the cache miss.
  Slot settled[kBlockSize];
  std::uint32_t count = 0;
  for (Slot slot = slots.begin; slot < slots.end; ++slot) {
    settled[count] = slot;
    count += has_settled(agents.status[slot]) ? 1 : 0;
  }
  for (const Slot slot : std::span(settled, count)) {
    agents.prefetch_goal(slot);
    prefetch_line(&agents.radius[slot]);
  }
  for (const Slot slot : std::span(settled, count))
    site_of(agents.goal(slot)).squared_radii += agents.radius[slot] * agents.radius[slot];
}

float GroupArrival::crowd_radius(Vec3 goal) {
  const AgentTable& agents = core_.agents;
  if (site_count_ == 0) {
    const auto settled = std::ranges::count_if(agents.status.first(agents.slot_count()),
                                               [](AgentStatus status) { return has_settled(status); });
    site_count_ = std::min(static_cast<std::uint32_t>(settled) + nominee_count(), agents.slot_count()) * 2;
    std::ranges::fill(sites_.first(site_count_), Site{});
    for (std::uint32_t block = 0; block < agents.block_count(); ++block) add_settled(agents.block(block));
  }
  return std::sqrt(site_of(goal).squared_radii / kPacking);
}

template <typename Radius>
bool GroupArrival::is_crowded_out(const Crowd& crowd, Slot slot, float stall, const Radius& radius_at) const {
  const AgentTable& agents = core_.agents;
  const Vec3 goal = agents.goal(slot);
  const Vec2 here = flat(agents.position(slot));
  const Vec2 corner = {agents.corner_x[slot], agents.corner_z[slot]};
  const float left = distance_left(agents, slot);
  Slot neighbors[kMaxNeighbors];
  for (const Slot other : std::span(neighbors, crowd.neighbors_of(slot, neighbors))) {
    const Vec2 there = flat(agents.position(other));
    const float contact = agents.radius[slot] + agents.radius[other];
    if (agents.order[other] != Order::none || length(there - here) > contact * 1.25F) continue;

    const bool stands_on_goal = agents.beyond_corner[slot] == 0 && length(there - corner) < contact;
    const bool will_yield = agents.mover[other] == Mover::crowd;
    if (stands_on_goal && stall > (will_yield ? kLongestPatience : kPatience)) return true;
    if (!has_settled(agents.status[other]) || length(agents.goal(other) - goal) > contact * 0.75F) continue;
    if (stands_on_goal || stall > kLongestPatience) return true;
    if (left < radius_at(agents.goal(other)) * (1 + stall * kGrowthPerSecond) + contact) return true;
  }
  return false;
}

std::uint32_t GroupArrival::nominee_count() const {
  return std::reduce(nominee_counts_.begin(), nominee_counts_.end());
}

void GroupArrival::shortlist(const Crowd& crowd, const CrowdColumns& columns) {
  core_.for_each_block("gather", [&](SlotRange slots, std::uint32_t) {
    std::uint32_t& count = nominee_counts_[slots.begin / kBlockSize];
    const auto is_cleared = [&](Slot slot) {
      return !is_crowded_out(crowd, slot, columns.stall[slot], [](Vec3) { return kUnlimited; });
    };
    Slot* first = &nominees_[slots.begin];
    count = static_cast<std::uint32_t>(std::remove_if(first, first + count, is_cleared) - first);
  });
}

void GroupArrival::decide(const Crowd& crowd, Orders orders, const CrowdColumns& columns) {
  if (nominee_count() == 0) return;
  shortlist(crowd, columns);
  site_count_ = 0;
  for (std::uint32_t block = 0; block < core_.agents.block_count(); ++block) {
    for (const Slot slot : nominees_.subspan(block * kBlockSize, nominee_counts_[block])) {
      if (!is_crowded_out(crowd, slot, columns.stall[slot], [this](Vec3 goal) { return crowd_radius(goal); }))
        continue;
      const bool partial = core_.agents.route[slot] == RouteStatus::partial;
      end_move(core_, orders, slot, partial ? AgentStatus::stopped_short : AgentStatus::crowded_out);
    }
    nominee_counts_[block] = 0;
  }
}

}  // namespace throng
