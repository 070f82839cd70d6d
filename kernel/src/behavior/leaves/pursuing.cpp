// Leaves that move or turn by what an agent knows. They never use a position that it has not sensed.

#include <optional>

#include "behavior/leaves/leaves.hpp"

namespace throng::leaves {
namespace {

/// The `place` port if the tree gives it, or else the subject's last known position.
std::optional<Vec3> locate(const LeafCall& call, const KnowledgeFilter& filter, std::size_t place,
                           std::size_t i) {
  if (call.has(place)) {
    const auto position = call.get<Vec3>(place, i);
    if (in_range(position)) return position;
    LeafAccess::core(call).count(Counter::node_errors, 1, call.worker());
  } else if (const Record* record = filter.find(i)) {
    return record->position;
  }
  return std::nullopt;
}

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
float gap_to(const AgentTable& agents, Slot slot, Vec3 point) {
  Vec3 offset = point - agents.position(slot);
  offset.y -= std::clamp(offset.y, 0.0F, agents.height[slot]);
  return length(offset);
}

bool is_time_to_retry(const LeafCall& call, Slot slot) {
  return (LeafAccess::core(call).clock().tick + slot) % kTicksPerRetry < LeafAccess::steps(call);
}

bool needs_order(const LeafCall& call, std::size_t i, const Record& quarry, float metres, float reach) {
  const Core& core = LeafAccess::core(call);
  const AgentTable& agents = core.agents;
  const Slot slot = call.slots()[i];
  const Vec3 moved = quarry.position - call.state<Vec3>(i);
  if (agents.order[slot] == Order::move) {
    const float ignored = quarry.stage == Record::Stage::sensed ? metres * kIgnoredMoveShare : 0;
    return dot(moved, moved) > ignored * ignored;
  }
  // What stopped it short, such as a crowd or a closed door, may have gone.
  const bool retries = is_time_to_retry(call, slot) || !call.owns_movement(i);
  return moved != Vec3{} || (retries && metres > reach);
}

/// Whether it has just stopped round a corner from where it lost its quarry, and so could never find it
/// again.
bool stopped_out_of_sight(const LeafCall& call, std::size_t i, const Record& quarry) {
  const Core& core = LeafAccess::core(call);
  const Slot slot = call.slots()[i];
  if (core.agents.status[slot] != AgentStatus::arrived || quarry.stage == Record::Stage::sensed ||
      core.agents.arrive_within[slot] <= core.agents.radius[slot] ||
      (core.agents.still_for[slot] > 0 && !is_time_to_retry(call, slot))) {
    return false;
  }
  const SightLine line{slot, quarry.position};
  std::uint8_t clear = 0;
  core.navigator->test_sight({&line, 1}, {&clear, 1}, call.worker());
  return clear == 0;
}

/// Its state is the goal of its last order.
void tick(LeafCall& call) {
  const AgentTable& agents = LeafAccess::core(call).agents;
  const KnowledgeFilter filter(call);
  for (std::size_t i = 0; i < call.size(); ++i) {
    const Slot slot = call.slots()[i];
    const Record* quarry = filter.find(i);
    if (quarry == nullptr || !can_walk(agents, slot)) {
      if (call.owns_movement(i)) call.stop(i);
      call.finish(i, false);
      continue;
    }
    const float metres = gap_to(agents, slot, quarry->position);
    if (call.has(target)) call.set(target, i, quarry->source);
    if (call.has(position)) call.set(position, i, quarry->position);
    if (call.has(distance)) call.set(distance, i, length(quarry->position - agents.position(slot)));
    const auto reach = call.get<float>(within, i);
    if (metres <= reach && quarry->stage == Record::Stage::sensed) {
      if (call.owns_movement(i)) call.stop(i);
      call.finish(i, true);
      continue;
    }
    float stopping_distance = reach * kStoppingShare;
    if (!call.starting(i) && !needs_order(call, i, *quarry, metres, reach)) {
      if (!stopped_out_of_sight(call, i, *quarry)) continue;
      stopping_distance = agents.radius[slot];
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
  Millis picked_at;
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
void pick_refuge(LeafCall& call, std::size_t i, Millis now) {
  const AgentTable& agents = LeafAccess::core(call).agents;
  const Slot slot = call.slots()[i];
  auto state = call.state<State>(i);
  const Vec3 position = agents.position(slot);
  const float leg = leg_length(call, i, length(state.threat - position));
  const WanderDef onward = {WanderMethod::random_path, leg, leg / 4, state.threat - position};
  const WanderDef sideways = {WanderMethod::random_path, leg, leg / 4};
  const WanderDef nearby = {WanderMethod::circle, leg};  // For a room too small for the others.
  const WanderDef tries[kTriesPerPick] = {onward, onward, sideways, nearby};
  PointBatch<kTriesPerPick> batch;
  for (const WanderDef& def : tries) batch.add(slot, def, LeafAccess::random(call, i).fork(batch.size()));

  std::optional<Vec3> best;
  float best_safety = 0;
  for (const PointRequest& request : batch.pick(call)) {
    const bool last_resort = request.def.method == WanderMethod::circle;
    const float own = request.found ? safety(request.point, position, state.threat) : 0;
    if (!request.found ||
        (best && (own <= best_safety || (last_resort && length(request.point - position) < 1)))) {
      continue;
    }
    best = request.point;
    best_safety = own;
  }
  if (!best || !call.move_to(i, *best, {call.get<float>(speed, i), agents.radius[slot]})) {
    call.stop(i);
    call.finish(i, false);
  }
  call.set_state(i, State{state.threat, state.threat, now, 1});
}

bool needs_refuge(const LeafCall& call, std::size_t i, const State& state, Millis now) {
  const AgentTable& agents = LeafAccess::core(call).agents;
  const Slot slot = call.slots()[i];
  if (state.has_goal == 0 || agents.order[slot] != Order::move) return true;
  if (since(state.picked_at, now) < kLeastCommitment) return false;
  const Vec3 position = agents.position(slot);
  const Vec2 way = flat(agents.goal(slot) - position);
  const bool cut_off =
      length(state.threat - state.threat_when_picked) > 1 && dot(way, flat(state.threat - position)) > 0;
  return cut_off || length(agents.goal(slot) - position) < 1 || agents.status[slot] == AgentStatus::blocked;
}

void run_straight(LeafCall& call, std::size_t i, Vec3 threat) {
  const AgentTable& agents = LeafAccess::core(call).agents;
  const Slot slot = call.slots()[i];
  const auto share = call.get<float>(speed, i);
  if (!(share > 0 && share <= 1)) return fail_on_bad_value(call, i);
  const Vec2 velocity =
      normalized(flat(agents.position(slot) - threat), agents.facing(slot)) * (agents.speed[slot] * share);
  call.steer(i, {velocity.x, 0, velocity.z});
}

void tick(LeafCall& call) {
  const Core& core = LeafAccess::core(call);
  const Millis now = Perception::of(core).now();
  const KnowledgeFilter filter(call);
  RequestQueue queue;
  for (std::size_t i = 0; i < call.size(); ++i) {
    const Slot slot = call.slots()[i];
    auto state = call.state<State>(i);
    const std::optional<Vec3> threat = locate(call, filter, from, i);
    state.threat = threat.value_or(state.threat);
    const bool able = (threat || !call.starting(i)) && in_range(state.threat) && can_walk(core.agents, slot);
    if (!able || length(state.threat - core.agents.position(slot)) >= call.get<float>(distance, i)) {
      if (call.owns_movement(i)) call.stop(i);
      call.finish(i, able);
      continue;
    }
    call.set_state(i, state);
    // In open space that is all it takes. On a mesh it is a start, until its turn to pick comes.
    if (state.has_goal == 0) run_straight(call, i, state.threat);
    if (core.navigator->has_mesh() && needs_refuge(call, i, state, now)) queue.add(i);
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
  const AgentTable& agents = LeafAccess::core(call).agents;
  const KnowledgeFilter filter(call);
  for (std::size_t i = 0; i < call.size(); ++i) {
    const Slot slot = call.slots()[i];
    std::optional<Vec3> offset;
    if (call.has(direction)) {
      offset = call.get<Vec3>(direction, i);
    } else if (const std::optional<Vec3> place = locate(call, filter, position, i)) {
      offset = *place - agents.position(slot);
    }
    const Vec2 wanted = normalized(flat(offset.value_or(Vec3{})), agents.facing(slot));
    const float degrees = std::min(call.get<float>(tolerance, i), 180.0F);
    // The slack lets a tolerance of zero be met in spite of rounding.
    const bool facing = dot(wanted, agents.facing(slot)) + 1e-5F >= direction_of(degrees * (kPi / 180)).x;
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
                                 .description = "Runs from something until it is far enough away."};

constinit const LeafDef kFace = {.name = "Face",
                                 .ports = face::kPorts,
                                 .tick = face::tick,
                                 .description = "Turns towards something, whichever way it walks."};

}  // namespace throng::leaves
