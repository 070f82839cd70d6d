#include "bench/step/sample_scenes.hpp"

#include <map>

#include "scene/try.hpp"

namespace throng::bench {

std::string scene_path(const std::string& name) {
  return THRONG_SOURCE_DIR "/samples/scenes/" + name + ".json";
}

Result<samples::Simulation> start_scene(const std::string& name, Scheduler* scheduler, Isa isa) {
  static std::map<std::string, std::shared_ptr<const samples::Level>> levels;
  auto scene = samples::read_scene(scene_path(name));
  RETURN_IF_FAILED(scene);
  scene->world.scheduler = scheduler;
  scene->world.isa = isa;
  if (!levels[name]) {
    auto level = samples::load_level(*scene);
    RETURN_IF_FAILED(level);
    levels[name] = std::make_shared<const samples::Level>(*std::move(level));
  }
  return samples::Simulation::create(*std::move(scene), levels[name]);
}

}  // namespace throng::bench
