#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "scene/simulation.hpp"
#include "survival/survival.hpp"
#include "throng/compile.hpp"
#include "throng/fights.hpp"

namespace throng::samples::survival {

using namespace throng::evolution;

/// What can differ from one fight to the next, besides the tree and the seed. See SurvivalDef.
struct Matchup {
  float health, damage, speed, rest;
  float skill, player_health;
};

/// A survival scene, baked once, in which any number of threads can hold fights.
class Arena {
 public:
  static Result<Arena> load(const std::string& scene_path);

  /// As the scene has it.
  Matchup matchup() const;
  const std::string& behavior_path() const { return behavior_path_; }
  const NodeCatalog& catalog() const { return catalog_; }
  /// Changes with the scene's text or its level.
  const std::string& fingerprint() const { return fingerprint_; }

  /// Makes a world and steps it until one side is dead or the scene's time is up. It is the fight that
  /// `throng run` shows for this seed. Unless `ran` is empty, it marks the nodes that ran.
  Result<Fight> fight(const Behavior& behavior, const Matchup& matchup, std::uint64_t seed,
                      std::span<std::uint8_t> ran = {}) const;

  /// Writes the scene with this enemy and player. `behavior` is relative to `path`.
  Status write_scene(const std::string& path, const std::string& behavior, const Matchup& matchup) const;

 private:
  Scene scene_;
  std::size_t enemy_profile_ = 0;
  SurvivalDef def_;
  std::shared_ptr<const Level> level_;
  NodeCatalog catalog_;
  std::string text_, behavior_path_, fingerprint_;
};

}  // namespace throng::samples::survival
