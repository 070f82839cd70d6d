#include "rules/sentries.hpp"

#include "rules/combat.hpp"
#include "scene/json.hpp"

namespace throng::samples {
namespace {

constexpr double kSecondsPerBlow = 0.5;

class Sentries final : public Rules {
 public:
  explicit Sentries(SentriesDef def) : def_(std::move(def)) {}

  Status set_up(Simulation& simulation) override {
    THRONG_TRY(declare_all(simulation, ValueType::real, {"health", "damage"}));
    return simulation.world().minds().set_points("route", def_.route);
  }

  Status start(Simulation& simulation) override {
    World& world = simulation.world();
    const auto sentries = agents_with_profile(simulation, "sentry"),
               players = agents_with_profile(simulation, "player");
    THRONG_TRY(sentries);
    THRONG_TRY(players);
    for (const AgentId sentry : *sentries) {
      health_of(world, sentry) = def_.sentry_health;
      sentry_factions_ |= 1U << faction_of(world, sentry);
    }
    players_ = *players;
    for (const AgentId player : players_) health_of(world, player) = def_.player_health;
    return {};
  }

  Status before_step(Simulation& simulation) override {
    World& world = simulation.world();
    for (const AgentId player : players_) {
      for (const PlayerAction& input : def_.player) {
        if (world.contains(player) && is_time(simulation, input.at)) THRONG_TRY(act(world, player, input));
      }
      if (world.contains(player) && every(simulation, kSecondsPerBlow)) THRONG_TRY(fight_back(world, player));
    }
    return {};
  }

  Status after_step(Simulation& simulation) override {
    World& world = simulation.world();
    for (const Event& death : emitted(world, "died")) THRONG_TRY(make_corpse(world, death.agent));
    for (const Event& blow : emitted(world, "attack")) {
      // A sentry swings at where it last saw the player, who may be gone by now.
      if (!world.contains(blow.agent) || !world.contains(blow.other) ||
          distance_between(position_of(world, blow.agent), position_of(world, blow.other)) > def_.reach) {
        continue;
      }
      health_of(world, blow.other) -= blow.value;
      if (health_of(world, blow.other) <= 0) THRONG_TRY(world.remove_agent(blow.other));
    }
    return {};
  }

 private:
  static Status act(World& world, AgentId player, const PlayerAction& input) {
    if (input.teleport_to) {
      THRONG_TRY(world.stop(player));
      THRONG_TRY(world.teleport(player, *input.teleport_to));
    }
    if (input.walk_to) THRONG_TRY(world.move_to(player, *input.walk_to));
    if (input.damage) THRONG_TRY(world.minds().set(player, "damage", *input.damage));
    return input.leave ? world.remove_agent(player) : Status{};
  }

  Status fight_back(World& world, AgentId player) const {
    const Result<AgentId> sentry = nearest_agent(world, {.position = position_of(world, player),
                                                         .radius = def_.reach,
                                                         .factions = sentry_factions_,
                                                         .except = player});
    THRONG_TRY(sentry);
    if (*sentry) health_of(world, *sentry) -= world.minds().column<float>("damage")[player.index];
    return {};
  }

  SentriesDef def_;
  std::vector<AgentId> players_;
  std::uint32_t sentry_factions_ = 0;
};

PlayerAction read_cue(const JsonValue& json) {
  PlayerAction input;
  json["at"].required().read(input.at, 0, kLargestSetting);
  if (const JsonValue goal = json["walk_to"]) goal.read(input.walk_to.emplace());
  if (const JsonValue place = json["teleport_to"]) place.read(input.teleport_to.emplace());
  if (const JsonValue damage = json["damage"]) damage.read(input.damage.emplace(), 0, kLargestSetting);
  json["leave"].read(input.leave);
  return input;
}

}  // namespace

SentriesDef read_sentries(const JsonValue& settings) {
  SentriesDef def;
  settings["route"].required().read(def.route);
  settings["sentry_health"].read(def.sentry_health, 0, kLargestSetting);
  settings["player_health"].read(def.player_health, 0, kLargestSetting);
  settings["reach"].read(def.reach, 0, kMaxCoordinate);
  for (const JsonValue& input : settings["player"].items()) def.player.push_back(read_cue(input));
  return def;
}

RulesMaker sentries_rules(const SentriesDef& def) {
  return [def] { return std::make_unique<Sentries>(def); };
}

}  // namespace throng::samples
