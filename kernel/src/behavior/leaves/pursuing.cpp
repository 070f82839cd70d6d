// Leaves that move or turn by what an agent knows. They never use a position that it has not sensed.

#include <optional>

#include "behavior/leaves/leaves.hpp"

namespace throng::leaves {
namespace {

namespace chase {

enum Port { within = 3, speed, target, position, distance };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"within", ValueType::real, "1", "Metres from it, centre to centre, at which it is caught."},
    kSpeedPort,
    {"target", ValueType::agent, nullptr, "Whom it chases.", PortDirection::out},
    {"position", ValueType::vector, nullptr, "Its last known position.", PortDirection::out},
    {"distance", ValueType::real, nullptr, "Metres to that position.", PortDirection::out},
};

// The order aims a little nearer than `within`, so that the agent does not stop just short of it.
constexpr float kStoppingShare = 0.8F;
// Each order costs a look-up on the mesh. From afar a small move hardly changes the way.
constexpr float kIgnoredMoveShare = 0.15F;
constexpr std::uint32_t kTicksPerRetry = 32;

/// From the agent's axis, so that a sound at the height of its head can be reached too.
float gap_to(LeafAgent self, Vec3 point) {
  const Vec3 offset = point - self.position();
  // With no branch, since on a slope it is as often above as below.
  const float half = self.height() / 2, beyond = std::abs(offset.y - half) - half;
  return length(Vec3{offset.x, (beyond + std::abs(beyond)) / 2, offset.z});
}

/// Whether it walks or stands is anyone's guess, so this has no branch.
bool needs_order(const LeafCall& call, std::size_t i, const KnownPlace& quarry, float metres, float reach,
                 bool may_retry) {
  const Vec3 moved = quarry.position - call.state<Vec3>(i);
  const bool walks = call.self(i).order() == OrderKind::move;
  const float ignored = select_without_branch(walks & !quarry.lost, metres * kIgnoredMoveShare, 0.0F);
  // What stopped it short, such as a crowd or a closed door, may have gone.
  return (dot(moved, moved) > ignored * ignored) |
         ((!walks) & (metres > reach) & (may_retry | !call.owns_movement(i)));
}

/// Whether it has just stopped round a corner from where it lost its quarry, and so could never find it
/// again.
bool stopped_out_of_sight(const LeafCall& call, std::size_t i, const KnownPlace& quarry, bool may_retry) {
  const LeafAgent self = call.self(i);
  if (self.status() != AgentStatus::arrived || !quarry.lost || self.arrives_within() <= self.radius() ||
      (self.stands_still() && !may_retry)) {
    return false;
  }
  SightQuery line = {static_cast<std::uint32_t>(i), self.position(), quarry.position,
                     self.height() * kEyeShare, quarry.kind ? 0 : self.height() / 2};
  call.ask({&line, 1});
  return line.answer == Answer::no;
}

/// Most of those who need nothing in this tick. Its tests do not branch, since who passes is anyone's guess.
std::uint64_t undisturbed(const LeafCall& call, const Subjects& subjects, std::uint32_t now,
                          std::uint32_t steps) {
  static constexpr float kIgnored[] = {0, kIgnoredMoveShare * kIgnoredMoveShare};
  if (call.varies(within)) return 0;
  const auto reach = call.get<float>(within, 0);
  std::uint64_t those = 0;
  for (std::size_t i = call.size(); i-- > 0;) {
    const LeafAgent self = call.self(i);
    const KnownPlace* quarry = subjects[i];
    those *= 2;
    if (quarry == nullptr) continue;
    const Vec2 offset = flat(quarry->position - self.position());
    const Vec3 moved = quarry->position - call.state<Vec3>(i);
    const float squared = dot(offset, offset);
    const bool walks = self.order() == OrderKind::move;
    const bool waits = (self.status() == AgentStatus::crowded_out) & call.owns_movement(i) &
                       ((now + call.slots()[i]) % kTicksPerRetry >= steps);
    those += (walks | waits) & can_walk(self) & !call.starting(i) & (squared > reach * reach) &
             (dot(moved, moved) <= squared * kIgnored[walks & !quarry->lost]);
  }
  return those;
}

/// Its state is the goal of its last order.
void tick(LeafCall& call) {
  const Subjects subjects(call);
  const bool has_outputs = call.has(target) || call.has(position) || call.has(distance);
  const auto now = static_cast<std::uint32_t>(call.tick()), steps = call.steps();
  const std::uint64_t all = ~std::uint64_t{0} >> (64 - call.size());
  for (const std::size_t i : SetBits(has_outputs ? all : all & ~undisturbed(call, subjects, now, steps))) {
    const LeafAgent self = call.self(i);
    const KnownPlace* quarry = subjects[i];
    if (quarry == nullptr || !can_walk(self)) {
      stop_and_finish(call, i, false);
      continue;
    }
    const float metres = gap_to(self, quarry->position);
    if (has_outputs) {
      call.set(target, i, quarry->source);
      call.set(position, i, quarry->position);
      call.set(distance, i, length(quarry->position - self.position()));
    }
    const auto reach = call.get<float>(within, i);
    if (metres <= reach && !quarry->lost) {
      stop_and_finish(call, i, true);
      continue;
    }
    float stopping_distance = reach * kStoppingShare;
    const bool may_retry = (now + call.slots()[i]) % kTicksPerRetry < steps;
    if (!call.starting(i) && !needs_order(call, i, *quarry, metres, reach, may_retry)) {
      if (!stopped_out_of_sight(call, i, *quarry, may_retry)) continue;
      stopping_distance = self.radius();
    }
    call.set_state(i, quarry->position);
    if (!call.move_to(i, quarry->position, {call.get<float>(speed, i), stopping_distance, true}))
      call.finish(i, false);
  }
}

}  // namespace chase

namespace flee {

enum Port { from = 3, distance, speed };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"from", ValueType::vector, "", "A place to flee from, instead of something that it knows."},
    {"distance", ValueType::real, "20", "Metres from the threat at which it is safe."},
    kSpeedPort,
};

constexpr std::size_t kPicksPerCall = 2;
constexpr std::size_t kTriesPerPick = 4;
constexpr float kShortestLeg = 4;  // Metres.
constexpr float kLongestLeg = 12;
constexpr std::int32_t kLeastCommitment = 500;  // Milliseconds, so that it does not dither.

struct State {
  Vec3 threat;  ///< Kept for when it forgets what it flees from.
  Vec3 threat_when_picked;
  std::uint32_t picked_at;  ///< Milliseconds.
  std::uint32_t has_goal;
};

float leg_length(const LeafCall& call, std::size_t i, float to_threat) {
  return std::clamp(call.get<float>(distance, i) - to_threat + 1, kShortestLeg, kLongestLeg);
}

/// Higher for a point far from the threat whose way does not lead past it.
float safety(Vec3 point, Vec3 position, Vec3 threat) {
  const Vec2 way = flat(point - position);
  const Vec2 to_threat = flat(threat - position);
  const float along = std::clamp(dot(to_threat, way) / std::max(dot(way, way), 1e-6F), 0.0F, 1.0F);
  return length(point - threat) + 2 * length(to_threat - way * along);
}

/// Reachable points, and not a direction, are what take it along a wall and out of a corner.
void pick_refuge(LeafCall& call, std::size_t i, std::uint32_t now) {
  const LeafAgent self = call.self(i);
  auto state = call.state<State>(i);
  const Vec3 position = self.position();
  const float leg = leg_length(call, i, length(state.threat - position));
  const WanderDef onward = {WanderMethod::random_path, leg, leg / 4, state.threat - position};
  const WanderDef sideways = {WanderMethod::random_path, leg, leg / 4};
  const WanderDef nearby = {WanderMethod::circle, leg};  // For a room too small for the others.
  const WanderDef tries[kTriesPerPick] = {onward, onward, sideways, nearby};
  RandomPointQuery queries[kTriesPerPick];
  for (std::uint32_t index = 0; index < kTriesPerPick; ++index)
    queries[index] = {static_cast<std::uint32_t>(i), position, tries[index], index + 1};
  call.ask(queries);

  std::optional<Vec3> best;
  float best_safety = 0;
  for (const RandomPointQuery& query : queries) {
    if (query.answer != Answer::yes) continue;
    const bool last_resort = query.def.method == WanderMethod::circle;
    const float own = safety(query.point, position, state.threat);
    if (best && (own <= best_safety || (last_resort && length(query.point - position) < 1))) continue;
    best = query.point;
    best_safety = own;
  }
  if (!best || !call.move_to(i, *best, {call.get<float>(speed, i), self.radius()})) {
    call.stop(i);
    call.finish(i, false);
  }
  call.set_state(i, State{state.threat, state.threat, now, 1});
}

bool needs_refuge(const LeafCall& call, std::size_t i, const State& state, std::uint32_t now) {
  const LeafAgent self = call.self(i);
  if (state.has_goal == 0 || self.order() != OrderKind::move) return true;
  if (static_cast<std::int32_t>(now - state.picked_at) < kLeastCommitment) return false;
  const Vec3 position = self.position();
  const Vec2 way = flat(self.goal() - position);
  const bool cut_off =
      length(state.threat - state.threat_when_picked) > 1 && dot(way, flat(state.threat - position)) > 0;
  return cut_off || length(self.goal() - position) < 1 || self.status() == AgentStatus::blocked;
}

void run_straight(LeafCall& call, std::size_t i, Vec3 threat) {
  const LeafAgent self = call.self(i);
  const auto share = call.get<float>(speed, i);
  if (!(share > 0 && share <= 1)) return call.fail_on_bad_value(i);
  const Vec2 velocity =
      normalized(flat(self.position() - threat), flat(self.facing())) * (self.speed() * share);
  call.steer(i, {velocity.x, 0, velocity.z});
}

void tick(LeafCall& call) {
  const std::uint32_t now = in_milliseconds(call.time());
  const bool has_navmesh = call.has_navmesh();
  const Subjects subjects = Subjects::unless(call, from);
  RequestQueue queue;
  for (std::size_t i = 0; i < call.size(); ++i) {
    const LeafAgent self = call.self(i);
    auto state = call.state<State>(i);
    const std::optional<Vec3> threat = locate(call, subjects, from, i);
    state.threat = threat.value_or(state.threat);
    const bool able = (threat || !call.starting(i)) && in_range(state.threat) && can_walk(self);
    if (!able || length(state.threat - self.position()) >= call.get<float>(distance, i)) {
      stop_and_finish(call, i, able);
      continue;
    }
    call.set_state(i, state);
    // In open space that is all it takes. On a mesh it is a start, until its turn to pick comes.
    if (state.has_goal == 0) run_straight(call, i, state.threat);
    if (has_navmesh && needs_refuge(call, i, state, now)) queue.add(i);
  }
  for (const std::size_t i : queue.admit(call, kPicksPerCall)) pick_refuge(call, i, now);
}

}  // namespace flee

namespace face {

enum Port { position = 3, direction, tolerance, hold };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"position", ValueType::vector, "", "A place to face, instead of something that it knows."},
    {"direction", ValueType::vector, "", "A direction to face, instead of either."},
    {"tolerance", ValueType::real, "5", "Degrees to either side that will do."},
    {"hold", ValueType::boolean, "false", "Keep running, and keep facing it, until halted."},
};

void tick(LeafCall& call) {
  const Subjects subjects = Subjects::unless(call, call.has(direction) ? direction : position);
  for (std::size_t i = 0; i < call.size(); ++i) {
    const LeafAgent self = call.self(i);
    std::optional<Vec3> offset;
    if (call.has(direction)) {
      offset = call.get<Vec3>(direction, i);
    } else if (const std::optional<Vec3> place = locate(call, subjects, position, i)) {
      offset = *place - self.position();
    }
    const Vec2 wanted = normalized(flat(offset.value_or(Vec3{})), flat(self.facing()));
    const float degrees = std::min(call.get<float>(tolerance, i), 180.0F);
    // The slack lets a tolerance of zero be met in spite of rounding.
    const bool facing = dot(wanted, flat(self.facing())) + 1e-5F >= direction_of(degrees * (kPi / 180)).x;
    const bool done = offset && facing && !call.get<bool>(hold, i);
    if (offset && !done && call.face(i, {wanted.x, 0, wanted.z})) continue;
    if (!call.starting(i)) call.face(i, {});
    call.finish(i, done);
  }
}

}  // namespace face
}  // namespace

constinit const LeafDef kChase = {
    .name = "Chase",
    .ports = chase::kPorts,
    .tick = chase::tick,
    .state_size = sizeof(Vec3),
    .description = "Heads for the last known position of something. Fails once it is forgotten."};

constinit const LeafDef kFlee = {.name = "Flee",
                                 .ports = flee::kPorts,
                                 .tick = flee::tick,
                                 .state_size = sizeof(flee::State),
                                 .description = "Runs from something until it is far enough away.",
                                 .search_budget = 0};

constinit const LeafDef kFace = {.name = "Face",
                                 .ports = face::kPorts,
                                 .tick = face::tick,
                                 .description = "Turns towards something, whichever way it walks."};

}  // namespace throng::leaves
