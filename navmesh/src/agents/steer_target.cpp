// Where an agent heads: past the next corner of its corridor, with room to spare.
#include <utility>

#include "agents/path_following.hpp"
#include "query/funnel.hpp"

namespace throng {
namespace {

/// How widely a corner is passed. Each agent has its own place in these ranges, which spreads a stream
/// over a door, and all keep to the right, so that opposing streams miss each other.
struct Berth {
  float least_radii, most_radii;
  float least_share, most_share;  ///< Of the gap between the corner and the wall across from it.
};
constexpr Berth kRightBerth{0.3F, 1.5F, 0.05F, 0.35F};
constexpr Berth kLeftBerth{1.5F, 3.5F, 0.25F, 0.6F};

/// Metres before its aim at which an agent looks to the next.
constexpr float kTurnIn = 0.3F;
/// Polygons read ahead. The first few nearly always hold the corner.
constexpr std::uint32_t kWindows[] = {10, 64};
constexpr std::uint32_t kMostChanges = 12;
/// Metres: enough to tell the crowd that this is not the goal, and little enough that it brakes.
constexpr float kBeyondPause = 0.01F;
constexpr float kRunOnAtRightAngle = 0.3F;

Vec2 right_of(Vec2 heading) { return {-heading.z, heading.x}; }

/// The places from which an aim can be walked to in a straight line.
struct Wedge {
  Vec2 left, right;
};

struct Aim {
  Vec2 at;
  Wedge wedge;
  bool clear;
};

/// It is not clear if the way there enters ground that costs over `most_cost`.
Aim aim_at(const Chart& chart, PolyId poly, Vec2 from, Vec2 at, float most_cost = kUnlimited) {
  const Vec2 back = from - at;
  Wedge wedge{back - right_of(back), back + right_of(back)};
  const float tiny = chart.ground().tolerance() * chart.ground().tolerance();
  const RayEnd end = cast_ray(chart.ground(), chart.access(), poly, from, at, [&](const Gate& gate) {
    const Vec2 left = gate.right - at;  // Looking back swaps the sides.
    const Vec2 right = gate.left - at;
    if (cross(wedge.left, left) > 0 && dot(left, left) > tiny) wedge.left = left;
    if (cross(wedge.right, right) < 0 && dot(right, right) > tiny) wedge.right = right;
    return chart.has_even_costs() || chart.cost(gate.to) <= most_cost;
  });
  return {at, wedge, end.reached};
}

/// Metres from a corner to the nearest wall on its open side.
float gap_at(const GroundMap& ground, PolyId poly, Vec2 corner, Vec2 outward) {
  float nearest = 1e6F;
  for (const Wall& wall : ground.walls_near(poly)) {
    const Vec2 offset = closest_on_segment(wall.from, wall.to, corner) - corner;
    const float distance = dot(offset, offset);
    const float across = dot(offset, outward);
    const bool opposite = (across > 4 * ground.tolerance()) & (across * across > 0.1F * distance);
    nearest = std::min(nearest, opposite ? distance : nearest);
  }
  return std::sqrt(nearest);
}

Aim aim_past(Core& core, const Routes& routes, Slot slot, const Corner& corner, const PolyList& chain) {
  const Chart& chart = routes.chart(slot);
  const Route& route = routes[slot];
  const Vec2 from = flat(core.agents.position(slot));
  const Vec2 heading = normalized(corner.at - from);
  const bool on_left = corner.side == Hand::left;
  const Vec2 outward = right_of(heading) * (on_left ? 1 : -1);

  const Berth& berth = on_left ? kLeftBerth : kRightBerth;
  const float trait = core.lifelong_random(slot, Stream::navigation).uniform();
  const float place = on_left ? 1 - trait : trait;
  const float radii = berth.least_radii + (berth.most_radii - berth.least_radii) * place;
  const float share = berth.least_share + (berth.most_share - berth.least_share) * place;
  const float to_end = distance_squared(flat(route.end.at), corner.at);
  // An end that is near, but many polygons on, is behind a wall or on another storey.
  const bool end_is_near = route.corridor.length <= corner.gate + kWindows[0];
  const float nearer_end = std::min(distance_squared(from, corner.at), end_is_near ? to_end : kUnlimited);
  const float clearance = std::min({radii * core.agents.radius[slot], std::sqrt(nearer_end) / 2,
                                    share * gap_at(chart.ground(), chain[corner.gate], corner.at, outward)});

  // It goes on to where the next stretch clears the corner as well: by the tangent of half the turn.
  const Vec2 onward = normalized(corner.beyond - corner.at);
  const float overrun =
      std::min(std::abs(cross(heading, onward)) / std::max(1 + dot(heading, onward), 1e-3F), 1.0F);
  const Vec2 offset = (outward + heading * overrun) * clearance;
  // The room that it leaves must not come from dearer ground than the route takes.
  float most_cost = 0;
  for (std::uint32_t index = 0; !chart.has_even_costs() && index <= corner.gate + 1; ++index)
    most_cost = std::max(most_cost, chart.cost(chain[index]));
  for (const float part : {1.0F, 0.3F}) {
    const Aim aim = aim_at(chart, route.poly, from, corner.at + offset * part, most_cost);
    if (aim.clear) return aim;
  }
  return aim_at(chart, route.poly, from, corner.at);
}

/// The crowd keeps an agent able to stop within what lies beyond its corner. Calling that short at a sharp
/// turn slows those who are too fast to make it, and no walker.
float run_on(const Corner& corner, Vec2 from) {
  if (corner.side == Hand::none) return kMaxCoordinate;
  const float cosine = dot(normalized(corner.at - from), normalized(corner.beyond - corner.at));
  return kRunOnAtRightAngle / std::max(1 - cosine, 1e-4F);
}

/// Straightens the corridor as far as its first real corner, and fills `chain` with at least that much.
Corner next_corner(Routes& routes, Slot slot, Vec2 from, PolyList& chain, bool& whole, std::uint32_t worker) {
  const Chart& chart = routes.chart(slot);
  Corner corner{};
  for (const std::uint32_t window : kWindows) {
    chain.resize(0);
    whole = routes.read_chain(slot, window, chain);
    const std::uint32_t read = chain.size() - 1;
    // A cell says where its gates are, so all the cells are asked for first.
    for (const PolyId poly : chain.all()) chart.ground().prefetch_cell(poly);
    for (const PolyId poly : chain.all()) chart.ground().prefetch_gates(poly);
    std::uint32_t changes = 0;
    for (;; ++changes) {
      corner = first_corner(chart.ground(), chain.all(), 0, from, flat(routes[slot].end.at));
      if (corner.side == Hand::none || (corner.saw_end && !whole) || changes == kMostChanges) break;
      if (!go_round(chart, chain, 0, corner)) break;
    }
    const bool holds = changes == 0 || routes.replace_front(slot, read, chain.all(), worker);
    if (whole || (holds && !corner.saw_end)) break;
  }
  return corner;
}

/// Whether the way to `aim` comes within the stopping distance, at a point from which the rest of the route
/// is direct. So an agent stops round a corner from its goal, but not behind a wall or under a floor.
bool stops_on_the_way(const Routes& routes, Slot slot, Vec2 from, Vec2 aim, float within, PolyList& chain) {
  const Route& route = routes[slot];
  const Vec2 goal = flat(route.goal);
  if (distance_squared(closest_on_segment(from, aim, goal), goal) > within * within) return false;
  chain.resize(0);
  if (!routes.read_chain(slot, route.corridor.length, chain)) return false;

  const Vec2 heading = normalized(aim - from);
  const float aside = cross(heading, goal - from);
  const float half_chord = std::sqrt(std::max(within * within - aside * aside, 0.0F));
  const float to_entry = std::max(dot(heading, goal - from) - half_chord, 0.0F);
  float rest = length(goal - flat(route.end.at)) - to_entry;
  Vec2 at = from;
  for_each_corner(routes.ground(slot), chain.all(), from, flat(route.end.at),
                  [&](const Corner& corner, std::uint32_t /*first*/) {
                    rest += length(corner.at - std::exchange(at, corner.at));
                    return true;
                  });
  return rest <= kMostDirectDetour * std::min(within, length(goal - from));
}

}  // namespace

void take_aim(Core& core, Routes& routes, Slot slot, std::uint32_t worker) {
  AgentTable& agents = core.agents;
  Route& route = routes[slot];
  if (route.ending == Ending::none) {
    routes.clear_aim(slot);
    return;
  }
  const Chart& chart = routes.chart(slot);
  const Vec2 from = flat(agents.position(slot));
  PolyId room[96];
  PolyList chain(room);
  bool whole = false;
  const Corner corner = next_corner(routes, slot, from, chain, whole, worker);
  route.end_in_sight = whole && corner.side == Hand::none && corner.at == flat(route.end.at);

  Aim aim{corner.at, {}, true};
  if (corner.side != Hand::none) {
    aim = aim_past(core, routes, slot, corner, chain);
  } else if (!whole) {  // It heads for the end, but only as far as it has looked.
    const Gate& last = *chart.ground().gate(chain[chain.size() - 2], chain.back());
    const float known = length(closest_on_segment(last.right, last.left, from) - from);
    aim = aim_at(chart, route.poly, from, from + normalized(corner.at - from) * known);
  } else if (chain.size() > 1) {
    aim = aim_at(chart, route.poly, from, corner.at);
  }

  const bool at_goal = route.end_in_sight && route.ending == Ending::goal;
  agents.guidance[slot] = Guidance::corner;
  agents.corner_x[slot] = aim.at.x;
  agents.corner_z[slot] = aim.at.z;
  float beyond = std::min(length(flat(route.end.at) - aim.at), run_on(corner, from));
  if (const float within = agents.arrive_within[slot];
      within > kArrivalOvershoot && !at_goal && route.ending == Ending::goal) {
    beyond = std::clamp(length(flat(route.goal) - aim.at) - within, 0.0F, beyond);
    if (stops_on_the_way(routes, slot, from, aim.at, within, chain)) agents.guidance[slot] = Guidance::direct;
  }
  agents.beyond_corner[slot] = at_goal ? 0 : beyond + kBeyondPause;
  const Vec2 onward = corner.side != Hand::none ? normalized(corner.beyond - corner.at) : Vec2{};
  agents.onward_x[slot] = onward.x;
  agents.onward_z[slot] = onward.z;
  const Cues& cues = routes.cues;
  cues.left_x[slot] = aim.wedge.left.x;
  cues.left_z[slot] = aim.wedge.left.z;
  cues.right_x[slot] = aim.wedge.right.x;
  cues.right_z[slot] = aim.wedge.right.z;
  cues.aim_radius_squared[slot] =
      route.end_in_sight ? 0 : std::min(kTurnIn * kTurnIn, distance_squared(from, aim.at) / 4 + 1e-6F);

  LinkStage& stage = routes.link_stages[slot];
  if (route.ending == Ending::link && stage <= LinkStage::approaching) {
    stage = route.end_in_sight ? LinkStage::approaching : LinkStage::none;
  }
}

}  // namespace throng
