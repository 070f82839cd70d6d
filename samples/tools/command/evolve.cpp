#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>

#include "command/inputs.hpp"
#include "scene/text.hpp"
#include "survival/results.hpp"
#include "throng/file.hpp"

namespace throng::samples {
namespace {

namespace fs = std::filesystem;
using namespace survival;

struct EvolveArguments {
  std::string config, out;
  std::optional<std::uint32_t> generations;
  std::optional<std::uint64_t> seed;
  std::optional<double> player_wins;
  std::uint32_t threads = 0;
  bool resume = false;
};

Result<Experiment> set_up(const EvolveArguments& given, const Cluster& cluster) {
  Result<Config> config = read_config(given.config);
  THRONG_TRY(config);
  config->generations = given.generations.value_or(config->generations);
  config->search.seed = given.seed.value_or(config->search.seed);
  config->search.threads = given.threads;
  if (std::optional<Difficulty>& difficulty = config->difficulty) {
    difficulty->player_wins = given.player_wins.value_or(difficulty->player_wins);
  } else if (given.player_wins) {
    return Status::error(StatusCode::invalid_argument, "%s: --player-wins needs the key \"difficulty\"",
                         given.config.c_str());
  }
  return Experiment::create(*std::move(config), &cluster);
}

/// Going on from an earlier result is natural, but writing over it would lose the start for good.
Status check_inputs_are_safe(const Experiment& experiment, const std::string& folder) {
  const Config& config = experiment.config();
  const std::string& start = config.start.empty() ? experiment.arena().behavior_path() : config.start;
  for (const std::string& input : {config.path, config.scene, start}) {
    const fs::path name = fs::path(input).filename();
    const bool is_output = name.stem() == "best" || name.string().starts_with("front-");
    std::error_code error;
    if (!is_output || !fs::equivalent(input, folder / name, error)) continue;
    return Status::error(StatusCode::invalid_argument,
                         "%s: the results would overwrite it; choose another --out", input.c_str());
  }
  return {};
}

/// Gives the checkpoint to go on from, or nothing.
Result<std::vector<std::byte>> open_folder(const EvolveArguments& given, const Experiment& experiment) {
  THRONG_TRY(check_inputs_are_safe(experiment, given.out));
  std::error_code error;
  fs::create_directories(given.out, error);
  if (error) {
    return Status::error(StatusCode::io, "%s: cannot make the folder: %s", given.out.c_str(),
                         error.message().c_str());
  }
  THRONG_TRY(check_writable(given.out + "/log.csv"));
  const std::string path = given.out + "/checkpoint";
  if (!fs::exists(path, error)) {
    if (given.resume)
      std::fprintf(stderr, "%s has no checkpoint, so the search starts afresh\n", given.out.c_str());
    return std::vector<std::byte>();
  }
  if (given.resume) {
    auto bytes = read_file(path.c_str());
    if (bytes && bytes->empty())
      return Status::error(StatusCode::bad_data, "%s: the file is empty", path.c_str());
    return bytes;
  }
  // Forgetting --resume should not cost a night's work.
  fs::rename(path, path + ".previous", error);
  if (!error) return std::vector<std::byte>();
  return Status::error(StatusCode::io, "%s: cannot rename: %s", path.c_str(), error.message().c_str());
}

/// Only the first process touches the folder, so the others need not share its disk.
Status start_or_resume(const EvolveArguments& given, Experiment& experiment, const Cluster& cluster) {
  const auto own = cluster.rank() == 0 ? open_folder(given, experiment) : std::vector<std::byte>();
  THRONG_TRY(cluster.agree(own.status()));
  const std::vector<std::byte> checkpoint = cluster.exchange(*own).front();
  if (checkpoint.empty()) return {};
  const std::string path = given.out + "/checkpoint";
  THRONG_TRY(cluster.agree(experiment.evolution().resume(checkpoint).at(path.c_str())));
  const std::size_t done = experiment.evolution().log().size();
  if (done <= experiment.config().generations) return {};
  return Status::error(StatusCode::invalid_argument,
                       "%s: it has %zu generations already; give --generations %zu or more", path.c_str(),
                       done, done);
}

Result<Exit> evolve_in(const Cluster& cluster, const EvolveArguments& given) {
  Result<Experiment> experiment = set_up(given, cluster);
  THRONG_TRY(cluster.agree(experiment.status()));
  THRONG_TRY(start_or_resume(given, *experiment, cluster));

  const bool leads = cluster.rank() == 0;
  Evolution& evolution = experiment->evolution();
  const std::uint32_t generations = experiment->config().generations;
  const auto show = [&](std::size_t done) {
    if (leads) show_progress("evolving", done, generations + 1);  // The finals are the last part.
  };
  for (show(evolution.log().size()); evolution.log().size() < generations; show(evolution.log().size())) {
    THRONG_TRY(evolution.step());
    THRONG_TRY(cluster.agree(leads ? write_progress(*experiment, given.out) : Status{}));
  }
  const Result<Results> results = conclude(*experiment);
  show(generations + 1);
  THRONG_TRY(results);
  if (!leads) return Exit::done;
  THRONG_TRY(write_results(*experiment, *results, given.out));
  std::fputs(summary_of(*experiment, *results).c_str(), stdout);
  if (cluster.size() > 1) std::printf("%u processes shared the work.\n", cluster.size());
  std::printf("Watch it with: throng view %s/best.json\n", given.out.c_str());
  return results->shortfall == 0 ? Exit::done : Exit::check_failed;
}

Result<Exit> evolve(const EvolveArguments& given) {
  const Result<Cluster> cluster = Cluster::join();
  THRONG_TRY(cluster);
  Result<Exit> exit = evolve_in(*cluster, given);
  // A launcher ends the job at the first failure, which could come before the first process has spoken.
  if (cluster->rank() != 0) return Exit::done;
  return exit;
}

}  // namespace

void add_evolve(CommandLine& line) {
  const auto given = std::make_shared<EvolveArguments>();
  line.command("evolve", "Search for enemies' trees and attributes", [given] { return evolve(*given); });
  line.text("CONFIG", "FILE", given->config, "What to search, such as survival-evolve.json").required();
  line.text("--out", "DIR", given->out, "Where to write the results and the checkpoint").required();
  line.whole("--generations", 1, 1000000, into(given->generations), "In all (the config's)");
  line.whole("--threads", 1, 1024, into(given->threads), "Threads of each process (one for each core)");
  line.whole("--seed", 0, UINT64_MAX, into(given->seed), "The search's random seed (the config's)");
  line.real("--player-wins", 0, 1, into(given->player_wins), "The difficulty to aim for (the config's)");
  line.flag("--resume", given->resume, "Go on from the checkpoint in DIR");
}

}  // namespace throng::samples
