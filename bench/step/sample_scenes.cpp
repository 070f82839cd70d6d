#include "bench/step/sample_scenes.hpp"

#include <map>
#include <set>
#include <tuple>

namespace throng::bench {
namespace {

/// All that a scene file can say about its bake.
auto bake_key(const samples::Scene& scene) {
  std::set<std::pair<float, float>> sizes;
  for (const samples::Profile& profile : scene.profiles) {
    if (profile.body.mover != Mover::host) sizes.insert({profile.body.radius, profile.body.height});
  }
  const BakeDef& bake = scene.bake;
  return std::tuple(scene.level, sizes, bake.cell, bake.climb, bake.slope, bake.tile_size, bake.up,
                    bake.scale, bake.winding, bake.level_sight);
}

}  // namespace

Result<samples::Simulation> start_scene(samples::Scene scene, Scheduler* scheduler, Isa isa) {
  static std::map<decltype(bake_key(scene)), std::shared_ptr<const samples::Level>> levels;
  scene.world.scheduler = scheduler;
  scene.world.isa = isa;
  std::shared_ptr<const samples::Level>& baked = levels[bake_key(scene)];
  if (!baked) {
    auto level = samples::load_level(scene);
    THRONG_TRY(level);
    baked = std::make_shared<const samples::Level>(*std::move(level));
  }
  return samples::Simulation::create(std::move(scene), baked);
}

Result<samples::Simulation> start_scene(const std::string& name) {
  auto scene = samples::read_scene(THRONG_SOURCE_DIR "/samples/scenes/" + name + ".json");
  THRONG_TRY(scene);
  return start_scene(*std::move(scene));
}

}  // namespace throng::bench
