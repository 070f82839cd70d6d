// Leaves that walk to places.

#include <optional>

#include "behavior/leaves/leaves.hpp"

namespace throng::leaves {
namespace {

namespace move_to {

enum Port { goal, speed, within, accept_nearest };

constexpr PortDef kPorts[] = {
    {"goal", ValueType::vector, nullptr, "Where to go. The agent follows it if it changes."},
    kSpeedPort,
    {"within", ValueType::real, "-1", "Metres from the goal that will do; negative takes the body's."},
    {"accept_nearest", ValueType::boolean, "false",
     "Walk as near as possible to an unreachable goal, then fail."},
};

void tick(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    const LeafAgent self = call.self(i);
    const auto wanted = call.get<Vec3>(goal, i);
    if (!can_walk(self) || (!call.starting(i) && !call.owns_movement(i))) {
      call.finish(i, false);
    } else if (call.starting(i) || wanted != call.state<Vec3>(i)) {
      const MoveOptions options = {call.get<float>(speed, i), call.get<float>(within, i),
                                   call.get<bool>(accept_nearest, i)};
      // A goal that never holds still is reached too.
      const bool reached = !call.starting(i) && self.order() == OrderKind::none && got_there(self) &&
                           length(wanted - call.state<Vec3>(i)) <= self.radius();
      if (reached || !call.move_to(i, wanted, options)) {
        call.finish(i, reached);
      } else {
        call.set_state(i, wanted);
      }
    } else if (self.order() == OrderKind::none) {
      call.finish(i, got_there(self));
    }
  }
}

}  // namespace move_to

namespace patrol {

enum Port { points, speed, within, pause, laps, back_and_forth, waypoint };

constexpr PortDef kPorts[] = {
    {"points", ValueType::points, nullptr, "The route. The agent joins it at the nearest point."},
    kSpeedPort,
    {"within", ValueType::real, "0.3", "Metres from a point that will do."},
    {"pause", ValueType::real, "0", "Seconds to stand at each point."},
    {"laps", ValueType::integer, "0", "Succeed after this many rounds; 0 goes on for ever."},
    {"back_and_forth", ValueType::boolean, "false", "Turn round at the ends instead of closing the loop."},
    {"waypoint", ValueType::integer, nullptr, "The point that it heads for, from 0.", PortDirection::out},
};

struct State {
  std::uint32_t stop;  ///< Its place in a lap, which for back_and_forth has each inner point twice.
  std::uint32_t stops_made;
  std::uint32_t misses;  ///< Unreachable points in a row.
  std::uint32_t paused_ms;
};

std::uint32_t nearest_point(std::span<const Vec3> route, Vec3 position) {
  const auto distance = [&](Vec3 point) { return dot(point - position, point - position); };
  return static_cast<std::uint32_t>(
      std::min_element(route.begin(), route.end(),
                       [&](Vec3 a, Vec3 b) { return distance(a) < distance(b); }) -
      route.begin());
}

/// Its order has ended. Returns whether to set off for the next stop.
bool leave_stop(LeafCall& call, std::size_t i, State& state, std::uint32_t lap) {
  const bool reached = got_there(call.self(i));
  if (reached && static_cast<float>(state.paused_ms) / 1000 < call.get<float>(pause, i)) {
    state.paused_ms += std::max(in_milliseconds(call.dt()), 1U);
    return false;
  }
  const auto wanted_laps = call.get<std::int32_t>(laps, i);
  if (reached && lap == 1 && wanted_laps <= 0) return false;  // It has a post, not a route.
  state = {(state.stop + 1) % lap, state.stops_made + 1, reached ? 0 : state.misses + 1, 0};
  if (state.misses >= lap) {
    call.finish(i, false);
  } else if (wanted_laps > 0 && state.stops_made / lap >= static_cast<std::uint32_t>(wanted_laps)) {
    call.finish(i, true);
  } else {
    return true;
  }
  return false;
}

void tick(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    const LeafAgent self = call.self(i);
    if (!call.starting(i) && self.order() != OrderKind::none) continue;
    const std::span<const Vec3> route = call.points(points, i);
    if (route.empty()) {
      call.fail_on_bad_value(i);
      continue;
    }
    const auto count = static_cast<std::uint32_t>(route.size());
    const std::uint32_t lap = call.get<bool>(back_and_forth, i) && count > 1 ? 2 * count - 2 : count;
    auto state = call.state<State>(i);
    if (call.starting(i)) state.stop = nearest_point(route, self.position());
    state.stop %= lap;
    // After an order from elsewhere it heads for the same point again.
    if (!self.obeys_the_game() &&
        (call.starting(i) || !call.owns_movement(i) || leave_stop(call, i, state, lap))) {
      const std::uint32_t index = state.stop < count ? state.stop : lap - state.stop;
      call.set(waypoint, i, static_cast<std::int32_t>(index));
      const MoveOptions options = {call.get<float>(speed, i), call.get<float>(within, i)};
      if (!can_walk(self) || !call.move_to(i, route[index], options)) call.finish(i, false);
    }
    call.set_state(i, state);
  }
}

}  // namespace patrol

namespace wander {

enum Port { method, range, spread, away, speed, goal, centre };

constexpr PortDef kPorts[] = {
    {"method", ValueType::name, "circle", "circle, anywhere, random-path, within-cost or breadth-first."},
    {"range", ValueType::real, "10",
     "Metres; path cost for random-path and within-cost; polygons for breadth-first."},
    {"spread", ValueType::real, "0", "For random-path: how much further than `range` it may go."},
    {"away", ValueType::vector, "", "For random-path: a direction to head away from."},
    kSpeedPort,
    {"goal", ValueType::vector, nullptr, "The point that it picked.", PortDirection::out},
    {"centre", ValueType::vector, "", "What `range` is measured from; without it, the agent."},
};

constexpr std::size_t kPicksPerCall = 4;
constexpr float kNearEnough = 0.5F;  // Metres. Nothing is gained by creeping up to a random point.

std::optional<WanderMethod> method_named(Name name) {
  if (name == "circle") return WanderMethod::circle;
  if (name == "anywhere") return WanderMethod::anywhere;
  if (name == "random-path" || name == "random_path") return WanderMethod::random_path;
  if (name == "within-cost" || name == "within_cost") return WanderMethod::within_cost;
  if (name == "breadth-first" || name == "breadth_first") return WanderMethod::breadth_first;
  return std::nullopt;
}

void set_off(LeafCall& call, std::size_t i) {
  const std::optional<WanderMethod> how = method_named(call.get<Name>(method, i));
  if (!how) return call.fail_on_bad_value(i);
  const LeafAgent self = call.self(i);
  RandomPointQuery query = {
      static_cast<std::uint32_t>(i),
      call.has(centre) ? call.get<Vec3>(centre, i) : self.position(),
      {*how, call.get<float>(range, i), call.get<float>(spread, i), call.get<Vec3>(away, i)}};
  call.ask({&query, 1});
  const float near_enough = std::max(self.stopping_distance(), std::min(kNearEnough, query.def.range / 10));
  if (query.answer == Answer::yes && call.move_to(i, query.point, {call.get<float>(speed, i), near_enough})) {
    call.set_state<std::uint8_t>(i, 1);
    call.set(goal, i, query.point);
  } else {
    call.finish(i, false);
  }
}

/// Its state is whether it has set off.
void tick(LeafCall& call) {
  RequestQueue queue;
  for (std::size_t i = 0; i < call.size(); ++i) {
    const LeafAgent self = call.self(i);
    const bool set_off = call.state<std::uint8_t>(i) != 0;
    const bool has_order = self.order() != OrderKind::none;
    if (set_off && has_order && self.status() != AgentStatus::blocked) continue;
    if (self.obeys_the_game()) continue;
    if (!can_walk(self)) {
      call.finish(i, false);
    } else if (set_off && !has_order && call.owns_movement(i) && got_there(self)) {
      call.finish(i, true);
    } else if (!set_off || !has_order || call.owns_movement(i)) {
      queue.add(i);
    }
  }
  for (const std::size_t i : queue.admit(call, kPicksPerCall)) set_off(call, i);
}

}  // namespace wander

void stop(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) call.stop(i);
}

}  // namespace

constinit const LeafDef kMoveTo = {.name = "MoveTo",
                                   .ports = move_to::kPorts,
                                   .tick = move_to::tick,
                                   .state_size = sizeof(Vec3),
                                   .description = "Walks to a goal. Fails if no route leads there."};

constinit const LeafDef kPatrol = {
    .name = "Patrol",
    .ports = patrol::kPorts,
    .tick = patrol::tick,
    .state_size = sizeof(patrol::State),
    .description = "Walks from point to point, skipping those that it cannot reach."};

constinit const LeafDef kWander = {.name = "Wander",
                                   .ports = wander::kPorts,
                                   .tick = wander::tick,
                                   .state_size = 1,
                                   .description = "Walks to one random point that it can reach.",
                                   .search_budget = 0};

constinit const LeafDef kStop = {
    .name = "Stop", .kind = LeafKind::instant_action, .tick = stop, .description = "Stops walking."};

}  // namespace throng::leaves
