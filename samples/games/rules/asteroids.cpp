#include "rules/asteroids.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "rules/combat.hpp"
#include "scene/json.hpp"

namespace throng::samples {
namespace {

constexpr int kSpawnAttempts = 20;
constexpr float kWaypointRadius = 5;  // Metres.

/// In [-1, 1). The standard's distributions differ between libraries, and its engines do not.
float signed_share(std::mt19937_64& random) { return static_cast<float>(random() >> 40) * 0x1p-23F - 1; }

Vec3 limited(Vec3 vector, float most) {
  const float length = length_of(vector);
  return length > most ? vector * (most / length) : vector;
}

class Asteroids final : public Rules {
 public:
  explicit Asteroids(AsteroidsDef def) : def_(std::move(def)) {}

  Status set_up(Simulation& simulation) override {
    THRONG_TRY(declare_all(simulation, ValueType::real, {"health", "weapon_range"}));
    THRONG_TRY(declare_all(simulation, ValueType::integer, {"player_faction", "waypoint", "hits_taken"}));
    return simulation.declare("drift", ValueType::vector);
  }

  Status start(Simulation& simulation) override {
    THRONG_TRY(find_sort(simulation, "player", players_));
    THRONG_TRY(find_sort(simulation, "alien", aliens_));
    THRONG_TRY(find_sort(simulation, "asteroid", rocks_));
    std::mt19937_64 random(simulation.scene().world.seed);
    for (const AgentId agent : members_of(simulation.world(), aliens_.mask() | rocks_.mask())) {
      THRONG_TRY(equip(simulation.world(), agent, random));
    }
    return {};
  }

  Status before_step(Simulation& simulation) override {
    World& world = simulation.world();
    const auto dt = static_cast<float>(1 / simulation.scene().rate);
    for (const AgentId player : members_of(world, players_.mask())) {
      thrust(world, player, dt);
      if (every(simulation, 1)) THRONG_TRY(shoot_back(world, player));
    }
    THRONG_TRY(coast(world, dt));
    if (def_.respawn_every == 0 || !every(simulation, def_.respawn_every)) return {};
    std::mt19937_64 random(simulation.scene().world.seed + (simulation.tick() << 32));
    THRONG_TRY(replace_one(world, aliens_, random));
    return replace_one(world, rocks_, random);
  }

  Status after_step(Simulation& simulation) override {
    World& world = simulation.world();
    for (const Event& event : emitted(world, "fire")) {
      if (!world.contains(event.agent) || !world.contains(event.other)) continue;
      const Result<Shot> shot = shoot(world, event.agent, event.other);
      THRONG_TRY(shot);
      if (shot->hits) THRONG_TRY(hit(world, event.other, def_.damage));
    }
    return {};
  }

 private:
  struct Sort {
    AgentDef def;
    std::size_t count = 0;  ///< At the start.

    std::uint32_t mask() const { return 1U << def.faction; }
  };

  static Status find_sort(const Simulation& simulation, std::string_view name, Sort& sort) {
    const auto cast = agents_with_profile(simulation, name);
    THRONG_TRY(cast);
    sort = {simulation.agent_def(*simulation.find_profile(name)), cast->size()};
    return {};
  }

  static Vec3& drift_of(World& world, AgentId agent) {
    return world.minds().column<Vec3>("drift")[agent.index];
  }

  Status equip(World& world, AgentId agent, std::mt19937_64& random) const {
    if (faction_of(world, agent) == rocks_.def.faction) {
      const float speed = rocks_.def.body.speed;
      drift_of(world, agent) = limited(Vec3{signed_share(random), 0, signed_share(random)} * speed, speed);
      return world.minds().set(agent, "health", def_.asteroid_health);
    }
    THRONG_TRY(world.minds().set(agent, "weapon_range", def_.weapon_range));
    THRONG_TRY(world.minds().set(agent, "player_faction", std::int32_t{players_.def.faction}));
    return world.minds().set(agent, "health", def_.alien_health);
  }

  /// The player cannot be destroyed; it only counts its hits.
  Status hit(World& world, AgentId target, float damage) const {
    ++world.minds().column<std::int32_t>("hits_taken")[target.index];
    if (faction_of(world, target) == players_.def.faction) return {};
    health_of(world, target) -= damage;
    return health_of(world, target) <= 0 ? world.remove_agent(target) : Status{};
  }

  Status shoot_back(World& world, AgentId player) const {
    const Result<AgentId> alien = nearest_agent(
        world,
        {.position = position_of(world, player), .radius = def_.weapon_range, .factions = aliens_.mask()});
    THRONG_TRY(alien);
    return *alien ? hit(world, *alien, def_.player_damage) : Status{};
  }

  void thrust(World& world, AgentId player, float dt) const {
    if (def_.course.empty()) return;
    std::int32_t& waypoint = world.minds().column<std::int32_t>("waypoint")[player.index];
    const std::size_t place = static_cast<std::uint32_t>(waypoint) % def_.course.size();
    const Vec3 offset = def_.course[place] - position_of(world, player);
    if (length_of(offset) < kWaypointRadius) waypoint = static_cast<std::int32_t>(place + 1);
    const Body& body = players_.def.body;
    Vec3& drift = drift_of(world, player);
    drift = drift + limited(limited(offset, body.speed) - drift, body.acceleration * dt);
  }

  /// Moves what the host moves. It bounces off the edges and, as equal masses do, off its like.
  Status coast(World& world, float dt) const {
    const std::uint32_t mask = players_.mask() | rocks_.mask();
    const std::vector<AgentId> bodies = members_of(world, mask);
    const std::span<const float> radius = world.columns().radius;
    const float widest = std::max(players_.def.body.radius, rocks_.def.body.radius);
    std::vector<AgentQuery> queries;
    queries.reserve(bodies.size());
    for (const AgentId body : bodies) {
      queries.push_back({.position = position_of(world, body),
                         .radius = radius[body.index] + widest,
                         .factions = mask,
                         .except = body});
    }
    std::vector<AgentId> nearest(bodies.size());
    std::vector<std::uint32_t> counts(bodies.size());
    THRONG_TRY(world.senses().find_nearest(queries, nearest, counts));
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      if (counts[i] > 0) collide(world, bodies[i], nearest[i]);
    }
    for (const AgentId body : bodies) {
      const Vec3 position = position_of(world, body);
      Vec3& drift = drift_of(world, body);
      if (std::abs(position.x) > def_.half_size && position.x * drift.x > 0) drift.x = -drift.x;
      if (std::abs(position.z) > def_.half_size && position.z * drift.z > 0) drift.z = -drift.z;
      THRONG_TRY(world.write_position(body, position + drift * dt));
    }
    return {};
  }

  static void collide(World& world, AgentId a, AgentId b) {
    const Vec3 offset = position_of(world, b) - position_of(world, a);
    const float distance = length_of(offset);
    if (distance == 0 || distance > world.columns().radius[a.index] + world.columns().radius[b.index]) return;
    const Vec3 normal = offset * (1 / distance), closing = drift_of(world, a) - drift_of(world, b);
    const Vec3 exchanged = normal * std::max(closing.x * normal.x + closing.z * normal.z, 0.0F);
    drift_of(world, a) = drift_of(world, a) - exchanged;
    drift_of(world, b) = drift_of(world, b) + exchanged;
  }

  /// Adds one if the sort is short, at the first random place that is clear. In a full field it waits.
  Status replace_one(World& world, const Sort& sort, std::mt19937_64& random) const {
    if (members_of(world, sort.mask()).size() >= sort.count) return {};
    const float widest =
        std::max({players_.def.body.radius, aliens_.def.body.radius, rocks_.def.body.radius});
    AgentQuery places[kSpawnAttempts];
    for (AgentQuery& place : places) {
      place = {.position = Vec3{signed_share(random), 0, signed_share(random)} * def_.half_size,
               .radius = sort.def.body.radius + def_.clearance + widest};
    }
    std::uint32_t neighbors[kSpawnAttempts];
    THRONG_TRY(world.senses().find_all(places, {}, neighbors));
    const std::uint32_t* clear = std::ranges::find(neighbors, 0U);
    if (clear == std::end(neighbors)) return {};
    AgentDef def = sort.def;
    def.position = places[clear - neighbors].position;
    const Result<AgentId> agent = world.add_agent(def);
    THRONG_TRY(agent);
    return equip(world, *agent, random);
  }

  AsteroidsDef def_;
  Sort players_, aliens_, rocks_;
};

}  // namespace

AsteroidsDef read_asteroids(const JsonValue& settings) {
  AsteroidsDef def;
  settings["half_size"].read(def.half_size, 1, 10000);
  settings["weapon_range"].read(def.weapon_range, 0, kMaxCoordinate);
  settings["damage"].read(def.damage, 0, kLargestSetting);
  settings["alien_health"].read(def.alien_health, 0, kLargestSetting);
  settings["asteroid_health"].read(def.asteroid_health, 0, kLargestSetting);
  settings["player_damage"].read(def.player_damage, 0, kLargestSetting);
  settings["respawn_every"].read(def.respawn_every, 0, kLargestSetting);
  settings["clearance"].read(def.clearance, 0, kMaxCoordinate);
  settings["course"].read(def.course);
  return def;
}

RulesMaker asteroids_rules(const AsteroidsDef& def) {
  return [def] { return std::make_unique<Asteroids>(def); };
}

}  // namespace throng::samples
