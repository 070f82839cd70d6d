// How the planner serves one agent: by mending its route, by a ray, or by a search.
#include <utility>

#include "agents/lanes.hpp"
#include "agents/planner.hpp"
#include "agents/siege.hpp"
#include "query/waypoint.hpp"

namespace throng {
namespace {

/// The work of finding a goal's polygon, trying a ray and storing the route, and of a hunt for the nearest
/// point to a goal that cannot be reached.
constexpr std::uint32_t kWorkPerOrder = 6;
constexpr std::uint32_t kWorkPerHunt = 100;
/// That of a head start, which is a few polygons long.
constexpr std::uint32_t kWorkPerHeadStart = 24;
/// Mending can wind a route round a wall or through dear ground, so it is planned anew once the goal has
/// moved this far: a number of metres, and a share of the distance to it. A metre of dear ground counts by
/// its cost.
constexpr float kLeastDrift = 2;
constexpr float kDriftShare = 0.25F;
/// A goal that creeps while out of sight changes the steer target little, so that is redone on one step in
/// these.
constexpr std::uint32_t kStepsPerSteerTarget = 8;

std::uint32_t work_limit(std::int64_t done, std::int64_t credit) {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(done + credit, 0, 0xFFFFFFFF));
}

}  // namespace

void Planner::take_order(Slot slot, std::uint32_t worker) {
  const RouteRequest request = std::exchange(routes_.writes.progress.route_request[slot], RouteRequest::none);
  Route& route = routes_[slot];
  if (agents_.order[slot] != Order::move || agents_.is_dormant(slot)) {
    routes_.drop(slot);
    return;
  }
  if (routes_.link_stages[slot] == LinkStage::crossing) return;  // It plans when it gets off.
  if (request == RouteRequest::update && follow_goal(slot, worker)) {
    routes_.writes.progress.route[slot] = route.answer;
    return;
  }
  // One that a crowd holds up has a sound route, and a plain search would undo its way round a jam.
  if (agents_.route[slot] == route.answer && agents_.is_guided(slot) && route.goal == agents_.goal(slot) &&
      meets_crowd(core_, slot)) {
    routes_.expire_steer_target(slot);
    return;
  }
  // It walks on meanwhile, unless it is now sent somewhere quite different.
  const float moved = length(agents_.goal(slot) - route.goal);
  if (route.ending != CorridorEnd::none && moved > length(route.goal - agents_.position(slot)) / 2)
    routes_.drop(slot);
  routes_.ask(slot);
}

bool Planner::follow_goal(Slot slot, std::uint32_t worker) {
  Route& route = routes_[slot];
  const Vec3 goal = agents_.goal(slot);
  const float moved = length(goal - route.goal);
  if (route.answer != RouteStatus::complete || moved > kLongestMend) return false;
  const FilteredView& view = routes_.view(slot);
  const bool goal_is_end = route.ending == CorridorEnd::goal;
  // Of a metre of the goal's move, against the cheapest ground.
  float dearness = 1;
  if (!(goal_is_end && move_end(slot, worker, dearness))) {
    if (goal_is_end || !reaches_goal(slot)) return false;
  }
  route.goal = goal;
  // In plain sight the straight line is the best way, unless ground differs in cost.
  const bool is_best = goal_is_end && route.end_in_sight && view.has_even_costs();
  route.drift = is_best ? 0 : route.drift + moved * dearness;
  if (route.drift > kLeastDrift + kDriftShare * length(goal - agents_.position(slot))) routes_.ask(slot);
  const bool options_changed = moved == 0;
  if (route.end_in_sight || !agents_.is_guided(slot) || options_changed || moved > 0.5F ||
      (core_.clock().tick + slot) % kStepsPerSteerTarget == 0) {
    routes_.expire_steer_target(slot);
  }
  return true;
}

/// Raises `dearness` to that of the dearest ground that the end crosses.
bool Planner::move_end(Slot slot, std::uint32_t worker, float& dearness) {
  Route& route = routes_[slot];
  const FilteredView& view = routes_.view(slot);
  const NavGraph& graph = view.graph();
  const Vec3 goal = agents_.goal(slot);
  PolyId room[16];
  PolyList trail(room);
  trail.step_to(route.end.poly);
  const Vec2 at = move_along_surface(graph, view.access(), flat(route.end.at), flat(goal), trail);
  const NavLocation end = location_in(graph, trail.back(), at);
  const Extent extent = goal_extent(graph.mesh(), 0);
  if (std::abs(end.at.y - goal.y) > extent.vertical / 2) return false;
  // A goal just beyond a thin wall is on other ground, which a search has to find.
  if (at != flat(goal)) {
    if (length(at - flat(goal)) > extent.sideways) return false;
    const Destination nearest =
        view.destination(routes_.location(slot), goal, agents_.arrive_within[slot], false);
    if (length(nearest.location.at - end.at) > graph.mesh().cell) return false;
  }
  if (!view.has_even_costs()) {
    for (const PolyId poly : trail.all()) dearness = std::max(dearness, view.cost(poly) / view.least_cost());
  }
  if (trail.size() == 1) {
    routes_.set_end(slot, end);
    return true;
  }

  PolyList chain = work_space(worker).empty_chain();
  if (!routes_.read_chain(slot, route.corridor.length, chain) || chain.spare().size() < trail.size())
    return false;
  for (const PolyId poly : trail.all().subspan(1)) chain.step_to(poly);
  if (!routes_.set_corridor(slot, chain.all(), end, CorridorEnd::goal))
    core_.count(Counter::corridors_cut, 1, worker);
  routes_.expire_steer_target(slot);
  return true;
}

bool Planner::reaches_goal(Slot slot) const {
  return routes_.view(slot).reaches(routes_.location(slot), agents_.goal(slot), agents_.arrive_within[slot]);
}

Planner::Request Planner::request_of(PlanTask& task, Slot slot) {
  Request request{routes_.location(slot), {}, agents_.goal(slot)};
  std::uint32_t work = kWorkPerOrder;
  if (request.start.found()) {
    const FilteredView& view = routes_.view(slot);
    const std::uint32_t mesh = routes_[slot].mesh;
    request.destination = view.destination(request.start, request.goal, agents_.arrive_within[slot],
                                           agents_.accept_nearest[slot] != 0);
    NavLocation better;
    if (request.destination.status == RouteStatus::partial) {
      work = kWorkPerHunt;
      better = find_siege_point(navmesh_, mesh, view, request.start, request.goal, work);
    } else if (request.destination.status == RouteStatus::unloaded) {
      CoarseSearch& search = spaces_[task.worker].coarse_search;
      better = search.find_exit(navmesh_.coarse_graph(mesh), view, request.start, request.goal);
      work = kWorkPerHunt + search.work();
    }
    if (better.found()) request.destination.location = better;
  }
  charge(task, work);
  return request;
}

/// Returns whether it left a tree that others with this goal can use.
bool Planner::plan(PlanTask& task, Slot slot) {
  const FilteredView& view = routes_.view(slot);
  const Request request = request_of(task, slot);
  const NavLocation& end = request.destination.location;
  if (request.destination.status == RouteStatus::unreachable) {
    refuse(task, slot);
    return false;
  }
  AStarSearch& search = task.search;
  PolyList chain = search.empty_chain();
  if (trace_straight(view, request.start, end, chain)) {
    accept(task, slot, request, chain, {});
    return false;
  }

  const DirectedLinkId banned = routes_[slot].banned;
  // A search in a slot may last for many steps, in which the tolls change.
  const TollCost toll_cost = task.slot == nullptr ? tolls_for(slot) : TollCost{};
  std::uint32_t coarse_work = 0;
  const NavLocation waypoint =
      task.slot == nullptr ? find_waypoint(view, request.start, end, coarse_work) : NavLocation{};
  charge(task, coarse_work);
  // Leaves no tree for others.
  const auto search_alone = [&](const NavLocation& from,
                                const NavLocation& to) -> std::optional<AStarSearch::Leg> {
    task.view = nullptr;
    search.begin(view, to, banned, {}, toll_cost);
    search.seek(from);
    const bool is_found = search.run() == AStarSearch::Outcome::found;
    charge(task, search.work());
    if (!is_found) return {};
    chain.step_to(from.poly);
    return search.trace(search.first_node(), chain);
  };
  const auto has_tree = [&] {
    return task.view == &view && task.end.poly == end.poly && task.end.at == end.at &&
           task.banned == banned && task.toll_weight == toll_cost.weight;
  };
  if (waypoint.found()) {
    if (auto leg = search_alone(request.start, waypoint)) {
      leg->whole = leg->directed_link != nullptr;
      accept(task, slot, request, chain, *leg);
      return false;
    }
  } else if (agents_.status[slot] == AgentStatus::blocked && toll_cost.weight > 0 && !has_tree() &&
             view.directed_link_count() == 0 && view.access().allows(view.graph(), request.start.poly)) {
    // A search that ends in a jam tries every way in before it pays a toll. One that starts there pays at
    // once, and without links a route is as good backwards.
    if (search_alone(end, request.start)) {
      std::ranges::reverse(chain.all());
      accept(task, slot, request, chain, {});
      return false;
    }
  }
  const bool shared = has_tree();
  if (!shared) search.begin(view, end, banned, {}, toll_cost);
  const std::uint32_t before = search.work();
  search.seek(request.start);
  const AStarSearch::Outcome outcome =
      search.run(task.slot != nullptr ? work_limit(before, task.credit) : 0xFFFFFFFF);
  charge(task, search.work() - before);
  task.view = outcome == AStarSearch::Outcome::found ? &view : nullptr;
  task.end = end;
  task.banned = banned;
  task.toll_weight = toll_cost.weight;

  if (outcome == AStarSearch::Outcome::paused) {
    // A shared tree could not be replayed from one request, so that search starts again.
    *task.slot = {true, slot, request, shared ? 0 : search.work(), task.slot->block_turn};
    routes_.needs[slot] = SearchNeed::in_slot;
  } else if (outcome == AStarSearch::Outcome::out_of_room && shared) {
    return plan(task, slot);
  } else {
    conclude(task, slot, request, outcome);
  }
  return task.view != nullptr;
}

/// A short search from the agent's end, as dtCrowd makes. Unless that finds the goal, the agent sets off
/// along the best stretch so far, and stays in the queue. False if that gave it no route.
bool Planner::give_head_start(PlanTask& task, Slot slot) {
  const FilteredView& view = routes_.view(slot);
  const Request request = request_of(task, slot);
  const NavLocation& end = request.destination.location;
  if (request.destination.status != RouteStatus::complete ||
      !view.access().allows(view.graph(), request.start.poly))
    return false;
  AStarSearch& search = task.search;
  PolyList chain = search.empty_chain();
  bool is_found = trace_straight(view, request.start, end, chain);
  if (!is_found) {
    task.view = nullptr;
    search.begin(view, request.start);
    search.seek(end);
    is_found = search.run(kWorkPerHeadStart) == AStarSearch::Outcome::found;
    charge(task, search.work());
    if (is_found) chain.step_to(end.poly);
    // A route over the ground is as good backwards, but one over a link is not.
    const AStarSearch::Leg leg = search.trace(is_found ? search.first_node() : search.nearest_node(), chain);
    if (leg.directed_link != nullptr || !leg.whole || chain.size() < 2) return false;
    std::ranges::reverse(chain.all());
  }
  accept(task, slot, request, chain, {.whole = is_found});
  if (!is_found) routes_.ask(slot);
  return true;
}

void Planner::resume(PlanTask& task, Space& space) {
  LongSearch& paused = *task.slot;
  const Slot slot = paused.agent;
  Request& request = paused.request;
  if (!request.start.found()) request = request_of(task, slot);
  if (request.destination.status == RouteStatus::unreachable) {
    paused.busy = false;
    refuse(task, slot);
    return;
  }
  // After a change it redoes the old work free of charge, or a mesh that keeps changing would starve it.
  AStarSearch& search = task.search;
  if (space.holds != Holds::paused) {
    search.begin(routes_.view(slot), request.destination.location, routes_[slot].banned);
    search.seek(request.start);
  }
  AStarSearch::Outcome outcome = search.run(work_limit(paused.work, task.credit));
  if (outcome == AStarSearch::Outcome::found && routes_[slot].poly != request.start.poly) {
    search.seek(routes_.location(slot));  // It has walked on meanwhile.
    outcome = search.run();
  }
  charge(task, search.work() - std::min(paused.work, search.work()));
  paused.work = search.work();
  paused.busy = outcome == AStarSearch::Outcome::paused;
  space.holds = paused.busy ? Holds::paused : Holds::nothing;
  if (paused.busy) return;
  if (outcome == AStarSearch::Outcome::found) {
    task.view = &routes_.view(slot);
    task.end = request.destination.location;
    task.banned = routes_[slot].banned;
  }
  conclude(task, slot, request, outcome);
}

void Planner::conclude(PlanTask& task, Slot slot, const Request& request, AStarSearch::Outcome outcome) {
  if (outcome == AStarSearch::Outcome::found) {
    PolyList chain = task.search.empty_chain();
    chain.step_to(routes_[slot].poly);
    const AStarSearch::Leg leg = task.search.trace(task.search.first_node(), chain);
    accept(task, slot, request, chain, leg);
  } else if (outcome == AStarSearch::Outcome::out_of_room) {
    routes_.needs[slot] = SearchNeed::slot;
  } else if (std::exchange(routes_[slot].banned, kNoDirectedLink) != kNoDirectedLink ||
             request.start.poly != routes_[slot].poly) {
    routes_.needs[slot] = SearchNeed::quick_search;
  } else {
    refuse(task, slot);
  }
}

void Planner::accept(PlanTask& task, Slot slot, const Request& request, const PolyList& chain,
                     const AStarSearch::Leg& leg) {
  Route& route = routes_[slot];
  const DirectedLinkId directed_link = leg.directed_link != nullptr ? leg.directed_link->id : kNoDirectedLink;
  if (directed_link != route.directed_link) routes_.leave_link_queue(slot);
  route.directed_link = directed_link;
  if (!leg.whole) routes_.cut_corridor(slot, chain.all());
  const bool whole =
      leg.whole &&
      (leg.directed_link != nullptr
           ? routes_.set_corridor(slot, chain.all(), leg.directed_link->entry, CorridorEnd::link)
           : routes_.set_corridor(slot, chain.all(), request.destination.location, CorridorEnd::goal));
  const bool ends_at_waypoint = !leg.whole && !chain.spare().empty();
  if (!whole && !ends_at_waypoint) core_.count(Counter::corridors_cut, 1, task.worker);
  route.goal = request.goal;
  route.drift = 0;
  route.banned = kNoDirectedLink;
  route.answer = request.destination.status;
  routes_.needs[slot] = SearchNeed::none;
  routes_.expire_steer_target(slot);
  charge(task, chain.size() / 8);
  core_.count(Counter::searches, 1, task.worker);
  if (task.slot != nullptr) core_.count(Counter::routes_pending, -1U, task.worker);

  // The order may have changed while a slot worked on it.
  const bool wanted = route.answer != RouteStatus::partial || agents_.accept_nearest[slot] != 0;
  if (wanted && request.goal == agents_.goal(slot)) {
    routes_.writes.progress.route[slot] = route.answer;
  } else {
    routes_.writes.progress.route[slot] = RouteStatus::pending;
    routes_.writes.progress.request_route(slot, RouteRequest::update);
  }
}

void Planner::refuse(PlanTask& task, Slot slot) {
  routes_.drop(slot);
  routes_.writes.progress.route[slot] = RouteStatus::unreachable;
  if (task.slot != nullptr) core_.count(Counter::routes_pending, -1U, task.worker);
}

}  // namespace throng
