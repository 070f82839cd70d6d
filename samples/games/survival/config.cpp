#include "survival/config.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rules/combat.hpp"
#include "scene/json.hpp"
#include "scene/text.hpp"

namespace throng::samples::survival {
namespace {

constexpr double kLargest = 1e9;

constexpr struct {
  const char* name;
  double FightMeasures::*value;
} kMeasures[] = {
    {"survival", &FightMeasures::survival},         {"damage", &FightMeasures::damage},
    {"time_to_kill", &FightMeasures::time_to_kill}, {"navigation", &FightMeasures::navigation},
    {"challenge", &FightMeasures::challenge},       {"variety", &FightMeasures::variety},
    {"coverage", &FightMeasures::coverage},         {"interest", &FightMeasures::interest},
    {"enemy_wins", &FightMeasures::enemy_wins},     {"player_wins", &FightMeasures::player_wins},
};

constexpr struct {
  const char* name;
  float Matchup::*value;
  double low, high;
} kAttributes[] = {
    {"health", &Matchup::health, 1, kLargestSetting},
    {"damage", &Matchup::damage, 0, kLargestSetting},
    {"speed", &Matchup::speed, 0, 1000},
    {"rest", &Matchup::rest, 0, kLargestSetting},
};

float Matchup::*field_of(const Range& attribute) {
  return std::ranges::find_if(kAttributes, [&](const auto& one) { return attribute.name == one.name; })
      ->value;
}

Range read_range(const JsonValue& json, const std::string& name, double least, double most) {
  Range range{name};
  const std::vector<JsonValue> ends = json.is_list() ? json.items() : std::vector<JsonValue>();
  if (ends.size() != 2) {
    json.fail("must be a range [low, high]");
    return range;
  }
  ends[0].required().read(range.low, least, most);
  ends[1].required().read(range.high, range.low, most);
  return range;
}

std::string read_literal(const JsonValue& json) {
  std::string text;
  if (json.is_text()) {
    json.read(text);
  } else if (json.is_boolean()) {
    bool flag = false;
    json.read(flag);
    text = flag ? "true" : "false";
  } else {
    double number = 0;
    json.required().read(number, -kLargest, kLargest);
    text = formatted("%.10g", number);
  }
  return text;
}

Gene read_gene(const JsonValue& json) {
  Gene gene;
  json["type"].required().read(gene.type);
  for (const auto& [port, value] : json["ports"].members()) {
    if (value.is_list()) {
      gene.ranges.push_back(read_range(value, port, -kLargest, kLargest));
    } else {
      gene.fixed.push_back({port, read_literal(value)});
    }
  }
  enum class Never { unsaid = -1, succeeds, fails } never = Never::unsaid;
  json["never"].read_choice(never, {"succeeds", "fails"});
  gene.can_succeed = never != Never::succeeds;
  gene.can_fail = never != Never::fails;
  return gene;
}

void read_search(const JsonValue& json, SearchDef& def) {
  json["method"].read_choice(def.method, {"weighted", "pareto", "climb", "random"});
  json["seed"].read(def.seed);
  json["population"].read(def.population, 2, 10000);
  def.elites = std::min(def.elites, def.population / 2);
  def.tournament = std::min(def.tournament, def.population);
  json["elites"].read(def.elites, 0, def.population - 1);
  json["tournament"].read(def.tournament, 1, def.population);
  json["crossover"].read(def.crossover, 0, 1);
  json["mutation"].read(def.mutation, 0, 1);
  json["max_depth"].read(def.max_depth, 1, 64);
  json["max_nodes"].read(def.max_nodes, 1, 10000);
  json["size_penalty"].read(def.size_penalty, 0, 1);
  json["spacing"].read(def.spacing, 0, 1);
  json["seeds"].read(def.seeds, 1, 100000);
  json["fresh_seeds"].read(def.fresh_seeds);
  json["finalists"].read(def.finalists, 1, 10000);
  json["final_seeds"].read(def.final_seeds, 1, 100000);
}

void read_opponent(const JsonValue& json, Config& config) {
  const JsonValue skills = json["skills"];
  for (const JsonValue& skill : skills.items()) skill.required().read(config.skills.emplace_back(), 0, 1);
  if (skills &&
      (config.skills.empty() || config.skills.size() > 1000 || !std::ranges::is_sorted(config.skills))) {
    skills.fail("must be 1 to 1,000 skills, the lowest first");
  }
  json["promote_at"].read(config.search.promote_at, 0, 1);
}

void read_difficulty(const JsonValue& json, Config& config) {
  if (!json) return;
  Difficulty& difficulty = config.difficulty.emplace();
  json["player_wins"].required().read(difficulty.player_wins, 0, 1);
  const std::uint32_t most = std::min(config.search.finalists, config.search.population);
  json["enemies"].read(difficulty.enemies, 1, 10000);
  if (difficulty.enemies > most) json["enemies"].fail(formatted("there are only %u finalists", most));
  json["tolerance"].read(difficulty.tolerance, 0, 1);
  if (config.skills.size() > 1) json.fail("needs one opponent, but opponent.skills has several");
}

void read_fitness(const JsonValue& json, Config& config) {
  json.required();
  for (const auto& measure : kMeasures) config.objectives.push_back({measure.name, 0});
  config.objectives.push_back({"difficulty", 0});
  for (Objective& objective : config.objectives) json[objective.name].read(objective.weight, 0, kLargest);
  if (config.difficulty.has_value() != (config.objectives.back().weight > 0)) {
    json["difficulty"].fail(R"(a weight here and the key "difficulty" need each other)");
  }
  if (!config.difficulty) config.objectives.pop_back();
  if (std::ranges::none_of(config.objectives, [](const Objective& one) { return one.weight > 0; })) {
    json.fail("at least one part must have a weight above 0");
  }
}

Matchup matchup_of(const Config& config, const Arena& arena, std::span<const double> attributes,
                   std::uint32_t level) {
  Matchup matchup = arena.matchup();
  if (!config.skills.empty()) matchup.skill = config.skills[level];
  for (std::size_t index = 0; index < attributes.size(); ++index) {
    matchup.*field_of(config.attributes[index]) = static_cast<float>(attributes[index]);
  }
  return matchup;
}

Result<Scores> evaluate(const Config& config, const Arena& arena, const Trial& trial) {
  const Matchup matchup = matchup_of(config, arena, trial.attributes, trial.level);
  Scores scores{.ran = std::vector<std::uint8_t>(trial.behavior.node_count())};
  std::vector<Fight> fights;
  for (const std::uint64_t seed : trial.seeds) {
    Result<Fight> fight = arena.fight(trial.behavior, matchup, seed, scores.ran);
    THRONG_TRY(fight);
    fights.push_back(*std::move(fight));
  }
  const FightMeasures measures = measure(fights);
  for (const auto& one : kMeasures) scores.parts.push_back(measures.*one.value);
  scores.wins = measures.enemy_wins;
  if (config.difficulty) {
    // Draws count against it, or an enemy that hides would pass for a hard one.
    const double draws = 1 - measures.enemy_wins - measures.player_wins;
    scores.parts.push_back(1 - std::abs(measures.player_wins - config.difficulty->player_wins) - draws / 2);
  }
  return scores;
}

Result<Problem> problem_of(const Config& config, const std::shared_ptr<const Arena>& arena) {
  const std::string& start = config.start.empty() ? arena->behavior_path() : config.start;
  if (start.empty()) {
    return Status::error(StatusCode::bad_data, "start: is missing, and the scene's enemy has no behavior");
  }
  Result<TreeDocument> document = load_trees(start);
  THRONG_TRY(document.status().at("start"));
  Problem problem{*std::move(document), arena->catalog(), config.nodes, config.attributes};
  for (const Range& range : config.attributes)
    problem.start_attributes.push_back(arena->matchup().*field_of(range));
  problem.objectives = config.objectives;
  problem.evaluate = [config, arena](const Trial& trial) { return evaluate(config, *arena, trial); };
  problem.fingerprint = arena->fingerprint();
  for (const float skill : config.skills) problem.fingerprint += formatted(" %a", skill);
  if (config.difficulty) problem.fingerprint += formatted(" wins %a", config.difficulty->player_wins);
  return problem;
}

}  // namespace

Result<Config> read_config(const std::string& path) {
  const auto file = JsonFile::read(path);
  THRONG_TRY(file);
  const JsonValue json = file->root();
  Config config{.path = path};
  json["scene"].required().read_path(config.scene);
  json["start"].read_path(config.start);
  json["generations"].read(config.generations, 1, 1000000);
  json["unseen_seeds"].read(config.unseen_seeds, 1, 100000);
  read_search(json, config.search);
  read_opponent(json["opponent"], config);
  for (const JsonValue& node : json["nodes"].items()) config.nodes.push_back(read_gene(node.required()));
  const JsonValue attributes = json["attributes"];
  for (const auto& known : kAttributes) {
    if (const JsonValue range = attributes[known.name]) {
      config.attributes.push_back(read_range(range, known.name, known.low, known.high));
    }
  }
  read_difficulty(json["difficulty"], config);
  read_fitness(json["fitness"], config);
  THRONG_TRY(file->finish());
  return config;
}

Experiment::Experiment(Config config, std::shared_ptr<const Arena> arena, Evolution evolution)
    : config_(std::move(config)), arena_(std::move(arena)), evolution_(std::move(evolution)) {}

Result<Experiment> Experiment::create(Config config, const Cluster* cluster) {
  Result<Arena> loaded = Arena::load(config.scene);
  THRONG_TRY(loaded.status().at("scene").at(config.path.c_str()));
  auto arena = std::make_shared<const Arena>(*std::move(loaded));
  Result<Problem> problem = problem_of(config, arena);
  THRONG_TRY(problem.status().at(config.path.c_str()));
  config.search.levels = std::max(static_cast<std::uint32_t>(config.skills.size()), 1U);
  Result<Evolution> evolution = Evolution::create(*std::move(problem), config.search, cluster);
  THRONG_TRY(evolution.status().at(config.path.c_str()));
  return Experiment(std::move(config), std::move(arena), *std::move(evolution));
}

Matchup Experiment::matchup(std::span<const double> attributes, std::uint32_t level) const {
  return matchup_of(config_, *arena_, attributes, level);
}

Result<std::vector<Member>> Experiment::score_unseen(std::span<const Candidate> candidates) const {
  std::vector<std::uint64_t> seeds(config_.unseen_seeds);
  std::iota(seeds.begin(), seeds.end(), 1);
  return evolution_.score(candidates, seeds, evolution_.level());
}

double Experiment::part(const Member& member, std::string_view name) const {
  const std::vector<Objective>& objectives = config_.objectives;
  return member.scores.parts[std::ranges::find(objectives, name, &Objective::name) - objectives.begin()];
}

}  // namespace throng::samples::survival
