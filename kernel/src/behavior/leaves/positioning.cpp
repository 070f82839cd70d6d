// Leaves that choose where to stand, by position queries.

#include "behavior/leaves/leaves.hpp"
#include "throng/position_query.hpp"

namespace throng::leaves {
namespace {

constexpr PortDef kEyeHeightPort = {"eye_height", ValueType::real, "1.6",
                                    "Metres from the other's feet to its eyes."};
constexpr PortDef kPositionPort = {"position", ValueType::vector, nullptr, "The point that it picked.",
                                   PortDirection::out};
constexpr PortDef kMaxPathCostPort = {"max_path_cost", ValueType::real, "",
                                      "The most that the way there may cost."};

float get_or(const LeafCall& call, std::size_t port, std::size_t i, float otherwise) {
  return call.has(port) ? call.get<float>(port, i) : otherwise;
}

/// A path cost that reaches the whole of the query's circle, with room for a detour.
float reach_of(const PositionQuery& query, LeafAgent self) {
  return 1.5F * (length(query.centre - self.position()) + query.radius);
}

namespace find {

enum Port {
  pattern,
  centre,
  radius,
  spacing,
  max_path_cost,
  path_cost_weight,
  distance_to,
  min_distance,
  max_distance,
  distance_weight,
  angle_at,
  angle_from,
  min_angle,
  max_angle,
  angle_weight,
  hidden_from,
  hidden_height,
  in_sight_of,
  sight_height,
  eye_height,
  random_weight,
  reserve,
  position,
  score
};

constexpr PortDef kPorts[] = {
    {"pattern", ValueType::name, "grid", "ring, grid or cover."},
    {"centre", ValueType::vector, "", "Of the pattern; without it, the agent."},
    {"radius", ValueType::real, "10", "Metres."},
    {"spacing", ValueType::real, "2", "Metres between points."},
    kMaxPathCostPort,
    {"path_cost_weight", ValueType::real, "-1", "Score for each unit of path cost."},
    {"distance_to", ValueType::vector, "", "What distance is measured to; without it, the centre."},
    {"min_distance", ValueType::real, "0", "Metres."},
    {"max_distance", ValueType::real, "", "Metres."},
    {"distance_weight", ValueType::real, "0", "Score for each metre."},
    {"angle_at", ValueType::vector, "", "Where the angle is measured; without it, the centre."},
    {"angle_from", ValueType::vector, "", "The place that lies at 0 degrees; without it, the agent."},
    {"min_angle", ValueType::real, "0", "Degrees to either side."},
    {"max_angle", ValueType::real, "", "Degrees to either side."},
    {"angle_weight", ValueType::real, "0", "Score for each degree."},
    {"hidden_from", ValueType::vector, "", "A place from which the point must not be seen."},
    {"hidden_height", ValueType::real, "1", "Metres above the point that must be hidden."},
    {"in_sight_of", ValueType::vector, "", "A place from which the point must be seen."},
    {"sight_height", ValueType::real, "1.6", "Metres above the point that must be in sight."},
    kEyeHeightPort,
    {"random_weight", ValueType::real, "0", "The most score that chance adds."},
    {"reserve", ValueType::real, "1",
     "Metres that other agents' queries keep from the point; 0 reserves nothing."},
    kPositionPort,
    {"score", ValueType::real, nullptr, "Its score.", PortDirection::out},
};

std::optional<PointPattern> pattern_named(Name name) {
  if (name == "ring") return PointPattern::ring;
  if (name == "grid") return PointPattern::grid;
  if (name == "cover") return PointPattern::cover;
  return std::nullopt;
}

PositionQuery read_query(const LeafCall& call, std::size_t i, PointPattern shape) {
  const auto number = [&](Port port) { return call.get<float>(port, i); };
  const auto place = [&](Port port, Vec3 otherwise) {
    return call.has(port) ? call.get<Vec3>(port, i) : otherwise;
  };
  const Vec3 here = call.self(i).position();
  PositionQuery query = {shape, place(centre, here), number(radius), number(spacing)};
  query.path_cost = {0, get_or(call, max_path_cost, i, reach_of(query, call.self(i))),
                     number(path_cost_weight)};
  query.distance = {number(min_distance), get_or(call, max_distance, i, kUnlimited), number(distance_weight)};
  query.distance_to = place(distance_to, query.centre);
  query.angle = {number(min_angle), get_or(call, max_angle, i, kUnlimited), number(angle_weight)};
  query.angle_at = place(angle_at, query.centre);
  query.angle_from = place(angle_from, here);
  query.hidden_from = {call.has(hidden_from), place(hidden_from, {}), number(eye_height),
                       number(hidden_height)};
  query.in_sight_of = {call.has(in_sight_of), place(in_sight_of, {}), number(eye_height),
                       number(sight_height)};
  query.random_weight = number(random_weight);
  query.reserve = number(reserve);
  return query;
}

void tick(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    if (!call.starting(i)) {
      const FoundPosition found = call.take_answer(i);
      if (found.answer != Answer::later) call.finish(i, found.answer == Answer::yes);
      if (found.answer != Answer::yes) continue;
      call.set(position, i, found.position);
      call.set(score, i, found.score);
    } else if (const std::optional<PointPattern> shape = pattern_named(call.get<Name>(pattern, i))) {
      if (!call.start_query(i, read_query(call, i, *shape))) call.finish(i, false);
    } else {
      call.fail_on_bad_value(i);
    }
  }
}

}  // namespace find

// The leaves that walk to the point all start with these ports.
enum ErrandPort { place = 3, speed, position, max_path_cost, own_ports };

/// Asking for a point near something, and walking there.
struct Errand {
  enum class Stage : std::uint32_t { asking, walking, there };

  Vec3 subject;  ///< Where the thing was when the agent asked. It stays when the agent forgets the thing.
  Stage stage;
};

void ask(LeafCall& call, std::size_t i, Errand& errand, const PositionQuery& query) {
  errand.stage = Errand::Stage::asking;
  if (!can_walk(call.self(i)) || !call.start_query(i, query)) stop_and_finish(call, i, false);
}

/// Sets off once it has its answer, and gives success on getting there. It goes back if others push it off.
Outcome carry_on(LeafCall& call, std::size_t i, Errand& errand) {
  if (errand.stage == Errand::Stage::asking) {
    const FoundPosition found = call.take_answer(i);
    if (found.answer == Answer::later) return Outcome::running;
    if (found.answer == Answer::no || !can_walk(call.self(i)) ||
        !call.move_to(i, found.position, {.speed_share = call.get<float>(speed, i), .hold = true}))
      return Outcome::failure;
    call.set(position, i, found.position);
    errand.stage = Errand::Stage::walking;
    return Outcome::running;
  }
  if (!call.owns_movement(i)) return Outcome::failure;
  if (call.self(i).order() != OrderKind::none) return Outcome::running;
  return got_there(call.self(i)) ? Outcome::success : Outcome::failure;
}

/// Walks to the point that Query gives for a thing, and asks again when the thing has moved.
template <PositionQuery Query(const LeafCall&, std::size_t, Vec3)>
void keep_up(LeafCall& call) {
  constexpr float kIgnoredMove = 3;  // Metres.
  const Subjects subjects = Subjects::unless(call, place);
  for (std::size_t i = 0; i < call.size(); ++i) {
    auto errand = call.state<Errand>(i);
    const std::optional<Vec3> subject = locate(call, subjects, place, i);
    // An answer that has come is used first, or one who chases a fast thing would never set off.
    const bool may_ask = errand.stage != Errand::Stage::asking;
    if (subject && (call.starting(i) || (may_ask && length(*subject - errand.subject) > kIgnoredMove))) {
      errand.subject = *subject;
      ask(call, i, errand, Query(call, i, *subject));
    } else if (const Outcome outcome = carry_on(call, i, errand); outcome != Outcome::running) {
      outcome == Outcome::success ? call.finish(i, true) : stop_and_finish(call, i, false);
    }
    call.set_state(i, errand);
  }
}

namespace cover {

enum Port { radius = own_ports, min_distance, height, peek_height, eye_height };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"from", ValueType::vector, "", "A place to hide from, instead of something that it knows."},
    kSpeedPort,
    kPositionPort,
    kMaxPathCostPort,
    {"radius", ValueType::real, "12", "Metres round the agent in which it looks."},
    {"min_distance", ValueType::real, "3", "The least metres from the threat."},
    {"height", ValueType::real, "1", "Metres above the ground that must be hidden."},
    {"peek_height", ValueType::real, "", "Metres above the ground from which it must see the threat."},
    kEyeHeightPort,
};

PositionQuery query_for(const LeafCall& call, std::size_t i, Vec3 threat) {
  const LeafAgent self = call.self(i);
  const float room = std::clamp(3 * self.radius(), 0.1F, 10.0F);
  // Points are a little further apart than they are reserved, so that one agent does not take two.
  PositionQuery query = {PointPattern::cover, self.position(), call.get<float>(radius, i), 1.25F * room};
  query.path_cost.max = get_or(call, max_path_cost, i, reach_of(query, self));
  query.distance = {.min = call.get<float>(min_distance, i)};
  query.distance_to = threat;
  query.hidden_from = {true, threat, call.get<float>(eye_height, i), call.get<float>(height, i)};
  query.in_sight_of = {call.has(peek_height), threat, call.get<float>(eye_height, i),
                       call.get<float>(peek_height, i)};
  query.reserve = room;
  return query;
}

}  // namespace cover

namespace flank {

enum Port { distance = own_ports, min_angle, max_angle, eye_height };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"around", ValueType::vector, "", "A place to flank, instead of something that it knows."},
    kSpeedPort,
    kPositionPort,
    kMaxPathCostPort,
    {"distance", ValueType::real, "8", "Metres from the thing."},
    {"min_angle", ValueType::real, "60", "The least degrees round the thing, from where the agent stands."},
    {"max_angle", ValueType::real, "180", "The most."},
    kEyeHeightPort,
};

PositionQuery query_for(const LeafCall& call, std::size_t i, Vec3 thing) {
  constexpr float kRoom = 2;  // Metres between those who flank.
  const LeafAgent self = call.self(i);
  PositionQuery query = {PointPattern::ring, thing, call.get<float>(distance, i), kRoom / 2};
  query.path_cost.max = get_or(call, max_path_cost, i, reach_of(query, self));
  query.angle = {call.get<float>(min_angle, i), call.get<float>(max_angle, i)};
  query.angle_at = thing;
  query.angle_from = self.position();
  query.in_sight_of = {true, thing, call.get<float>(eye_height, i), self.height() * kEyeShare};
  query.reserve = kRoom;
  return query;
}

}  // namespace flank

namespace search {

enum Port { radius = own_ports, places, pause };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"around", ValueType::vector, "", "A place to search round, instead of something that it knows."},
    kSpeedPort,
    kPositionPort,
    kMaxPathCostPort,
    {"radius", ValueType::real, "10", "Metres round that place."},
    {"places", ValueType::integer, "3", "How many it looks in; 0 goes on for ever."},
    {"pause", ValueType::real, "2", "Seconds that it takes to look all round in each."},
};

struct State {
  Errand errand;
  std::int32_t places_seen;
  std::uint32_t wants_hidden;  ///< Whether its query is only for places that it cannot see into.
  float looked_for;            ///< Seconds.
};

void ask_for_place(LeafCall& call, std::size_t i, State& state, bool hidden) {
  const LeafAgent self = call.self(i);
  const auto metres = call.get<float>(radius, i);
  PositionQuery query = {PointPattern::grid, state.errand.subject, metres, std::max(metres / 6, 0.1F)};
  // Chance outweighs the walk, or it would go back and forth between two places.
  query.path_cost = {metres / 3, get_or(call, max_path_cost, i, reach_of(query, self)), -0.5F};
  query.random_weight = metres;
  query.hidden_from = {hidden, self.position(), self.height() * kEyeShare, self.height() / 2};
  query.reserve = std::min(metres / 3, 10.0F);
  state.wants_hidden = hidden ? 1 : 0;
  ask(call, i, state.errand, query);
}

void look_round(LeafCall& call, std::size_t i, State& state) {
  const auto seconds = call.get<float>(pause, i);
  state.looked_for += call.dt();
  if (state.looked_for < seconds) {
    // An order to face more than half a turn away would turn it back.
    const Vec2 turn = direction_of(std::min(2 * kPi * call.dt() / seconds, kPi / 2));
    const Vec2 facing = flat(call.self(i).facing());
    const Vec2 wanted = facing * turn.x + right_of(facing) * turn.z;
    call.face(i, {wanted.x, 0, wanted.z});
    return;
  }
  call.face(i, {});
  state.looked_for = 0;
  const auto wanted_places = call.get<std::int32_t>(places, i);
  if (wanted_places > 0 && state.places_seen >= wanted_places - 1) return call.finish(i, true);
  if (wanted_places > 0) ++state.places_seen;
  ask_for_place(call, i, state, true);
}

void tick(LeafCall& call) {
  const Subjects subjects = Subjects::unless(call, place);
  for (std::size_t i = 0; i < call.size(); ++i) {
    auto state = call.state<State>(i);
    Errand& errand = state.errand;
    const std::optional<Vec3> subject = locate(call, subjects, place, i);
    errand.subject = subject.value_or(errand.subject);
    if (call.starting(i)) {
      subject ? ask_for_place(call, i, state, true) : call.finish(i, false);
    } else if (errand.stage == Errand::Stage::there) {
      look_round(call, i, state);
    } else if (const Outcome outcome = carry_on(call, i, errand); outcome == Outcome::success) {
      errand.stage = Errand::Stage::there;
    } else if (outcome == Outcome::failure) {
      const bool may_try_open_ground = errand.stage == Errand::Stage::asking && state.wants_hidden != 0;
      may_try_open_ground ? ask_for_place(call, i, state, false) : stop_and_finish(call, i, false);
    }
    call.set_state(i, state);
  }
}

}  // namespace search
}  // namespace

constinit const LeafDef kFindPosition = {
    .name = "FindPosition",
    .ports = find::kPorts,
    .tick = find::tick,
    .description = "Spreads points over the ground, tests and scores them, and reserves the best.",
    .finds_positions = true};

constinit const LeafDef kTakeCover = {
    .name = "TakeCover",
    .ports = cover::kPorts,
    .tick = keep_up<cover::query_for>,
    .state_size = sizeof(Errand),
    .description = "Walks to the nearest free place by a wall that hides it from something.",
    .finds_positions = true};

constinit const LeafDef kFlank = {
    .name = "Flank",
    .ports = flank::kPorts,
    .tick = keep_up<flank::query_for>,
    .state_size = sizeof(Errand),
    .description = "Walks to a free place to one side of something, and in sight of it.",
    .finds_positions = true};

constinit const LeafDef kSearch = {
    .name = "Search",
    .ports = search::kPorts,
    .tick = search::tick,
    .state_size = sizeof(search::State),
    .description = "Looks in the hiding places round where something was last known to be.",
    .finds_positions = true};

}  // namespace throng::leaves
