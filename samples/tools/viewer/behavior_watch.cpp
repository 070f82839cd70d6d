#include "viewer/behavior_watch.hpp"

#include <filesystem>

namespace throng::samples {

std::vector<const Behavior*> behaviors_of(const World& world) {
  std::vector<const Behavior*> behaviors;
  for (std::uint32_t id = 1; id <= world.minds().behavior_count(); ++id) {
    behaviors.push_back(world.minds().behavior(static_cast<BehaviorId>(id)));
  }
  return behaviors;
}

BehaviorWatch::Stamp BehaviorWatch::stamp_of(const std::string& path) {
  std::error_code missing;
  return {std::filesystem::last_write_time(path, missing).time_since_epoch().count(),
          std::filesystem::file_size(path, missing)};
}

void BehaviorWatch::watch(const Simulation& simulation) {
  const auto add = [&](const std::string& path) {
    if (!path.empty() && !files_.contains(path)) files_[path] = stamp_of(path);
  };
  for (const Profile& profile : simulation.scene().profiles) add(profile.behavior);
  for (const Behavior* behavior : behaviors_of(simulation.world())) {
    for (std::uint32_t node = 0; node < behavior->node_count(); ++node) {
      add(std::string(behavior->node(node).file));
    }
  }
}

bool BehaviorWatch::changed() {
  bool any = false;
  for (auto& [path, stamp] : files_) {
    const Stamp now = stamp_of(path);
    any |= std::exchange(stamp, now) != now;
  }
  return any;
}

}  // namespace throng::samples
