// Where an agent heads: past the next corner of its corridor, with room to spare. dtCrowd pulls the string
// for every agent on every step. We keep the target along with the wedge from which it can be seen, and work
// out the next only when the agent leaves that wedge or comes near.
#include <utility>

#include "agents/lanes.hpp"
#include "agents/passages.hpp"
#include "agents/path_following.hpp"
#include "query/funnel.hpp"

namespace throng {
namespace {

/// How widely a corner is passed. Each agent has its own place in these ranges, which spreads a stream
/// over a door, and all keep to the right, so that opposing streams miss each other.
struct CornerClearance {
  float least_radii, most_radii;
  float least_share, most_share;  ///< Of the gap between the corner and the wall across from it.
};
constexpr CornerClearance kRightClearance{0.3F, 1.5F, 0.05F, 0.35F};
constexpr CornerClearance kLeftClearance{1.5F, 3.5F, 0.25F, 0.6F};

/// Metres before its steer target at which an agent looks to the next.
constexpr float kTurnIn = 0.3F;
/// Polygons read ahead.
constexpr std::uint32_t kWindows[] = {kFirstWindow, 25, 40, 64};
constexpr std::uint32_t kMostChanges = 12;
/// Metres: enough to tell the crowd that this is not the goal, and little enough that it brakes.
constexpr float kBeyondPause = 0.01F;
constexpr float kRunOnAtRightAngle = 0.3F;

/// The places from which a steer target can be walked to in a straight line.
struct Wedge {
  Vec2 left, right;
};

struct SteerTarget {
  Vec2 at;
  Wedge wedge;
  bool clear;
};

/// It is not clear if the way there enters ground that costs over `most_cost`.
SteerTarget target_at(const FilteredView& view, PolyId poly, Vec2 from, Vec2 at,
                      float most_cost = kUnlimited) {
  const Vec2 back = from - at;
  Wedge wedge{back - right_of(back), back + right_of(back)};
  const float tiny = view.graph().tolerance() * view.graph().tolerance();
  const RayEnd end = cast_ray(view.graph(), view.access(), poly, from, at, [&](const FlatPortal& portal) {
    const Vec2 left = portal.right - at;  // Looking back swaps the sides.
    const Vec2 right = portal.left - at;
    if (cross(wedge.left, left) > 0 && dot(left, left) > tiny) wedge.left = left;
    if (cross(wedge.right, right) < 0 && dot(right, right) > tiny) wedge.right = right;
    return view.has_even_costs() || view.cost(portal.to) <= most_cost;
  });
  return {at, wedge, end.reached};
}

SteerTarget target_past(Core& core, const Routes& routes, Slot slot, const Corner& corner,
                        const PolyList& chain) {
  const FilteredView& view = routes.view(slot);
  const Route& route = routes[slot];
  const Vec2 from = flat(core.agents.position(slot));
  const Vec2 heading = normalized(corner.at - from);
  const bool on_left = corner.side == TurnSide::left;
  const Vec2 outward = right_of(heading) * (on_left ? 1 : -1);

  const CornerClearance& range = on_left ? kLeftClearance : kRightClearance;
  const float trait = core.lifelong_random(slot, Stream::navigation).uniform();
  const float rank = on_left ? 1 - trait : trait;
  const float radii = range.least_radii + (range.most_radii - range.least_radii) * rank;
  const float share = range.least_share + (range.most_share - range.least_share) * rank;
  const float to_end = distance_squared(flat(route.end.at), corner.at);
  // An end that is near, but many polygons on, is behind a wall or on another storey.
  const bool end_is_near = route.corridor.length <= corner.portal + kFirstWindow;
  const float nearer_end = std::min(distance_squared(from, corner.at), end_is_near ? to_end : kUnlimited);
  const float clearance =
      std::min({radii * core.agents.radius[slot], std::sqrt(nearer_end) / 2,
                share * gap_at(core.isa, view.graph(), chain[corner.portal], corner.at, outward, 0.32F)});

  // It goes on to where the next stretch clears the corner as well: by the tangent of half the turn.
  const Vec2 onward = normalized(corner.beyond - corner.at);
  const float overrun =
      std::min(std::abs(cross(heading, onward)) / std::max(1 + dot(heading, onward), 1e-3F), 1.0F);
  const Vec2 offset = (outward + heading * overrun) * clearance;
  // The room that it leaves must not come from dearer ground than the route takes.
  float most_cost = 0;
  for (std::uint32_t index = 0; !view.has_even_costs() && index <= corner.portal + 1; ++index)
    most_cost = std::max(most_cost, view.cost(chain[index]));
  for (const float part : {1.0F, 0.3F}) {
    const SteerTarget target = target_at(view, route.poly, from, corner.at + offset * part, most_cost);
    if (target.clear) return target;
  }
  return target_at(view, route.poly, from, corner.at);
}

/// The crowd keeps an agent able to stop within what lies beyond its corner. Calling that short at a sharp
/// turn slows those who are too fast to make it, and nobody at walking pace.
float run_on(const Corner& corner, Vec2 from) {
  if (corner.side == TurnSide::none) return kMaxCoordinate;
  const float cosine = dot(normalized(corner.at - from), normalized(corner.beyond - corner.at));
  return kRunOnAtRightAngle / std::max(1 - cosine, 1e-4F);
}

/// Straightens the corridor as far as its first real corner, and fills `chain` with at least that much.
Corner next_corner(Routes& routes, Slot slot, Vec2 from, PolyList& chain, bool& whole, std::uint32_t worker) {
  const FilteredView& view = routes.view(slot);
  Corner corner{};
  Funnel funnel(0, from);
  for (const std::uint32_t window : kWindows) {
    const std::size_t seen = chain.size();
    chain.resize(0);
    whole = routes.read_chain(slot, window, chain);
    const std::uint32_t read = chain.size() - 1;
    for (std::size_t index = seen; seen > 0 && index < read; ++index)
      view.graph().prefetch_ring(chain[index]);
    std::uint32_t changes = 0;
    for (;; ++changes) {
      corner = funnel.find(view.graph(), chain.all(), flat(routes[slot].end.at));
      if (corner.side == TurnSide::none || (corner.saw_end && !whole) || changes == kMostChanges) break;
      if (!reroute_round_corner(view, chain, 0, corner)) break;
      funnel = Funnel(0, from);
    }
    if (changes > 0) funnel = Funnel(0, from);  // The corridor may not take the changed chain as it is.
    const bool holds = changes == 0 || routes.replace_front(slot, read, chain.all(), worker);
    if (whole || (holds && !corner.saw_end)) break;
  }
  return corner;
}

/// Whether the way to `target` comes within the stopping distance, at a point from which the rest of the
/// route is direct. So an agent stops round a corner from its goal, but not behind a wall or under a floor.
bool stops_on_the_way(const Routes& routes, Slot slot, Vec2 from, Vec2 target, float within,
                      PolyList& chain) {
  const Route& route = routes[slot];
  const Vec2 goal = flat(route.goal);
  if (distance_squared(closest_on_segment(from, target, goal), goal) > within * within) return false;
  chain.resize(0);
  if (!routes.read_chain(slot, route.corridor.length, chain)) return false;

  const Vec2 heading = normalized(target - from);
  const float aside = cross(heading, goal - from);
  const float half_chord = std::sqrt(std::max(within * within - aside * aside, 0.0F));
  const float to_entry = std::max(dot(heading, goal - from) - half_chord, 0.0F);
  float rest = length(goal - flat(route.end.at)) - to_entry;
  Vec2 at = from;
  for_each_corner(routes.graph(slot), chain.all(), from, flat(route.end.at),
                  [&](const Corner& corner, std::uint32_t /*first*/) {
                    rest += length(corner.at - std::exchange(at, corner.at));
                    return true;
                  });
  return rest <= kMostDirectDetour * std::min(within, length(goal - from));
}

}  // namespace

void update_steer_target(Core& core, Routes& routes, Slot slot, std::uint32_t worker, SteerCause cause) {
  const AgentTable& agents = core.agents;
  Route& route = routes[slot];
  if (route.ending == CorridorEnd::none) {
    routes.clear_steer_target(slot);
    return;
  }
  if (agents.guidance[slot] == Guidance::wait) return routes.keep_steer_target(slot);
  if (!cause.has_expired && lane_can_wait(core, routes, slot)) return;
  const FilteredView& view = routes.view(slot);
  const Vec2 from = flat(agents.position(slot));
  PolyId room[96];
  PolyList chain(room);
  bool whole = false;
  const Corner corner = next_corner(routes, slot, from, chain, whole, worker);
  const Vec2 onward = corner.side != TurnSide::none ? normalized(corner.beyond - corner.at) : Vec2{};
  if (!cause.has_expired && corner.side != TurnSide::none &&
      (agents.lane[slot] == Lane::round_corner
           ? corner.at == Vec2{agents.pivot_x[slot], agents.pivot_z[slot]}
           : onward == Vec2{agents.onward_x[slot], agents.onward_z[slot]})) {
    return update_lane(core, routes, slot, corner, chain, true);  // Its steer target still holds.
  }
  const bool saw_end = route.end_in_sight;
  route.end_in_sight = whole && corner.side == TurnSide::none && corner.at == flat(route.end.at);

  SteerTarget target{corner.at, {}, true};
  if (corner.side != TurnSide::none) {
    target = target_past(core, routes, slot, corner, chain);
  } else if (!whole) {  // It heads for the end, but only as far as it has looked.
    const FlatPortal last = view.graph().flat_portal(chain[chain.size() - 2], chain.back());
    const float known = length(closest_on_segment(last.right, last.left, from) - from);
    target = target_at(view, route.poly, from, from + normalized(corner.at - from) * known);
  } else if (chain.size() > 1) {
    target = target_at(view, route.poly, from, corner.at);
  }

  const bool at_goal = route.end_in_sight && route.ending == CorridorEnd::goal;
  // A pursuer's end moves several times a second, and its lane can wait for a review.
  const bool pursues = !cause.is_review && saw_end && route.end_in_sight && target.at != agents.corner(slot);
  GuidanceColumns& out = routes.writes.guidance;
  out.guidance[slot] = Guidance::corner;
  out.corner_x[slot] = target.at.x;
  out.corner_z[slot] = target.at.z;
  float beyond = std::min(length(flat(route.end.at) - target.at), run_on(corner, from));
  if (const float within = agents.arrive_within[slot];
      within > kArrivalOvershoot && !at_goal && route.ending == CorridorEnd::goal) {
    beyond = std::clamp(length(flat(route.goal) - target.at) - within, 0.0F, beyond);
    if (stops_on_the_way(routes, slot, from, target.at, within, chain)) out.guidance[slot] = Guidance::direct;
  }
  out.beyond_corner[slot] = at_goal ? 0 : beyond + kBeyondPause;
  out.onward_x[slot] = onward.x;
  out.onward_z[slot] = onward.z;
  const SteeringCache& steering_cache = routes.steering_cache;
  steering_cache.left_x[slot] = target.wedge.left.x;
  steering_cache.left_z[slot] = target.wedge.left.z;
  steering_cache.right_x[slot] = target.wedge.right.x;
  steering_cache.right_z[slot] = target.wedge.right.z;
  steering_cache.target_radius_squared[slot] =
      route.end_in_sight ? 0 : std::min(kTurnIn * kTurnIn, distance_squared(from, target.at) / 4 + 1e-6F);
  // The first test only spares a cache miss.
  if (!core.tiers.in_use() || !core.tiers.is_distant(slot)) {
    if (!pursues) update_lane(core, routes, slot, corner, chain, cause.is_review);
    look_for_passage(agents, routes, slot, chain);
  }

  LinkStage& stage = routes.link_stages[slot];
  if (route.ending == CorridorEnd::link && stage <= LinkStage::approaching) {
    stage = route.end_in_sight ? LinkStage::approaching : LinkStage::none;
  }
}

}  // namespace throng
