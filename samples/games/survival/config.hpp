// The file that `throng evolve` takes. docs/evolution.md describes each key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "survival/arena.hpp"
#include "throng/evolution.hpp"

namespace throng::samples::survival {

using namespace throng::evolution;

struct Difficulty {
  double player_wins = 0.5;  ///< The share of fights that the player is to win.
  std::uint32_t enemies = 5;
  double tolerance = 0.1;
};

struct Config {
  std::string path;
  std::string scene;
  std::string start;  ///< The starting tree's file; empty takes the enemy's behavior.
  std::uint32_t generations = 40;
  std::uint32_t unseen_seeds = 30;
  SearchDef search;
  std::vector<float> skills;  ///< The player's at each level; empty takes the scene's.
  std::vector<Gene> nodes;
  std::vector<Range> attributes;
  std::vector<Objective> objectives;  ///< Every part, with no weight if the file gives it none.
  std::optional<Difficulty> difficulty;
};

Result<Config> read_config(const std::string& path);

/// A config with its arena, ready to be searched.
class Experiment {
 public:
  /// Errors name the config's file, and the key.
  static Result<Experiment> create(Config config, const Cluster* cluster = nullptr);

  const Config& config() const { return config_; }
  const Arena& arena() const { return *arena_; }
  Evolution& evolution() { return evolution_; }
  const Evolution& evolution() const { return evolution_; }

  /// What a candidate's attributes and a level make of the scene's enemy and player.
  Matchup matchup(std::span<const double> attributes, std::uint32_t level) const;
  /// On the seeds from 1 to Config::unseen_seeds, against the last generation's opponent.
  Result<std::vector<Member>> score_unseen(std::span<const Candidate> candidates) const;
  /// The part of this name, which must be one of Config::objectives.
  double part(const Member& member, std::string_view name) const;

 private:
  Experiment(Config config, std::shared_ptr<const Arena> arena, Evolution evolution);

  Config config_;
  std::shared_ptr<const Arena> arena_;
  Evolution evolution_;
};

}  // namespace throng::samples::survival
