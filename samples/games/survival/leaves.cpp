// What an enemy can ask and do, besides the built-in leaves.
#include <algorithm>
#include <cmath>

#include "rules/combat.hpp"
#include "survival/blackboard.hpp"

namespace throng::samples::survival {
namespace {

// Seconds.
constexpr float kStrikeWindUp = 0.25F;
constexpr float kThrowWindUp = 0.35F;
constexpr float kThrowCooldown = 2.5F;
constexpr float kBlockLength = 0.5F;
constexpr float kStrafeLength = 0.8F;

constexpr float kRecoveryPerSecond = 0.1F;  // Of full health.
constexpr MoveOptions kToSpot = {.stopping_distance = 0.4F, .accept_nearest = true};

/// One agent of a call.
struct Enemy {
  LeafCall& call;
  std::size_t i;
  Blackboard& board;
  std::uint32_t slot;
  float now;

  Vec3 position() const {
    const AgentColumns columns = call.columns();
    return {columns.x[slot], columns.y[slot], columns.z[slot]};
  }
  Vec3 player() const { return board.last_seen[slot]; }
  bool knows_player() const { return board.contact[slot] != Contact::none; }
  bool sees_player() const { return board.contact[slot] == Contact::in_sight; }
  bool starting() const { return call.starting(i); }
  bool is_walking() const {
    const AgentStatus status = call.columns().status[slot];
    return call.owns_movement(i) && (status == AgentStatus::walking || status == AgentStatus::queueing ||
                                     status == AgentStatus::waiting_for_path);
  }
  /// For leaves whose state is the time at which they started.
  bool has_run_for(float seconds) const {
    if (starting()) call.set_state(i, now);
    return now - call.state<float>(i) >= seconds;
  }
  /// Takes back its orders too, which only a halt does by itself.
  Outcome end(Outcome outcome) const {
    if (call.owns_movement(i)) call.stop(i);
    return outcome;
  }
};

template <Outcome (*Tick)(const Enemy&)>
void for_each(LeafCall& call) {
  Blackboard& board = *static_cast<Blackboard*>(call.context());
  const auto now = static_cast<float>(call.time());
  for (std::size_t i = 0; i < call.size(); ++i)
    call.set_outcome(i, Tick({call, i, board, call.slots()[i], now}));
}

Outcome answer(bool yes) { return yes ? Outcome::success : Outcome::failure; }

Outcome health_below(const Enemy& me) {
  return answer(me.board.health[me.slot] < me.call.get<float>(0, me.i) * me.board.def.health);
}

Outcome player_aiming(const Enemy& me) {
  return answer(me.sees_player() && me.board.fires_at[me.board.player.index] != 0);
}

Outcome player_reloading(const Enemy& me) {
  return answer(me.knows_player() && me.now < me.board.reloaded_at[me.board.player.index]);
}

Outcome check_area(const Enemy& me) {
  if (me.knows_player()) return me.end(Outcome::success);
  if (me.starting() || !me.is_walking()) {
    const auto draw = [&](std::uint32_t which) { return me.call.random(me.i, which); };
    me.call.move_to(me.i, lookout(me.board.def, draw(0), draw(1), draw(2)), kToSpot);
  }
  return Outcome::running;
}

Outcome take_cover(const Enemy& me) {
  if (!me.starting()) return me.is_walking() ? Outcome::running : me.end(Outcome::success);
  if (!me.knows_player()) return Outcome::failure;
  const Vec3 position = me.position();
  const auto behind = [&](Vec3 cover) {
    return cover + direction_to(me.player(), cover) * me.board.def.cover_radius;
  };
  const Vec3 nearest = *std::ranges::min_element(
      me.board.def.cover, {}, [&](Vec3 cover) { return distance_between(behind(cover), position); });
  return me.call.move_to(me.i, behind(nearest), kToSpot) ? Outcome::running : Outcome::failure;
}

Outcome strafe(const Enemy& me) {
  if (!me.sees_player()) return me.end(Outcome::failure);
  if (me.has_run_for(kStrafeLength)) return me.end(Outcome::success);
  const float closing = std::clamp(me.call.get<float>(0, me.i), -1.0F, 1.0F);
  const Vec3 line = direction_to(me.position(), me.player());
  const Vec3 way = line * closing + Vec3{line.z, 0, -line.x} * std::sqrt(1 - closing * closing);
  constexpr float kFlatOut = 1000;  // The body's speed limits it.
  return me.call.steer(me.i, way * kFlatOut) ? Outcome::running : Outcome::failure;
}

Outcome wind_up(const Enemy& me, float range, float seconds, Name event) {
  const bool able = me.sees_player() && me.now >= me.board.ready_at[me.slot];
  if (me.starting() && (!able || distance_between(me.position(), me.player()) > range))
    return Outcome::failure;
  if (!me.has_run_for(seconds)) return Outcome::running;
  if (me.now < me.board.ready_at[me.slot])
    return Outcome::failure;  // One beside it in a Parallel came first.
  me.board.ready_at[me.slot] = me.now + me.board.def.rest;
  me.call.emit(me.i, event, me.board.player);
  return Outcome::success;
}

Outcome attack(const Enemy& me) { return wind_up(me, kStrikeRange, kStrikeWindUp, "strike"); }

Outcome throw_knife(const Enemy& me) {
  if (me.now < me.board.throw_ready_at[me.slot]) return Outcome::failure;
  const Outcome outcome = wind_up(me, kThrowRange, kThrowWindUp, "throw");
  if (outcome == Outcome::success) me.board.throw_ready_at[me.slot] = me.now + kThrowCooldown;
  return outcome;
}

Outcome block(const Enemy& me) {
  const bool done = me.has_run_for(kBlockLength);
  me.board.blocking[me.slot] = !done;
  return done ? Outcome::success : Outcome::running;
}

Outcome lower_guard(const Enemy& me) {
  me.board.blocking[me.slot] = false;
  return Outcome::failure;
}

Outcome recover(const Enemy& me) {
  float& health = me.board.health[me.slot];
  const float full = me.board.def.health;
  if (me.sees_player() || health >= full || health <= 0) return Outcome::failure;
  health = std::min(health + full * kRecoveryPerSecond * me.call.dt(), full);
  return health < full ? Outcome::running : Outcome::success;
}

constexpr PortDef kShare[] = {{"share", ValueType::real, "0.5", "Of full health."}};
constexpr PortDef kClosing[] = {
    {"closing", ValueType::real, "0", "1 is straight at the player, -1 straight away."}};

constexpr LeafDef condition(const char* name, void (*tick)(LeafCall&), const char* description,
                            std::span<const PortDef> ports = {}) {
  return {
      .name = name, .kind = LeafKind::condition, .ports = ports, .tick = tick, .description = description};
}

constexpr LeafDef action(const char* name, void (*tick)(LeafCall&), const char* description,
                         std::span<const PortDef> ports = {}, void (*halt)(LeafCall&) = nullptr) {
  return {name, LeafKind::action, ports, tick, halt, sizeof(float), description};
}

constexpr LeafDef kLeaves[] = {
    condition("HealthBelow", for_each<health_below>, "Whether it is hurt this badly.", kShare),
    condition("PlayerAiming", for_each<player_aiming>, "Whether it sees the player take aim."),
    condition("PlayerReloading", for_each<player_reloading>, "Whether it knows of the player, who reloads."),
    action("CheckArea", for_each<check_area>, "Walks from cover to cover until it knows of the player."),
    action("TakeCover", for_each<take_cover>, "Runs behind the nearest cover."),
    action("Strafe", for_each<strafe>, "Circles the player for a moment, which spoils the aim.", kClosing),
    action("Attack", for_each<attack>, "Strikes a player within reach, unless it is resting."),
    action("Throw", for_each<throw_knife>, "Throws a knife, unless it is resting or threw lately."),
    action("Block", for_each<block>, "Holds up a shield for a moment.", {}, for_each<lower_guard>),
    action("Recover", for_each<recover>, "Heals while the player is out of sight."),
};

}  // namespace

Status add_leaves(Simulation& simulation, Blackboard& board) {
  for (LeafDef leaf : kLeaves) {
    leaf.context = &board;
    THRONG_TRY(simulation.add_leaf(leaf));
  }
  return {};
}

}  // namespace throng::samples::survival
