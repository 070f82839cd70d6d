#include "rules/firefight.hpp"

#include <algorithm>

#include "rules/combat.hpp"
#include "scene/json.hpp"

namespace throng::samples {
namespace {

constexpr std::uint8_t kFriendly = 0;
constexpr std::uint32_t kSoldiers = 0b11;
// Metres within which each is heard.
constexpr float kImpactRange = 1.5F;
constexpr float kExplosionRange = 10;
constexpr float kShoutRange = 25;

class Firefight final : public Rules {
 public:
  explicit Firefight(const FirefightDef& def) : def_(def) {}

  void adjust(WorldDef& def) override {
    def.senses.max_stimuli = std::max(def.senses.max_stimuli, 32 + 4 * def.max_agents);
  }

  Status set_up(Simulation& simulation) override {
    THRONG_TRY(declare_all(simulation, ValueType::integer, {"side", "enemy", "rockets", "passengers"}));
    THRONG_TRY(simulation.declare("aim_point", ValueType::vector));
    return simulation.declare("health", ValueType::real);
  }

  Status start(Simulation& simulation) override {
    World& world = simulation.world();
    for (const AgentId soldier : members_of(world, kSoldiers)) {
      const Scene& scene = simulation.scene();
      const Profile& profile = scene.profiles[scene.groups[simulation.group_of(soldier).value_or(0)].profile];
      const auto rockets = static_cast<std::int32_t>(profile.name.ends_with("rocketeer") ? def_.rockets : 0);
      THRONG_TRY(world.minds().set(soldier, "rockets", rockets));
      THRONG_TRY(world.minds().set(soldier, "side", std::int32_t{profile.faction}));
      THRONG_TRY(world.minds().set(soldier, "enemy", std::int32_t{1 - profile.faction}));
      health_of(world, soldier) = def_.health;
    }
    const auto transports = agents_with_profile(simulation, "transport");
    THRONG_TRY(transports);
    if (transports->size() > 1)
      return Status::error(StatusCode::invalid_argument, "there can be one transport at most");
    if (transports->empty()) return {};
    transport_ = transports->front();
    base_ = position_of(world, transport_);
    return {};
  }

  Status before_step(Simulation& simulation) override {
    World& world = simulation.world();
    if (!world.contains(transport_)) return {};
    const auto airborne =
        static_cast<float>(std::clamp(seconds_from_ground(simulation) / def_.flight, 0.0, 1.0));
    THRONG_TRY(world.write_position(transport_, def_.landing + (base_ - def_.landing) * airborne));
    if (!is_time(simulation, def_.lands_at)) return {};
    return world.senses()
        .emit({.kind = "transport",
               .source = transport_,
               .faction = kFriendly,
               .position = def_.landing,
               .range = def_.call_range,
               .lifetime = static_cast<float>(def_.waits)})
        .status();
  }

  Status after_step(Simulation& simulation) override {
    World& world = simulation.world();
    THRONG_TRY(sound_warnings(world));
    for (const Event& event : emitted(world, "fire")) THRONG_TRY(fire_rifle(world, event));
    for (const Event& event : emitted(world, "launch")) THRONG_TRY(explode_rocket(world, event.agent));
    for (const Event& event : emitted(world, "died")) THRONG_TRY(make_corpse(world, event.agent));
    for (const Event& event : emitted(world, "board")) {
      if (!world.contains(transport_) || seconds_from_ground(simulation) > 0) continue;
      THRONG_TRY(world.remove_agent(event.agent));
      ++world.minds().column<std::int32_t>("passengers")[transport_.index];
    }
    return {};
  }

 private:
  /// Until the transport lands, or since it took off; 0 or less while it stands.
  double seconds_from_ground(const Simulation& simulation) const {
    const double now = static_cast<double>(simulation.tick()) / simulation.scene().rate;
    return std::max(def_.lands_at - now, now - def_.lands_at - def_.waits);
  }

  /// Two who see a rocket in the same step cannot have heard each other, so the game lets one speak.
  static Status sound_warnings(World& world) {
    std::vector<StimulusDef> shouts;
    for (const Event& event : emitted(world, "shout")) {
      const StimulusDef shout = {.kind = "warning",
                                 .source = event.agent,
                                 .faction = faction_of(world, event.agent),
                                 .position = position_of(world, event.agent),
                                 .range = kShoutRange};
      const bool cut_short = std::ranges::any_of(shouts, [&](const StimulusDef& other) {
        return other.faction == shout.faction &&
               distance_between(other.position, shout.position) < kShoutRange;
      });
      if (cut_short) continue;
      shouts.push_back(shout);
      THRONG_TRY(world.senses().emit(shout));
    }
    return {};
  }

  static Status wound(World& world, AgentId soldier, float damage) {
    health_of(world, soldier) -= damage;
    // A soldier with a full inbox has been hit several times in this step, and knows it.
    const Status posted = world.minds().post(soldier, "hit");
    return posted.code() == StatusCode::capacity ? Status{} : posted;
  }

  Status fire_rifle(World& world, const Event& event) const {
    if (!world.contains(event.other)) return {};
    const Result<Shot> shot = shoot(world, event.agent, event.other);
    THRONG_TRY(shot);
    if (shot->hits) return wound(world, event.other, def_.bullet_damage);
    return world.senses()
        .emit({.kind = "impact",
               .source = event.agent,
               .faction = kNeutral,
               .position = shot->lands,
               .range = kImpactRange})
        .status();
  }

  Status explode_rocket(World& world, AgentId shooter) const {
    const Vec3 centre = world.minds().column<Vec3>("aim_point")[shooter.index];
    const AgentQuery blast = {.position = centre, .radius = def_.blast_radius, .factions = kSoldiers};
    std::vector<AgentId> caught(world.agent_count());
    std::uint32_t count = 0;
    THRONG_TRY(world.senses().find_all({&blast, 1}, caught, {&count, 1}));
    for (const AgentId soldier : std::span(caught).first(count)) {
      const float share = 1 - distance_between(position_of(world, soldier), centre) / def_.blast_radius;
      THRONG_TRY(wound(world, soldier, def_.blast_damage * share));
    }
    return world.senses()
        .emit({.kind = "explosion", .faction = kNeutral, .position = centre, .range = kExplosionRange})
        .status();
  }

  FirefightDef def_;
  AgentId transport_;
  Vec3 base_;
};

}  // namespace

FirefightDef read_firefight(const JsonValue& settings) {
  FirefightDef def;
  settings["health"].read(def.health, 0, kLargestSetting);
  settings["bullet_damage"].read(def.bullet_damage, 0, kLargestSetting);
  settings["rockets"].read(def.rockets, 0, 1000);
  settings["blast_damage"].read(def.blast_damage, 0, kLargestSetting);
  settings["blast_radius"].read(def.blast_radius, 0.01F, kMaxCoordinate);
  settings["landing"].read(def.landing);
  settings["lands_at"].read(def.lands_at, 0, kLargestSetting);
  settings["flight"].read(def.flight, 0.01, kLargestSetting);
  settings["waits"].read(def.waits, 0, kLargestSetting);
  settings["call_range"].read(def.call_range, 0.01F, kMaxCoordinate);
  return def;
}

RulesMaker firefight_rules(const FirefightDef& def) {
  return [def] { return std::make_unique<Firefight>(def); };
}

}  // namespace throng::samples
