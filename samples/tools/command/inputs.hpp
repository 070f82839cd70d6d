// The options of every command that takes a level or a scene.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "command/command.hpp"
#include "scene/simulation.hpp"

namespace throng::samples {

class LevelInput {
 public:
  /// Adds the positional argument and the options. They write to this object, which must stay put.
  void add_options(CommandLine& line, const char* name = "LEVEL",
                   const char* help = "An .obj, .gltf, .glb, Moving AI .map, RecastDemo .bin or .navmesh");

  const std::string& path() const { return path_; }
  /// Loads or bakes it, with a progress bar.
  Result<NavMesh> load();
  /// The same, with the triangles and the settings that they were baked with.
  Result<Level> load(BakeDef& def);

  /// Overrides a scene with the options that were given, and gives it threads and a progress bar.
  void apply(Scene& scene);

 private:
  std::string path_;
  std::optional<float> radius_, height_, cell_, climb_, slope_, scale_;
  std::optional<UpAxis> up_;
  std::optional<Winding> winding_;
  std::optional<bool> level_sight_;
  std::uint32_t threads_ = 0;
  std::unique_ptr<Scheduler> scheduler_;
};

/// A scene file, or a level with a number of agents to roam it.
class SceneInput {
 public:
  /// `has_end` adds --seconds.
  void add_options(CommandLine& line, bool has_end = true);

  /// The simulation uses this object's threads, so it must not outlive it.
  Result<Simulation> start();
  /// From what read() gave.
  Result<Simulation> start(Scene scene) const;
  Result<Scene> read();

 private:
  LevelInput level_;
  std::optional<std::uint32_t> agents_;
  std::optional<double> seconds_;
  std::optional<std::uint64_t> seed_;
  Isa isa_ = Isa::best;
};

/// Draws on standard error if that is a terminal, and wipes itself when done == total.
void show_progress(const char* what, std::uint64_t done, std::uint64_t total);

}  // namespace throng::samples
