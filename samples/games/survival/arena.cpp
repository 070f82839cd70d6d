#include "survival/arena.hpp"

#include <algorithm>
#include <utility>

#include "rules/combat.hpp"
#include "scene/json.hpp"
#include "scene/text.hpp"
#include "survival/blackboard.hpp"

namespace throng::samples::survival {
namespace {

/// Coverage is counted on a grid of this many cells each way.
constexpr int kCells = 8;

/// Watches a fight and keeps its score.
class FightRecorder {
 public:
  FightRecorder(const Simulation& simulation, AgentId player, std::span<const AgentId> enemies)
      : world_(simulation.world()),
        health_(world_.minds().column<float>("health")),
        columns_(world_.columns()),
        bounds_(simulation.level().meshes.front().bounds()),
        player_(player.index) {
    fight_.visits.resize(kCells * kCells);
    for (const AgentId enemy : enemies) {
      tallies_.push_back({enemy.index, distance_between(position(enemy.index), position(player_))});
    }
  }

  /// Call it after each step. Returns whether the fight goes on.
  bool watch(float dt) {
    ++steps_;
    bool anyone_left = false;
    for (Tally& enemy : tallies_) {
      if (health_[enemy.index] <= 0) continue;
      anyone_left = true;
      ++enemy.steps_alive;
      const std::uint32_t at = enemy.index;
      const Vec3 line = direction_to(position(at), position(player_));
      enemy.approach += (line.x * columns_.velocity_x[at] + line.z * columns_.velocity_z[at]) * dt;
      const AgentStatus status = columns_.status[at];
      enemy.steps_stuck += status == AgentStatus::blocked || status == AgentStatus::unreachable ? 1 : 0;
      ++fight_.visits[cell(columns_.x[at], &Vec3::x) * kCells + cell(columns_.z[at], &Vec3::z)];
    }
    if (!anyone_left) fight_.victor = Victor::player;
    if (health_[player_] <= 0) fight_.victor = Victor::enemy;
    return fight_.victor == Victor::nobody;
  }

  Fight finish(std::uint64_t step_limit, float player_health) {
    const auto limit = static_cast<double>(step_limit);
    const std::span<const float> dealt = world_.minds().column<float>("dealt");
    fight_.time = steps_ / limit;
    for (const Tally& enemy : tallies_) {
      const double closed = std::clamp(enemy.approach / std::max(enemy.first_distance, 1.0F), 0.0F, 1.0F);
      fight_.team.push_back({.survival = health_[enemy.index] > 0 ? 1 : enemy.steps_alive / limit,
                             .damage = dealt[enemy.index] / player_health,
                             .navigation = closed * (1 - enemy.steps_stuck / static_cast<double>(steps_))});
    }
    return std::move(fight_);
  }

 private:
  struct Tally {
    std::uint32_t index;
    float first_distance;
    float approach = 0;  ///< Metres that it walked towards the player, less those that it walked away.
    std::uint32_t steps_alive = 0, steps_stuck = 0;
  };

  Vec3 position(std::uint32_t at) const { return {columns_.x[at], columns_.y[at], columns_.z[at]}; }
  int cell(float at, float Vec3::*axis) const {
    const float share = (at - bounds_.low.*axis) / (bounds_.high.*axis - bounds_.low.*axis);
    return static_cast<int>(std::clamp(share * kCells, 0.0F, kCells - 1.0F));
  }

  const World& world_;
  std::span<const float> health_;
  AgentColumns columns_;
  Bounds bounds_;
  std::uint32_t player_;
  std::uint32_t steps_ = 0;
  std::vector<Tally> tallies_;
  Fight fight_;
};

Result<SurvivalDef> rules_of(const std::string& text, const Scene& scene) {
  const auto file = JsonFile::parse(text, scene.path);
  THRONG_TRY(file);
  std::string name;
  file->root()["rules"]["name"].read(name);
  if (name == "survival" && scene.has_level() && scene.tick_count() > 0)
    return read_survival(file->root()["rules"]);
  return Status::error(StatusCode::bad_data, "%s: it needs the rules \"survival\", a level and some seconds",
                       scene.path.c_str());
}

}  // namespace

Result<Arena> Arena::load(const std::string& scene_path) {
  Result<Scene> scene = read_scene(scene_path);
  THRONG_TRY(scene);
  const Result<std::string> text = read_text(scene_path);
  THRONG_TRY(text);
  const Result<SurvivalDef> def = rules_of(*text, *scene);
  THRONG_TRY(def);
  Result<Level> level = load_level(*scene);
  THRONG_TRY(level);

  Arena arena;
  arena.scene_ = *std::move(scene);
  arena.def_ = *def;
  arena.level_ = std::make_shared<const Level>(*std::move(level));
  arena.fingerprint_ = arena.text_ = *text;
  for (const NavMesh& mesh : arena.level_->meshes) arena.fingerprint_ += std::to_string(mesh.hash()) + " ";
  std::vector<Profile>& profiles = arena.scene_.profiles;
  const auto enemy = std::ranges::find(profiles, "enemy", &Profile::name);
  if (enemy != profiles.end()) arena.behavior_path_ = std::exchange(enemy->behavior, "");
  arena.enemy_profile_ = enemy - profiles.begin();
  // The rules refuse a cast that lacks an enemy or a player.
  Result<Simulation> rehearsal = Simulation::create(arena.scene_, arena.level_);
  THRONG_TRY(rehearsal);
  arena.catalog_ = rehearsal->catalog();
  return arena;
}

Matchup Arena::matchup() const {
  return {def_.health, def_.damage, scene_.profiles[enemy_profile_].body.speed,
          def_.rest,   def_.skill,  def_.player_health};
}

Result<Fight> Arena::fight(const Behavior& behavior, const Matchup& matchup, std::uint64_t seed,
                           std::span<std::uint8_t> ran) const {
  Scene scene = scene_;
  scene.world.seed = seed;
  scene.profiles[enemy_profile_].body.speed = matchup.speed;
  scene.rules = survival_rules({def_.cover, def_.cover_radius, matchup.skill, matchup.player_health,
                                matchup.health, matchup.damage, matchup.rest});
  Result<Simulation> simulation = Simulation::create(std::move(scene), level_);
  THRONG_TRY(simulation);
  Minds& minds = simulation->world().minds();
  const Result<BehaviorId> id = minds.add(behavior);
  THRONG_TRY(id);
  THRONG_TRY(minds.set_coverage(!ran.empty()));
  const std::vector<AgentId> enemies = *agents_with_profile(*simulation, "enemy");
  for (const AgentId enemy : enemies) THRONG_TRY(minds.assign(enemy, *id));

  FightRecorder recorder(*simulation, agents_with_profile(*simulation, "player")->front(), enemies);
  const std::uint64_t steps = scene_.tick_count();
  const auto dt = static_cast<float>(1 / scene_.rate);
  for (std::uint64_t step = 0; step < steps; ++step) {
    THRONG_TRY(simulation->step());
    if (!recorder.watch(dt)) break;
  }
  for (std::uint32_t node = 0; node < ran.size(); ++node)
    ran[node] |= minds.coverage(*id, node).ever_ran() ? 1 : 0;
  return recorder.finish(steps, matchup.player_health);
}

}  // namespace throng::samples::survival
