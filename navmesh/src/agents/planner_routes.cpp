// How the planner serves one agent: by mending its route, by a ray, or by a search.
#include <utility>

#include "agents/planner.hpp"

namespace throng {
namespace {

/// The work of finding a goal's polygon, trying a ray and storing the route, and of a hunt for the nearest
/// point to a goal that cannot be reached.
constexpr std::uint32_t kWorkPerOrder = 6;
constexpr std::uint32_t kWorkPerHunt = 100;
/// A goal that jumps further than this many metres gets a new route.
constexpr float kLongestMend = 4;
/// Mending can wind a route round a wall or through dear ground, so it is planned anew once the goal has
/// moved this far: a number of metres, and a share of the distance to it. A metre of dear ground counts by
/// its cost.
constexpr float kLeastDrift = 2;
constexpr float kDriftShare = 0.25F;
/// A goal that creeps while out of sight changes the aim little, so that is redone on one step in these.
constexpr std::uint32_t kStepsPerAim = 8;

std::uint32_t work_limit(std::int64_t done, std::int64_t credit) {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(done + credit, 0, 0xFFFFFFFF));
}

}  // namespace

void Planner::take_order(Slot slot, std::uint32_t worker) {
  const RouteRequest request = std::exchange(agents_.route_request[slot], RouteRequest::none);
  Route& route = routes_[slot];
  if (agents_.order[slot] != Order::move) {
    routes_.drop(slot);
    return;
  }
  if (routes_.link_stages[slot] == LinkStage::crossing) return;  // It plans when it gets off.
  if (request == RouteRequest::update && follow_goal(slot, worker)) {
    agents_.route[slot] = route.answer;
    return;
  }
  // It walks on meanwhile, unless it is now sent somewhere quite different.
  const float moved = length(agents_.goal(slot) - route.goal);
  if (route.ending != Ending::none && moved > length(route.goal - agents_.position(slot)) / 2)
    routes_.drop(slot);
  routes_.ask(slot);
}

bool Planner::follow_goal(Slot slot, std::uint32_t worker) {
  Route& route = routes_[slot];
  const Vec3 goal = agents_.goal(slot);
  const float moved = length(goal - route.goal);
  if (route.answer != RouteStatus::complete || moved > kLongestMend) return false;
  const Chart& chart = routes_.chart(slot);
  const bool goal_is_end = route.ending == Ending::goal;
  // Of a metre of the goal's move, against the cheapest ground.
  float dearness = 1;
  if (!(goal_is_end && move_end(slot, worker, dearness))) {
    if (goal_is_end || request_of(slot).destination.status != RouteStatus::complete) return false;
  }
  route.goal = goal;
  // In plain sight the straight line is the best way, unless ground differs in cost.
  const bool is_best = goal_is_end && route.end_in_sight && chart.has_even_costs();
  route.drift = is_best ? 0 : route.drift + moved * dearness;
  if (route.drift > kLeastDrift + kDriftShare * length(goal - agents_.position(slot))) routes_.ask(slot);
  const bool options_changed = moved == 0;
  if (route.end_in_sight || !agents_.is_guided(slot) || options_changed || moved > 0.5F ||
      (core_.clock().tick + slot) % kStepsPerAim == 0) {
    routes_.expire_aim(slot);
  }
  return true;
}

/// Raises `dearness` to that of the dearest ground that the end crosses.
bool Planner::move_end(Slot slot, std::uint32_t worker, float& dearness) {
  Route& route = routes_[slot];
  const Chart& chart = routes_.chart(slot);
  const GroundMap& ground = chart.ground();
  const Vec3 goal = agents_.goal(slot);
  PolyId room[16];
  PolyList trail(room);
  trail.step_to(route.end.poly);
  const Vec2 at = slide(ground, chart.access(), flat(route.end.at), flat(goal), trail);
  const Place end = place_in(ground, trail.back(), at);
  const Extent extent = goal_extent(ground.mesh(), 0);
  if (std::abs(end.at.y - goal.y) > extent.vertical / 2) return false;
  // A goal just beyond a thin wall is on other ground, which a search has to find.
  if (at != flat(goal) && (length(at - flat(goal)) > extent.sideways ||
                           length(request_of(slot).destination.place.at - end.at) > ground.mesh().cell)) {
    return false;
  }
  if (!chart.has_even_costs()) {
    for (const PolyId poly : trail.all())
      dearness = std::max(dearness, chart.cost(poly) / chart.least_cost());
  }
  if (trail.size() == 1) {
    routes_.set_end(slot, end);
    return true;
  }

  PolyList chain = work_space(worker).empty_chain();
  if (!routes_.read_chain(slot, route.corridor.length, chain) || chain.spare().size() < trail.size())
    return false;
  for (const PolyId poly : trail.all().subspan(1)) chain.step_to(poly);
  if (!routes_.set_corridor(slot, chain.all(), end, Ending::goal))
    core_.count(Counter::corridors_cut, 1, worker);
  routes_.expire_aim(slot);
  return true;
}

Planner::Request Planner::request_of(Slot slot) const {
  Request request{routes_.place(slot), {}, agents_.goal(slot)};
  if (!request.start.found()) return request;
  request.destination = routes_.chart(slot).destination(
      request.start, request.goal, agents_.arrive_within[slot], agents_.accept_nearest[slot] != 0);
  return request;
}

/// Returns whether it left a tree that others with this goal can use.
bool Planner::plan(Shift& shift, Slot slot) {
  const Chart& chart = routes_.chart(slot);
  const Request request = request_of(slot);
  const Place& end = request.destination.place;
  charge(shift, request.destination.status == RouteStatus::partial ? kWorkPerHunt : kWorkPerOrder);
  if (request.destination.status == RouteStatus::unreachable) {
    refuse(shift, slot);
    return false;
  }
  Search& search = shift.search;
  if (PolyList chain = search.empty_chain(); trace_straight(chart, request.start, end, chain)) {
    accept(shift, slot, request, chain, {});
    return false;
  }

  const HopId banned = routes_[slot].banned;
  const bool shared =
      shift.chart == &chart && shift.end.poly == end.poly && shift.end.at == end.at && shift.banned == banned;
  if (!shared) search.begin(chart, end, banned);
  const std::uint32_t before = search.work();
  search.seek(request.start);
  const Search::Outcome outcome =
      search.run(shift.slot != nullptr ? work_limit(before, shift.credit) : 0xFFFFFFFF);
  charge(shift, search.work() - before);
  shift.chart = outcome == Search::Outcome::found ? &chart : nullptr;
  shift.end = end;
  shift.banned = banned;

  if (outcome == Search::Outcome::paused) {
    // A shared tree could not be replayed from one request, so that search starts again.
    *shift.slot = {true, slot, request, shared ? 0 : search.work(), shift.slot->block_turn};
    routes_.needs[slot] = Need::in_slot;
  } else if (outcome == Search::Outcome::out_of_room && shared) {
    return plan(shift, slot);
  } else {
    conclude(shift, slot, request, outcome);
  }
  return shift.chart != nullptr;
}

void Planner::resume(Shift& shift, Space& space) {
  LongSearch& paused = *shift.slot;
  const Slot slot = paused.agent;
  Request& request = paused.request;
  if (!request.start.found()) request = request_of(slot);
  if (request.destination.status == RouteStatus::unreachable) {
    paused.busy = false;
    refuse(shift, slot);
    return;
  }
  // After a change it redoes the old work free of charge, or a mesh that keeps changing would starve it.
  Search& search = shift.search;
  if (!space.holds_paused) {
    search.begin(routes_.chart(slot), request.destination.place, routes_[slot].banned);
    search.seek(request.start);
  }
  Search::Outcome outcome = search.run(work_limit(paused.work, shift.credit));
  if (outcome == Search::Outcome::found && routes_[slot].poly != request.start.poly) {
    search.seek(routes_.place(slot));  // It has walked on meanwhile.
    outcome = search.run();
  }
  charge(shift, search.work() - std::min(paused.work, search.work()));
  paused.work = search.work();
  paused.busy = space.holds_paused = outcome == Search::Outcome::paused;
  if (paused.busy) return;
  if (outcome == Search::Outcome::found) {
    shift.chart = &routes_.chart(slot);
    shift.end = request.destination.place;
    shift.banned = routes_[slot].banned;
  }
  conclude(shift, slot, request, outcome);
}

void Planner::conclude(Shift& shift, Slot slot, const Request& request, Search::Outcome outcome) {
  if (outcome == Search::Outcome::found) {
    PolyList chain = shift.search.empty_chain();
    chain.step_to(routes_[slot].poly);
    const Search::Leg leg = shift.search.trace(shift.search.first_node(), chain);
    accept(shift, slot, request, chain, leg);
  } else if (outcome == Search::Outcome::out_of_room) {
    routes_.needs[slot] = Need::slot;
  } else if (std::exchange(routes_[slot].banned, kNoHop) != kNoHop ||
             request.start.poly != routes_[slot].poly) {
    routes_.needs[slot] = Need::quick_search;
  } else {
    refuse(shift, slot);
  }
}

void Planner::accept(Shift& shift, Slot slot, const Request& request, const PolyList& chain,
                     const Search::Leg& leg) {
  Route& route = routes_[slot];
  const HopId hop = leg.hop != nullptr ? leg.hop->id : kNoHop;
  if (hop != route.hop) routes_.leave_link_queue(slot);
  route.hop = hop;
  if (!leg.whole) routes_.cut_corridor(slot, chain.all());
  const bool whole =
      leg.whole &&
      (leg.hop != nullptr ? routes_.set_corridor(slot, chain.all(), leg.hop->entry, Ending::link)
                          : routes_.set_corridor(slot, chain.all(), request.destination.place, Ending::goal));
  if (!whole) core_.count(Counter::corridors_cut, 1, shift.worker);
  route.goal = request.goal;
  route.drift = 0;
  route.banned = kNoHop;
  route.answer = request.destination.status;
  routes_.needs[slot] = Need::none;
  routes_.expire_aim(slot);
  charge(shift, chain.size() / 8);
  core_.count(Counter::searches, 1, shift.worker);
  if (shift.slot != nullptr) core_.count(Counter::routes_pending, -1U, shift.worker);

  // The order may have changed while a slot worked on it.
  const bool wanted = route.answer == RouteStatus::complete || agents_.accept_nearest[slot] != 0;
  if (wanted && request.goal == agents_.goal(slot)) {
    agents_.route[slot] = route.answer;
  } else {
    agents_.route[slot] = RouteStatus::pending;
    agents_.request_route(slot, RouteRequest::update);
  }
}

void Planner::refuse(Shift& shift, Slot slot) {
  routes_.drop(slot);
  agents_.route[slot] = RouteStatus::unreachable;
  if (shift.slot != nullptr) core_.count(Counter::routes_pending, -1U, shift.worker);
}

}  // namespace throng
