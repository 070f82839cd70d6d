#include "survival/results.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "scene/text.hpp"
#include "throng/file.hpp"

namespace throng::samples::survival {
namespace {

std::string csv_numbers(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) text += formatted(",%.6f", number);
  return text;
}

std::string part_names(const Config& config) {
  std::string text;
  for (const Objective& objective : config.objectives) text += "," + objective.name;
  return text;
}

std::string log_of(const Experiment& experiment) {
  std::string text = "generation,best,mean,level,better_half_wins,mean_nodes,trials,pruned";
  text += part_names(experiment.config()) + "\n";
  std::uint32_t generation = 0;
  for (const GenerationLog& row : experiment.evolution().log()) {
    text += formatted("%u,%.6f,%.6f,%u,%.6f,%.2f,%s,%u", ++generation, row.best, row.mean, row.level,
                      row.wins, row.mean_nodes, std::to_string(row.trials).c_str(), row.pruned);
    text += csv_numbers(row.parts) + "\n";
  }
  return text;
}

std::string name_of_chosen(std::size_t place) { return formatted("front-%zu", place + 1); }

std::string front_of(const Experiment& experiment, const Results& results) {
  std::string text = "name,fitness";
  for (const Range& attribute : experiment.config().attributes) text += ",enemy_" + attribute.name;
  text += part_names(experiment.config()) + "\n";
  const auto add = [&](const std::string& name, const Member& member) {
    text += name + csv_numbers({&member.fitness, 1}) + csv_numbers(member.candidate.attributes) +
            csv_numbers(member.scores.parts) + "\n";
  };
  add("start", results.unseen_start);
  for (std::size_t place = 0; place < results.unseen.size(); ++place)
    add(name_of_chosen(place), results.unseen[place]);
  return text;
}

const char* reason_for(const DeadBranch& branch) { return branch.provable ? "can never run" : "never ran"; }

std::string pruned_of(const Results& results) {
  std::string text = "name,branch,nodes,reason\n";
  for (std::size_t place = 0; place < results.chosen.size(); ++place) {
    for (const DeadBranch& branch : results.finalists[results.chosen[place]].pruned) {
      text += name_of_chosen(place) + "," + csv_field(branch.path) +
              formatted(",%u,%s\n", branch.nodes, reason_for(branch));
    }
  }
  return text;
}

/// Its tree, a graph of that, and a scene in which it fights.
Status write_enemy(const Experiment& experiment, const Candidate& enemy, const std::string& folder,
                   const std::string& name) {
  const std::string stem = folder + "/" + name;
  const TreeDocument document = experiment.evolution().document(enemy.tree);
  const Result<Behavior> behavior = compile(document, experiment.arena().catalog());
  THRONG_TRY(behavior);
  THRONG_TRY(write_text(stem + ".xml", to_xml(document)));
  THRONG_TRY(write_text(stem + ".dot", to_dot(*behavior)));
  return experiment.arena().write_scene(stem + ".json", name + ".xml",
                                        experiment.matchup(enemy.attributes, experiment.evolution().level()));
}

/// An earlier run's front may have been longer.
void remove_stale_front(const std::string& folder, std::size_t place) {
  for (bool found = true; found; ++place) {
    found = false;
    for (const char* extension : {".xml", ".dot", ".json"}) {
      std::error_code error;
      found |= std::filesystem::remove(folder + "/" + name_of_chosen(place) + extension, error);
    }
  }
}

std::string table_row(const Experiment& experiment, const std::string& name, const Member& member) {
  std::string text =
      formatted("%-9s %8.3f %10.0f%% %11.0f%%", name.c_str(), member.fitness,
                100 * experiment.part(member, "enemy_wins"), 100 * experiment.part(member, "player_wins"));
  for (const double value : member.candidate.attributes) text += formatted(" %8g", value);
  return text + "\n";
}

}  // namespace

Result<Results> conclude(const Experiment& experiment) {
  auto finalists = experiment.evolution().finals();
  THRONG_TRY(finalists);
  Results results{*std::move(finalists)};
  const std::optional<Difficulty>& difficulty = experiment.config().difficulty;
  std::vector<Candidate> candidates;
  for (std::size_t index = 0; index < results.finalists.size(); ++index) {
    const Finalist& finalist = results.finalists[index];
    if (index != 0 && !(difficulty ? index < difficulty->enemies : finalist.on_front)) continue;
    results.chosen.push_back(index);
    candidates.push_back(finalist.candidate);
  }
  candidates.push_back(experiment.evolution().start());
  auto unseen = experiment.score_unseen(candidates);
  THRONG_TRY(unseen);
  results.unseen = *std::move(unseen);
  results.unseen_start = std::move(results.unseen.back());
  results.unseen.pop_back();
  if (!difficulty) return results;
  constexpr double kRounding = 1e-9;
  const auto is_near = [&](const Member& member) {
    return std::abs(experiment.part(member, "player_wins") - difficulty->player_wins) <=
           difficulty->tolerance + kRounding;
  };
  results.shortfall = difficulty->enemies - std::ranges::count_if(results.unseen, is_near);
  return results;
}

Status write_progress(const Experiment& experiment, const std::string& folder) {
  const Evolution& evolution = experiment.evolution();
  THRONG_TRY(write_file((folder + "/checkpoint").c_str(), evolution.checkpoint()));
  THRONG_TRY(write_text(folder + "/log.csv", log_of(experiment)));
  const Member& best = *std::ranges::max_element(evolution.population(), {}, &Member::fitness);
  return write_enemy(experiment, best.candidate, folder, "best");
}

Status write_results(const Experiment& experiment, const Results& results, const std::string& folder) {
  THRONG_TRY(write_text(folder + "/log.csv", log_of(experiment)));
  THRONG_TRY(write_enemy(experiment, results.finalists.front().candidate, folder, "best"));
  for (std::size_t place = 0; place < results.unseen.size(); ++place) {
    THRONG_TRY(write_enemy(experiment, results.unseen[place].candidate, folder, name_of_chosen(place)));
  }
  remove_stale_front(folder, results.unseen.size());
  THRONG_TRY(write_text(folder + "/front.csv", front_of(experiment, results)));
  THRONG_TRY(write_text(folder + "/pruned.csv", pruned_of(results)));
  return draw_chart(experiment, results, folder + "/chart.png");
}

std::string summary_of(const Experiment& experiment, const Results& results) {
  const Evolution& evolution = experiment.evolution();
  const Config& config = experiment.config();
  std::string text =
      formatted("%zu generations, %s trials. On %u unseen seeds, against a player of skill %g:\n",
                evolution.log().size(), std::to_string(evolution.log().back().trials).c_str(),
                config.unseen_seeds, experiment.matchup({}, evolution.level()).skill);
  text += "           fitness  enemy wins  player wins";
  for (const Range& attribute : config.attributes) text += formatted(" %8s", attribute.name.c_str());
  text.append("\n").append(table_row(experiment, "start", results.unseen_start));
  for (std::size_t place = 0; place < results.unseen.size(); ++place) {
    text += table_row(experiment, place == 0 ? "best" : name_of_chosen(place), results.unseen[place]);
  }
  for (const DeadBranch& branch : results.finalists.front().pruned) {
    text += "Pruned from the best: " + branch.path + ", which " + reason_for(branch) + "\n";
  }
  if (config.difficulty && results.shortfall != 0) {
    text += formatted("%u of %u enemies miss the difficulty; try more generations, seeds or wider ranges.\n",
                      results.shortfall, config.difficulty->enemies);
  }
  return text;
}

}  // namespace throng::samples::survival
