#include "survival/survival.hpp"

#include <algorithm>
#include <array>

#include "rules/combat.hpp"
#include "scene/json.hpp"
#include "scene/random.hpp"
#include "survival/blackboard.hpp"

namespace throng::samples {
namespace survival {
namespace {

constexpr float kLunge = 0.7F;  // Metres that the player can back away from a strike and still be hit.
constexpr float kThrowDamageShare = 0.7F;
constexpr float kFarThrowHitChance = 0.4F;

template <typename T>
Status bind(Simulation& simulation, const char* entry, std::span<T>& column) {
  THRONG_TRY(simulation.declare(entry, type_of<T>()));
  column = simulation.world().minds().column<T>(entry);
  return {};
}

class Survival final : public Rules {
 public:
  explicit Survival(const SurvivalDef& def) : board_{def} {}

  Status set_up(Simulation& simulation) override {
    THRONG_TRY(bind(simulation, "health", board_.health));
    THRONG_TRY(bind(simulation, "contact", board_.contact));
    THRONG_TRY(bind(simulation, "last_seen", board_.last_seen));
    THRONG_TRY(bind(simulation, "ready_at", board_.ready_at));
    THRONG_TRY(bind(simulation, "dealt", board_.dealt));
    THRONG_TRY(bind(simulation, "throw_ready_at", board_.throw_ready_at));
    THRONG_TRY(bind(simulation, "blocking", board_.blocking));
    THRONG_TRY(bind(simulation, "aims_at", board_.target));
    THRONG_TRY(bind(simulation, "fires_at", board_.fires_at));
    THRONG_TRY(bind(simulation, "reloaded_at", board_.reloaded_at));
    THRONG_TRY(bind(simulation, "shots", board_.shots));
    return add_leaves(simulation, board_);
  }

  Status start(Simulation& simulation) override {
    const auto players = agents_with_profile(simulation, "player"),
               enemies = agents_with_profile(simulation, "enemy");
    THRONG_TRY(players);
    THRONG_TRY(enemies);
    if (players->size() != 1 || enemies->empty() || board_.def.cover.empty()) {
      return Status::error(StatusCode::invalid_argument, "there must be one player, an enemy and some cover");
    }
    board_.player = players->front();
    board_.enemies = *enemies;
    board_.health[board_.player.index] = board_.def.player_health;
    for (const AgentId enemy : board_.enemies) board_.health[enemy.index] = board_.def.health;
    return {};
  }

  Status before_step(Simulation& simulation) override {
    World& world = simulation.world();
    for (const AgentId enemy : board_.enemies) note_contact(world, enemy);
    if (!is_alive(world, board_.player)) return {};
    note_contact(world, board_.player);
    return play(simulation, board_);
  }

  Status after_step(Simulation& simulation) override {
    World& world = simulation.world();
    for (const Event& event : world.events()) {
      if (event.kind == EventKind::emitted && is_alive(world, board_.player)) land_blow(simulation, event);
    }
    for (const AgentId enemy : board_.enemies) THRONG_TRY(bury(world, enemy));
    return bury(world, board_.player);
  }

 private:
  bool is_alive(const World& world, AgentId agent) const {
    return board_.health[agent.index] > 0 && world.contains(agent);
  }

  /// Leaves cannot ask the senses, so the game copies what they need.
  void note_contact(const World& world, AgentId agent) {
    const std::uint32_t at = agent.index;
    board_.contact[at] = Contact::none;
    for (const KnownThing& thing : std::span(known_).first(world.senses().knowledge(agent, known_))) {
      if (thing.kind || !is_alive(world, thing.source)) continue;
      if ((agent == board_.player) == (thing.source == board_.player)) continue;
      board_.contact[at] = thing.lost ? Contact::remembered : Contact::in_sight;
      board_.last_seen[at] = thing.position;
      board_.target[at] = thing.source;
      return;
    }
  }

  void land_blow(const Simulation& simulation, const Event& event) {
    const World& world = simulation.world();
    if (!is_alive(world, event.agent)) return;
    const std::uint32_t enemy = event.agent.index;
    const float metres = distance_between(position_of(world, event.agent), position_of(world, board_.player));
    float damage = 0;
    if (event.name == Name("strike") && metres <= kStrikeRange + kLunge) damage = board_.def.damage;
    if (event.name == Name("throw") && board_.contact[enemy] == Contact::in_sight &&
        chance(simulation, 16 + enemy) < 1 - (1 - kFarThrowHitChance) * metres / kThrowRange) {
      damage = board_.def.damage * kThrowDamageShare;
    }
    damage = std::min(damage, board_.health[board_.player.index]);
    board_.health[board_.player.index] -= damage;
    board_.dealt[enemy] += damage;
  }

  Status bury(World& world, AgentId agent) const {
    if (board_.health[agent.index] > 0 || !world.contains(agent) || faction_of(world, agent) == kNeutral) {
      return {};
    }
    THRONG_TRY(world.minds().assign(agent, BehaviorId::none));
    return make_corpse(world, agent);
  }

  Blackboard board_;
  std::array<KnownThing, kMaxKnownThings> known_;
};

}  // namespace

Vec3 lookout(const SurvivalDef& def, float which, float x, float z) {
  const auto piece = static_cast<std::size_t>(static_cast<double>(which) * def.cover.size());
  return def.cover[piece] + direction_to({0.5F, 0, 0.5F}, {x, 0, z}) * def.cover_radius;
}

/// A multiply-xorshift hash of the three.
float chance(const Simulation& simulation, std::uint32_t draw) {
  std::uint64_t bits = 1;
  for (const std::uint64_t key :
       {simulation.scene().world.seed, simulation.world().tick(), std::uint64_t{draw}}) {
    bits = (bits + key) * kLcgMultiplier;
    bits = (bits ^ bits >> 32) * kLcgMultiplier;
  }
  return unit_float(bits);
}

Vec3 direction_to(Vec3 from, Vec3 to) {
  const Vec3 way{to.x - from.x, 0, to.z - from.z};
  const float metres = length_of(way);
  return metres > 1e-6F ? way * (1 / metres) : Vec3{};
}

}  // namespace survival

SurvivalDef read_survival(const JsonValue& settings) {
  SurvivalDef def;
  settings["cover"].required().read(def.cover);
  if (def.cover.empty()) settings["cover"].fail("needs at least one point");
  settings["cover_radius"].read(def.cover_radius, 0, 1000);
  settings["skill"].read(def.skill, 0, 1);
  settings["player_health"].read(def.player_health, 1, kLargestSetting);
  const JsonValue enemy = settings["enemy"];
  enemy["health"].read(def.health, 1, kLargestSetting);
  enemy["damage"].read(def.damage, 0, kLargestSetting);
  enemy["rest"].read(def.rest, 0, kLargestSetting);
  return def;
}

RulesMaker survival_rules(const SurvivalDef& def) {
  return [def] { return std::make_unique<survival::Survival>(def); };
}

}  // namespace throng::samples
