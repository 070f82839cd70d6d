// How much faster than real time one core holds a duel, with the making of its world.
#include <benchmark/benchmark.h>

#include <string>

#include "survival/arena.hpp"

namespace throng::samples::survival {
namespace {

const std::string kSceneFolder = THRONG_SOURCE_DIR "/samples/scenes/";
constexpr double kSeconds = 30;

/// Both have health enough to fight through all 900 steps.
void duel(benchmark::State& state, const char* tree) {
  const Result<Arena> arena = Arena::load(kSceneFolder + "survival-arena.json");
  if (!arena) return state.SkipWithError(arena.status().message());
  const Result<Behavior> behavior = load_behavior(kSceneFolder + tree, arena->catalog());
  if (!behavior) return state.SkipWithError(behavior.status().message());
  Matchup matchup = arena->matchup();
  matchup.health = matchup.player_health = 1e5;
  std::uint64_t seed = 0;
  double damage = 0;
  while (state.KeepRunning()) {
    const Result<Fight> fight = arena->fight(*behavior, matchup, ++seed);
    if (!fight || fight->time != 1) return state.SkipWithError("a duel did not last its 30 s");
    damage += fight->team[0].damage * matchup.player_health;
  }
  state.counters["damage"] = benchmark::Counter(damage, benchmark::Counter::kAvgIterations);
  state.counters["times_real_time"] =
      benchmark::Counter(kSeconds, benchmark::Counter::kIsIterationInvariantRate);
}
BENCHMARK_CAPTURE(duel, starting_tree, "survival-enemy.xml")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(duel, evolved_tree, "survival-evolved.xml")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::samples::survival
