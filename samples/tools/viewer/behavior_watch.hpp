#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "scene/simulation.hpp"

namespace throng::samples {

/// Notices changes to a simulation's behavior files, and to the files that those include.
class BehaviorWatch {
 public:
  /// Adds the files that are in use and not yet watched.
  void watch(const Simulation& simulation);
  /// Whether any file has changed, come or gone since the last call.
  bool changed();

 private:
  using Stamp = std::pair<std::int64_t, std::uintmax_t>;  ///< Time of writing, and size.

  static Stamp stamp_of(const std::string& path);

  std::map<std::string, Stamp> files_;
};

/// The behaviors of a world, by rising id.
std::vector<const Behavior*> behaviors_of(const World& world);

}  // namespace throng::samples
