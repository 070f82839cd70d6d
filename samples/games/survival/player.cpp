// The scripted player: hunts, stands to aim, fires, backs away and reloads.
#include <cmath>

#include "rules/combat.hpp"
#include "survival/blackboard.hpp"

namespace throng::samples::survival {
namespace {

/// A figure at the least skill and at the most.
struct BySkill {
  float novice, expert;

  float at(float skill) const { return novice + (expert - novice) * skill; }
};

constexpr BySkill kAimSeconds{0.6F, 0.4F};
constexpr BySkill kRecoilSeconds{0.6F, 0.45F};
constexpr BySkill kReloadSeconds{2.4F, 1.8F};
constexpr BySkill kHitChance{0.6F, 0.95F};
constexpr BySkill kDamage{16, 28};
constexpr BySkill kRetreatSpeedShare{0.2F, 0.8F};

constexpr std::int32_t kMagazine = 4;
constexpr float kGunRange = 14;       // Metres.
constexpr float kComfortRange = 5;    // Metres within which it backs away.
constexpr float kFarHitShare = 0.5F;  // Of the hit chance, at kGunRange.
constexpr float kDodgeSpeed = 4;      // Metres a second across the line of fire that halve the hit chance.
constexpr float kBlockedDamageShare = 0.2F;

void fire(const Simulation& simulation, Blackboard& board, float now) {
  const World& world = simulation.world();
  const std::uint32_t me = board.player.index;
  const float skill = board.def.skill;
  board.fires_at[me] = 0;
  board.ready_at[me] = now + kRecoilSeconds.at(skill);
  if (++board.shots[me] % kMagazine == 0) {
    board.ready_at[me] = board.reloaded_at[me] = now + kReloadSeconds.at(skill);
  }
  if (board.contact[me] != Contact::in_sight) return;

  const std::uint32_t target = board.target[me].index;
  const AgentColumns columns = world.columns();
  const Vec3 from = position_of(world, board.player), to = position_of(world, board.target[me]);
  const Vec3 line = direction_to(from, to);
  const float across = std::abs(line.x * columns.velocity_z[target] - line.z * columns.velocity_x[target]);
  const float by_range = 1 - (1 - kFarHitShare) * distance_between(from, to) / kGunRange;
  if (chance(simulation, 0) >= kHitChance.at(skill) * by_range / (1 + across / kDodgeSpeed)) return;
  board.health[target] -= kDamage.at(skill) * (board.blocking[target] ? kBlockedDamageShare : 1);
}

Status hunt(Simulation& simulation, const Blackboard& board, const AgentState& self) {
  World& world = simulation.world();
  const std::uint32_t me = board.player.index;
  const bool has_lead =
      board.contact[me] != Contact::none && distance_between(self.position, board.last_seen[me]) > 1;
  const bool walks = self.status == AgentStatus::walking || self.status == AgentStatus::waiting_for_path;
  if (walks && (!has_lead || distance_between(self.goal, board.last_seen[me]) < 1)) return {};
  const Vec3 goal =
      has_lead ? board.last_seen[me]
               : lookout(board.def, chance(simulation, 1), chance(simulation, 2), chance(simulation, 3));
  THRONG_TRY(world.face(board.player, {}));
  return world.move_to(board.player, goal, {.stopping_distance = 0.5F, .accept_nearest = true});
}

}  // namespace

Status play(Simulation& simulation, Blackboard& board) {
  World& world = simulation.world();
  const std::uint32_t me = board.player.index;
  const auto now = static_cast<float>(world.time());
  if (board.fires_at[me] != 0 && now >= board.fires_at[me]) fire(simulation, board, now);

  const Result<AgentState> self = world.agent(board.player);
  THRONG_TRY(self);
  const float metres = distance_between(self->position, board.last_seen[me]);
  const bool engaged = board.contact[me] == Contact::in_sight && metres <= kGunRange;
  if (!engaged && board.fires_at[me] == 0) return hunt(simulation, board, *self);

  if (board.fires_at[me] == 0 && now >= board.ready_at[me]) {
    board.fires_at[me] = now + kAimSeconds.at(board.def.skill);
  }
  const Vec3 line = direction_to(self->position, board.last_seen[me]);
  THRONG_TRY(world.face(board.player, line));
  const bool retreats = board.fires_at[me] == 0 && metres < kComfortRange;
  if (!retreats) return self->status == AgentStatus::idle ? Status{} : world.stop(board.player);
  return world.steer(board.player, line * (-self->body.speed * kRetreatSpeedShare.at(board.def.skill)));
}

}  // namespace throng::samples::survival
