// How agents change their minds when a jam appears. If all who could gain by another way took it, the jam
// would swing from one to the other. So each switches with a chance that grows with its gain, which settles
// on routes of equal cost (Fischer, Raecke and Voecking, "Fast convergence to Wardrop equilibria by adaptive
// sampling methods", 2006). The costs follow van Toll, Cook and Geraerts, "Real-time density-based crowd
// simulation", 2012.
#include <algorithm>

#include "agents/path_following.hpp"
#include "agents/planner.hpp"
#include "query/funnel.hpp"

namespace throng {
namespace {

/// Cells of the congestion map that a review looks ahead. What lies further on will have changed.
constexpr float kHorizon = 80;
/// There is no review unless the agent has a crowd this near, on the way to its corner.
constexpr float kSeenWithin = 23;
constexpr std::uint32_t kLongestFront = 250;
/// Another way must save this many metres, and a share of the cost that is drawn from up to this.
constexpr float kLeastGain = 8, kMostGainShare = 0.2F;
/// One who is at a jam weighs its toll more than one who sets out: a young jam's has not risen to its delay
/// yet. The crowd on the way is then only what tells two ways out of it apart.
constexpr float kTollWeight = 6;
constexpr float kJamShare = 0.7F, kOncomingShare = 0.5F;
/// Cells from a portal within which one pays no toll there.
constexpr float kHeadOfQueue = 2.5F;
/// The share of the search budget that goes to all this, on top of that for orders.
constexpr std::uint32_t kBudgetsPerShare = 48;
/// One who meets a barrier may run up a debt of this many steps' shares, and so goes before reviews.
constexpr std::int32_t kCreditAtBarrier = 40;
/// A search may do this much work, and more for each polygon of the way that it is to better.
constexpr std::uint32_t kBaseWork = 800, kWorkPerPolygon = 100, kMostWork = 5000;
/// The share of a way's delay in its first half from which the search starts at the agent.
constexpr float kOutwardAbove = 0.75F;

/// What crowds add to a taut line, as far as a share of its length.
float delay_along(const CrowdCost& crowds, std::span<const Vec3> points, float share = 1) {
  float left = 0, delay = 0;
  for (std::size_t index = 1; index < points.size(); ++index)
    left += length(points[index] - points[index - 1]);
  left *= share;
  for (std::size_t index = 1; index < points.size() && left > 0; ++index) {
    const Vec3 from = points[index - 1], stretch = points[index] - from;
    delay += crowds(from, from + stretch * (left / std::max(length(stretch), left)));
    left -= length(stretch);
  }
  return delay;
}

float tolls_along(const NavGraph& graph, TollCost tolls, std::span<const PolyId> chain) {
  float sum = 0;
  for (std::size_t index = 1; index < chain.size(); ++index) {
    // Most portals have none, and need not be looked up.
    if (tolls.of(chain[index - 1], chain[index]) == 0) continue;
    const FlatPortal portal = graph.flat_portal(chain[index - 1], chain[index]);
    sum += tolls(chain[index - 1], portal.to, closest_on_segment(portal.left, portal.right, tolls.payer));
  }
  return sum;
}

}  // namespace

TollCost Planner::tolls_for(Slot slot) const {
  return {&tolls, routes_[slot].mesh, tolls.empty() ? 0 : agents_.crowd_weight(slot)};
}

std::int32_t Planner::review_share() const {
  constexpr std::uint32_t kLeastBlocks = 2, kMostShare = 1000000;
  return static_cast<std::int32_t>(
      std::min(budget_ / kBudgetsPerShare / std::max(agents_.block_count(), kLeastBlocks) + 1, kMostShare));
}

void Planner::fund_reviews(SlotRange slots) {
  std::int32_t& debt = review_debts_[slots.begin / kBlockSize];
  debt = std::max(debt - review_share(), 0);
}

void Planner::prefetch_for_review(Slot slot) const {
  if (review_debts_[slot / kBlockSize] > review_share()) return;
  for (const CongestionLayer layer : {CongestionLayer::everyone, CongestionLayer::slow})
    core_.congestion.prefetch_along(core_.isa, layer, agents_.position(slot),
                                    point_ahead(core_, slot, kSeenWithin));
}

void Planner::reconsider(Slot slot, std::uint32_t worker, Occasion occasion) {
  const Route& route = routes_[slot];
  std::int32_t& debt = review_debts_[slot / kBlockSize];
  // Without this step's share as credit, only the first who is due in a step would ever have a review.
  const std::int32_t credit = (occasion == Occasion::review ? 1 : kCreditAtBarrier) * review_share();
  if (debt > credit || agents_.crowd_weight(slot) == 0) return;
  CrowdCost crowds(core_.congestion, core_.isa, agents_.crowd_weight(slot));
  crowds.jams *= kJamShare;
  crowds.oncoming *= kOncomingShare;
  const Vec3 here = agents_.position(slot);
  if (occasion == Occasion::review && agents_.guidance[slot] != Guidance::wait &&
      crowds(here, point_ahead(core_, slot, kSeenWithin)) < 1) {
    return;
  }
  // One that has come for a gathering has no way round it.
  if (route.corridor.length == 0 || routes_.needs[slot] != SearchNeed::none ||
      routes_.passage_stages[slot] == PassageStage::inside ||
      (route.end_in_sight &&
       core_.congestion.at(route.end.at, CongestionLayer::standing).density > kSettledAbove)) {
    return;
  }
  const auto charge = [&](std::uint32_t work) {
    debt += static_cast<std::int32_t>(work);
    core_.count(Counter::search_work, work, worker);
  };

  const FilteredView& view = routes_.view(slot);
  PolyId old_room[kLongestFront + 1];
  PolyList front(old_room);
  const bool whole = routes_.read_chain(slot, kLongestFront, front);
  const Vec3 last = whole ? route.end.at : view.graph().outline(front.back()).middle();
  const float horizon = kHorizon * core_.congestion.cell() * view.least_cost();
  Vec3 point_room[kLongestFront + 2];
  const Walk old = walk_along(view, front, here, last, horizon, point_room);
  const NavLocation end = old.end;
  charge(4 + front.size());
  TollCost toll_cost = tolls_for(slot);
  toll_cost.weight *= kTollWeight;
  toll_cost.payer = flat(here);
  toll_cost.free_within = kHeadOfQueue * core_.congestion.cell();
  const auto delay_of = [&](const Walk& walk, std::span<const PolyId> polys, float share = 1) {
    const auto count = static_cast<std::size_t>(static_cast<float>(polys.size()) * share);
    return delay_along(crowds, walk.points, share) + tolls_along(view.graph(), toll_cost, polys.first(count));
  };
  const float old_delay = delay_of(old, front.all());
  const float chance = occasion == Occasion::barrier ? 0 : core_.random(slot, Stream::navigation).uniform();
  const float least_gain = kLeastGain + chance * (old.cost + old_delay) * kMostGainShare;
  if (old_delay < least_gain || end.poly == route.poly) return;

  // Two streams that meet both turn off to the right, so that they do not meet again in the next street.
  CrowdCost keeping_right = crowds;
  keeping_right.jams = 0;
  if (delay_along(keeping_right, old.points) > kLeastGain) {
    keeping_right.origin = flat(here);
    keeping_right.leftwards = normalized(right_of(flat(here - end.at)));
  }
  keeping_right.jams = crowds.jams;
  AStarSearch& search = work_space(worker);
  // A search tries all else before it pays for a jam, so it starts at the end that has one.
  const bool outward = delay_of(old, front.all(), 0.5F) > old_delay * kOutwardAbove;
  const NavLocation start = routes_.location(slot), sought = outward ? end : start;
  outward ? search.begin_outward(view, start, keeping_right, toll_cost)
          : search.begin(view, end, kNoDirectedLink, keeping_right, toll_cost);
  search.seek(sought);
  const std::uint32_t most_work = occasion == Occasion::barrier
                                      ? kMostWork
                                      : std::min(kBaseWork + kWorkPerPolygon * front.size(), kMostWork);
  const bool found = search.run(most_work) == AStarSearch::Outcome::found;
  charge(search.work() + front.size());
  if (!found) return;

  PolyId new_room[kLongestFront];
  PolyList chain(new_room);
  chain.step_to(sought.poly);
  const AStarSearch::Leg leg = search.trace(search.first_node(), chain);
  if (!leg.whole || leg.directed_link != nullptr) return;
  if (outward) std::ranges::reverse(chain.all());
  string_pull(view, chain, flat(here), flat(end.at));
  const Walk fresh = walk_along(view, chain, here, end.at, kUnlimited, point_room);
  const float gain = old.cost + old_delay - fresh.cost - delay_of(fresh, chain.all());
  const bool fits =
      route.corridor.length + chain.size() - front.size() <= routes_.corridors.room(slot, route.corridor);
  if (!fits || gain < least_gain) return;
  routes_.replace_front(slot, front.size() - 1, chain.all(), worker);
  routes_.set_lane(slot, Lane::none);
  routes_.expire_steer_target(slot);
}

}  // namespace throng
