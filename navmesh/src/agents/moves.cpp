// Keeps an agent's polygon and corridor true as it moves.
#include "agents/path_following.hpp"

namespace throng {
namespace {

/// An agent that is pushed past some of its corridor finds its place again among this many polygons.
constexpr std::uint32_t kRejoinWithin = 8;
/// Of the square of a move's length.
constexpr float kMostOvershoot = 1.04F;

void enter_polygon(Routes& routes, Slot slot, PolyId poly, std::uint32_t worker) {
  Route& route = routes[slot];
  const PolyId before = route.poly;
  route.poly = poly;
  if (tile_of(poly) != tile_of(before)) routes.cover(slot, poly);
  if (route.ending == CorridorEnd::none) return;
  if (route.corridor.length > 0 && routes.corridors.next(route.corridor) == poly) {
    routes.corridors.pop(slot, route.corridor, 1);
  } else {
    PolyId ahead[kRejoinWithin];
    const std::uint32_t count = routes.corridors.read(route.corridor, ahead);
    const auto passed = static_cast<std::uint32_t>(std::find(ahead, ahead + count, poly) - ahead);
    if (passed < count) {
      routes.corridors.pop(slot, route.corridor, passed + 1);
    } else {
      const PolyId way_back[] = {poly, before};
      routes.replace_front(slot, 0, way_back, worker);
    }
    routes.expire_steer_target(slot);
  }
  if (route.ending == CorridorEnd::cut && route.corridor.length <= kExtendWithin) routes.ask(slot);
}

}  // namespace

bool move_agent(const AgentTable& agents, Routes& routes, Slot slot, Vec2 target, std::uint32_t worker) {
  Route& route = routes[slot];
  if (route.poly == kNoPoly) return true;
  const FilteredView& view = routes.view(slot);
  const NavGraph& graph = view.graph();
  PolyId room[32];
  PolyList trail(room);
  trail.step_to(route.poly);
  const Vec2 from = flat(agents.position(slot));
  Vec2 at = move_along_surface(graph, view.access(), from, target, trail);
  // A slide round a corner can end further off than the target is. Then a shorter move is made.
  if (const float wanted = distance_squared(from, target), made = distance_squared(from, at);
      made > wanted * kMostOvershoot) {
    trail.resize(1);
    at = move_along_surface(graph, view.access(), from, from + (target - from) * std::sqrt(wanted / made),
                            trail);
  }
  if (trail.size() > 1) {
    for (const PolyId poly : trail.all().subspan(1)) enter_polygon(routes, slot, poly, worker);
    routes.facets[slot] = 0;
    routes.expire_walls(slot);
  }
  routes.stand_at(slot, at);
  return !trail.full();
}

}  // namespace throng
