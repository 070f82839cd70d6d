// The claims of docs/evolution.md, measured: evolution_experiments [trees|difficulty]. Exit 1 if one fails.
#include <cstdio>
#include <string>

#include "survival/results.hpp"

namespace throng::samples::survival {
namespace {

const std::string kScenes = THRONG_SOURCE_DIR "/samples/scenes/";

struct Run {
  Experiment experiment;
  Results results;
};

Result<Run> run(const Config& config) {
  Result<Experiment> experiment = Experiment::create(config);
  THRONG_TRY(experiment);
  while (experiment->evolution().log().size() < config.generations)
    THRONG_TRY(experiment->evolution().step());
  Result<Results> results = conclude(*experiment);
  THRONG_TRY(results);
  return Run{*std::move(experiment), *std::move(results)};
}

/// The random search gets as many new trees as the evolution had trials, the same finals, and from its
/// first generation the opponent that both are judged by.
Result<bool> beats_both(Config config) {
  const Result<Run> evolved = run(config);
  THRONG_TRY(evolved);
  const Experiment& experiment = evolved->experiment;
  config.search.method = SearchMethod::random;
  config.skills = {experiment.matchup({}, experiment.evolution().level()).skill};
  const Result<Run> random = run(config);
  THRONG_TRY(random);
  const Candidate rivals[] = {evolved->results.finalists[0].candidate, experiment.evolution().start(),
                              random->results.finalists[0].candidate};
  const auto unseen = experiment.score_unseen(rivals);
  THRONG_TRY(unseen);
  std::printf("| %d | %g |", static_cast<int>(config.search.seed), config.skills[0]);
  for (const Member& member : *unseen) {
    std::printf(" %.3f (%.0f%%) |", member.fitness - experiment.evolution().level(),
                100 * member.scores.wins);
  }
  std::puts("");
  std::fflush(stdout);
  return (*unseen)[0].fitness > (*unseen)[1].fitness && (*unseen)[0].fitness > (*unseen)[2].fitness;
}

Result<bool> trees() {
  Result<Config> config = read_config(kScenes + "survival-evolve.json");
  THRONG_TRY(config);
  std::puts("| Seed | Player's skill | Evolved | Start | Best random |\n| --- | --- | --- | --- | --- |");
  int better = 0;
  for (config->search.seed = 1; config->search.seed <= 5; ++config->search.seed) {
    const Result<bool> beats = beats_both(*config);
    THRONG_TRY(beats);
    better += *beats ? 1 : 0;
  }
  std::printf("The evolved tree beats both in %d of 5 runs.\n", better);
  return better >= 4;
}

Result<bool> difficulties() {
  Result<Config> config = read_config(kScenes + "survival-difficulty-evolve.json");
  THRONG_TRY(config);
  bool all_near = true;
  for (const double player_wins : {0.25, 0.5, 0.75}) {
    config->difficulty = Difficulty{.player_wins = player_wins, .enemies = 5, .tolerance = 0.1};
    const Result<Run> done = run(*config);
    THRONG_TRY(done);
    std::printf("The player is to win %g%%. %s", 100 * player_wins,
                summary_of(done->experiment, done->results).c_str());
    std::fflush(stdout);
    all_near = all_near && done->results.shortfall == 0;
  }
  return all_near;
}

}  // namespace
}  // namespace throng::samples::survival

int main(int count, char** arguments) {
  using namespace throng::samples::survival;
  const std::string only = count > 1 ? arguments[1] : "";
  if (count > 2 || (!only.empty() && only != "trees" && only != "difficulty")) {
    std::fputs("usage: evolution_experiments [trees|difficulty]\n", stderr);
    return 2;
  }
  bool all_hold = true;
  for (const auto& [name, experiment] : {std::pair{"trees", &trees}, {"difficulty", &difficulties}}) {
    if (!only.empty() && only != name) continue;
    const throng::Result<bool> holds = experiment();
    if (!holds.ok()) std::fprintf(stderr, "%s\n", holds.status().message());
    all_hold = all_hold && holds.ok() && *holds;
  }
  return all_hold ? 0 : 1;
}
