// A horde with one goal shares a flow field: the tree of Dijkstra's algorithm from that goal, kept from step
// to step while any of the horde wait. A* would have to sort its open list again for each of them.
#include "agents/planner.hpp"

namespace throng {
namespace {

/// A field starts if so many wait for one goal, and so many of those are in the block whose turn it is. It
/// ends when there are fewer than that in all.
constexpr std::uint32_t kLeastHorde = 300, kLeastInBlock = 16;
/// In a step, it grows by this much work or by as much as it has had. So it ends not far beyond the horde.
constexpr std::uint32_t kLeastGrowth = 4000;

/// Steps without a field after a change of the ground has ended one. Ground that keeps changing would
/// otherwise keep the slot that it borrows busy with fields that never reach anyone.
constexpr std::uint32_t kPauseAfterChange = 90;

}  // namespace

void Planner::drop_field() {
  if (field_[0].end.found()) field_[0] = {.pause = kPauseAfterChange};
}

bool Planner::waits_for_search(Slot slot) const {
  const Route& route = routes_[slot];
  return routes_.needs[slot] != SearchNeed::in_slot && agents_.route_request[slot] != RouteRequest::replan &&
         agents_.order[slot] == Order::move && route.poly != kNoPoly && route.banned == kNoDirectedLink;
}

bool Planner::start_field(std::span<const Demand> demands) {
  std::optional<Slot> leader;
  const auto count_in = [&](const Demand& demand) {
    std::uint32_t count = 0;
    for_each_set(routes_.needs, agents_.block(demand.block), [&](Slot slot) {
      if (!leader && waits_for_search(slot)) leader = slot;
      count += leader && agents_.goal_x[slot] == agents_.goal_x[*leader] &&
               agents_.goal(slot) == agents_.goal(*leader);
    });
    return count;
  };
  if (count_in(demands[core_.clock().tick % demands.size()]) < kLeastInBlock) return false;
  std::uint32_t size = 0;
  for (const Demand& demand : demands) size += count_in(demand);
  if (size < kLeastHorde) return false;

  const FilteredView& view = routes_.view(*leader);
  const NavLocation start = routes_.location(*leader);
  const Destination end =
      view.destination(start, agents_.goal(*leader), agents_.arrive_within[*leader], false);
  // A goal off the ground is reached on each agent's own side.
  if (length(flat(end.location.at - agents_.goal(*leader))) > edge_margin(view.graph().mesh())) return false;
  // On open ground, a ray for each is cheaper.
  PolyList chain = work_space(0).empty_chain();
  if (end.status != RouteStatus::complete || trace_straight(view, start, end.location, chain)) return false;
  field_[0] = {end.location, agents_.goal(*leader), 0, 0, routes_[*leader].mesh, routes_[*leader].filter};
  return true;
}

/// It borrows the first slot's memory, and that slot waits meanwhile. Returns the work done.
std::uint32_t Planner::serve_horde(std::span<const Demand> demands, std::int64_t credit) {
  FlowField& field = field_[0];
  if (field.pause > 0) {
    --field.pause;
    return 0;
  }
  if (!field.end.found() && (demands.empty() || !start_field(demands))) return 0;
  const FilteredView& view = navmesh_.view(field.mesh, field.filter);
  Space& space = spaces_[core_.jobs.max_workers()];
  AStarSearch& search = space.search;
  if (space.holds != Holds::field || field.work == 0) search.begin(view, field.end);
  space.holds = Holds::field;
  // After a load or a rollback, it redoes the old work free of charge.
  const bool is_whole = search.run(field.work) != AStarSearch::Outcome::paused;

  // A goal that has moved within its polygon has the same routes.
  const auto is_member = [&](Slot slot) {
    const Vec3 goal = agents_.goal(slot);
    return (goal == field.goal || (view.graph().outline(field.end.poly).contains(flat(goal)) &&
                                   std::abs(goal.y - field.goal.y) < view.graph().mesh().agent_height)) &&
           waits_for_search(slot) && &routes_.view(slot) == &view;
  };
  PlanTask task{search, 0, credit};
  std::uint32_t served = 0, unreached = 0;
  for (std::size_t turn = 0; turn < demands.size() && task.credit > 0; ++turn) {
    const Demand& demand = demands[(core_.clock().tick + turn) % demands.size()];
    for_each_set(routes_.needs, agents_.block(demand.block), [&](Slot slot) {
      if (task.credit <= 0 || !is_member(slot)) return;
      const std::optional<AStarSearch::NodeId> node = search.settled_way(routes_.location(slot));
      unreached += node ? 0 : 1;
      if (!node) return;
      const Request request = request_of(task, slot);
      if (request.destination.location.poly != field.end.poly || !is_answer(request.destination.status))
        return;
      PolyList chain = search.empty_chain();
      chain.step_to(request.start.poly);
      const AStarSearch::Leg leg = search.trace(*node, chain);
      accept(task, slot, request, chain, leg);
      ++served;
    });
  }
  if (task.credit > 0 ? is_whole || unreached < kLeastInBlock : served == 0) {
    field = {};
  } else if (task.credit > 0) {
    const std::uint32_t before = search.work();
    const auto growth =
        static_cast<std::uint32_t>(std::min<std::int64_t>(task.credit, std::max(before, kLeastGrowth)));
    const bool pauses = search.run(before + growth) == AStarSearch::Outcome::paused;
    field.work = search.work() + (pauses ? 0 : 1);  // A replay must not pause before the end either.
    charge(task, search.work() - before);
  }
  return static_cast<std::uint32_t>(credit - task.credit);
}

void Planner::save_field(Writer& writer) const {
  const FlowField& field = field_[0];
  if (!field.end.found() && field.pause == 0) return;
  writer.section("FLOW");
  writer.put(field.end.at, field.end.poly, field.goal, field.work, field.pause, field.mesh, field.filter);
}

Status Planner::load_field(const Container& file) {
  if (!file.has("FLOW")) return {};
  Reader reader = file.section("FLOW");
  FlowField field;
  reader.get_each(field.end.at, field.end.poly, field.goal, field.work, field.pause, field.mesh,
                  field.filter);
  if (reader.require(field.mesh < navmesh_.meshes().size() && navmesh_.filters().check(field.filter).ok() &&
                         (field.pause > 0 ? !field.end.found()
                                          : navmesh_.graph(field.mesh).mesh().contains(field.end.poly)) &&
                         field.pause <= kPauseAfterChange && in_range(field.end.at) && in_range(field.goal) &&
                         field.work < 1U << 30,
                     "a horde's flow field is out of range")) {
    field_[0] = field;
  }
  return reader.status();
}

}  // namespace throng
