#include "rules/respawns.hpp"

#include <cmath>

#include "rules/combat.hpp"
#include "scene/json.hpp"
#include "scene/point_sampler.hpp"

namespace throng::samples {
namespace {

class Respawns final : public Rules, SightTester {
 public:
  explicit Respawns(const RespawnsDef& def) : def_(def) {}

  Status start(Simulation& simulation) override {
    const Scene& scene = simulation.scene();
    const Group& player = scene.groups[0];
    if (!scene.has_level() || player.size() != 1 ||
        scene.profiles[player.profile].body.mover != Mover::host) {
      return Status::error(StatusCode::invalid_argument,
                           "respawns needs a level, and its first group must be one host-moved agent");
    }
    const auto mortals = agents_with_profile(simulation, def_.profile);
    THRONG_TRY(mortals);
    mortals_ = *mortals;
    spawned_ = simulation.agent_def(*simulation.find_profile(def_.profile));

    auto physics = NavQuery::create(simulation.level().meshes[0]);
    THRONG_TRY(physics);
    physics_.emplace(*std::move(physics));
    const auto goal = physics_->random_point();
    THRONG_TRY(goal);
    const auto path = physics_->path(position_of(simulation.world(), simulation.agents()[0]), *goal, true);
    THRONG_TRY(path);
    course_.assign(path->corners.begin(), path->corners.end());
    return simulation.world().senses().set_sight_tester(this);
  }

  Status before_step(Simulation& simulation) override {
    const Scene& scene = simulation.scene();
    World& world = simulation.world();
    const auto tick = static_cast<double>(simulation.tick());
    const double speed = scene.profiles[scene.groups[0].profile].body.speed;
    const Vec3 player = point_along(course_, static_cast<float>((tick + 1) / scene.rate * speed));
    const double per_tick = def_.share * static_cast<double>(mortals_.size()) / scene.rate;
    const auto due =
        static_cast<std::uint64_t>(std::floor((tick + 1) * per_tick) - std::floor(tick * per_tick));
    return simulation.as_host([&]() -> Status {
      THRONG_TRY(world.write_position(simulation.agents()[0], player));
      for (std::uint64_t turn = 0; turn < due; ++turn) {
        // The new agent takes the slot that the old one has just left, so the slots stay the same.
        const std::uint32_t slot =
            mortals_[sample_key(scene, world, kMaxAgents + turn) % mortals_.size()].index;
        const AgentId old = world.columns().ids[slot];
        spawned_.position = position_of(world, old);
        THRONG_TRY(world.remove_agent(old));
        THRONG_TRY(world.add_agent(spawned_));
      }
      return {};
    });
  }

 private:
  /// A ray over the bare mesh stands for one of the game's physics.
  void test(std::span<const SightRay> rays, std::span<std::uint8_t> clear) override {
    for (std::size_t at = 0; at < rays.size(); ++at) {
      const Result<RayHit> hit = physics_->ray(rays[at].from, rays[at].to);
      clear[at] = hit && !hit->blocked ? 1 : 0;
    }
  }

  RespawnsDef def_;
  std::vector<AgentId> mortals_;
  AgentDef spawned_;
  std::optional<NavQuery> physics_;
  std::vector<Vec3> course_;
};

}  // namespace

RespawnsDef read_respawns(const JsonValue& settings) {
  RespawnsDef def;
  settings["profile"].required().read(def.profile);
  settings["share"].read(def.share, 0, 1);
  return def;
}

RulesMaker respawns_rules(const RespawnsDef& def) {
  return [def] { return std::make_unique<Respawns>(def); };
}

}  // namespace throng::samples
