#include "checkpoint.hpp"

#include <algorithm>
#include <cmath>

namespace throng::evolution {
namespace {

constexpr std::string_view kMagic = "THRNGEVO";
constexpr std::uint32_t kVersion = 1;

void put_count(Writer& out, std::size_t count) { out.put(static_cast<std::uint32_t>(count)); }

void put_tree(Writer& out, const TreeNode& node) {
  out.put_text(node.type);
  put_count(out, node.attributes.size());
  for (const Attribute& attribute : node.attributes) {
    out.put_text(attribute.name);
    out.put_text(attribute.value);
  }
  put_count(out, node.children.size());
  for (const TreeNode& child : node.children) put_tree(out, child);
}

TreeNode get_tree(Reader& in, std::uint32_t depth_left, std::uint32_t& nodes_left) {
  TreeNode node;
  if (!in.require(depth_left > 0 && nodes_left-- > 0, "a tree is over the limits")) return node;
  node.type = in.get_text();
  node.attributes.resize(in.get_count(8));
  for (Attribute& attribute : node.attributes) {
    attribute.name = in.get_text();
    attribute.value = in.get_text();
  }
  for (std::uint32_t count = in.get_count(12); count > 0 && in.ok(); --count) {
    node.children.push_back(get_tree(in, depth_left - 1, nodes_left));
  }
  return node;
}

double get_number(Reader& in) {
  const auto number = in.get<double>();
  constexpr double kLargestStored = 1e150;  // Beyond any weighted score, and safe to add up.
  in.require(std::abs(number) <= kLargestStored, "a number is too large, or not finite");
  return number;
}

void put_ranges(Writer& out, std::span<const Range> ranges) {
  for (const Range& range : ranges) {
    out.put_text(range.name);
    out.put(range.low, range.high);
  }
}

struct Setting {
  std::string_view name;
  std::uint64_t hash;
};

/// What a resumed search must share with the first. The finals and the threads may differ.
std::vector<Setting> settings_of(const Problem& problem, const SearchDef& def) {
  Writer game, start, nodes, attributes, objectives;
  game.put_text(problem.fingerprint);
  for (const Tree& tree : problem.start.trees) put_tree(start, tree.root);
  for (const Gene& gene : problem.nodes) {
    put_tree(nodes, {gene.type, gene.fixed});
    put_ranges(nodes, gene.ranges);
    nodes.put(gene.can_succeed);
    nodes.put(gene.can_fail);
  }
  put_ranges(attributes, problem.attributes);
  put_numbers(attributes, problem.start_attributes);
  for (const Objective& objective : problem.objectives) {
    objectives.put_text(objective.name);
    objectives.put(objective.weight);
  }
  const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
  return {{"seed", def.seed},
          {"method", static_cast<std::uint64_t>(def.method)},
          {"population", def.population},
          {"elites", def.elites},
          {"tournament", def.tournament},
          {"crossover", bits(def.crossover)},
          {"mutation", bits(def.mutation)},
          {"max_depth", def.max_depth},
          {"max_nodes", def.max_nodes},
          {"size_penalty", bits(def.size_penalty)},
          {"spacing", bits(def.spacing)},
          {"seeds", def.seeds},
          {"fresh_seeds", def.fresh_seeds},
          {"levels", def.levels},
          {"promote_at", bits(def.promote_at)},
          {"start", start.hash()},
          {"nodes", nodes.hash()},
          {"attributes", attributes.hash()},
          {"objectives", objectives.hash()},
          {"game", game.hash()}};
}

Status check_settings(Reader in, const std::vector<Setting>& ours) {
  for (std::uint32_t count = in.get_count(12); count > 0; --count) {
    const std::string name(in.get_text());
    const auto hash = in.get<std::uint64_t>();
    THRONG_TRY(in.status());
    const auto same = std::ranges::find(ours, name, &Setting::name);
    if (same == ours.end() || same->hash != hash) {
      return Status::error(StatusCode::mismatch, "the checkpoint is of another search: \"%.40s\" differs",
                           name.c_str());
    }
  }
  return in.status();
}

Status read_log(Reader in, const Problem& problem, const SearchDef& def, std::vector<GenerationLog>& log) {
  log.resize(in.get_count(52));
  for (GenerationLog& row : log) {
    row.level = in.get<std::uint32_t>();
    in.require(row.level < def.levels, "a level is out of range");
    for (double* number : {&row.best, &row.mean, &row.mean_nodes, &row.wins}) *number = get_number(in);
    in.get_each(row.trials, row.pruned);
    row.parts = get_numbers(in, problem.objectives.size());
  }
  return in.status();
}

Status read_population(Reader in, const Problem& problem, const SearchDef& def, Progress& progress) {
  const std::uint32_t count = in.get_count(36);
  if (!in.require(count == (progress.log.empty() ? 0 : def.population),
                  "the population has the wrong size")) {
    return in.status();
  }
  progress.population.resize(count);
  for (Member& member : progress.population) {
    std::uint32_t nodes_left = def.max_nodes;
    member.candidate.tree = get_tree(in, def.max_depth, nodes_left);
    member.candidate.attributes = get_numbers(in, problem.attributes.size());
    for (std::size_t index = 0; index < problem.attributes.size(); ++index) {
      const double value = member.candidate.attributes[index];
      in.require(value >= problem.attributes[index].low && value <= problem.attributes[index].high,
                 "an attribute is out of its range");
    }
    member.scores.parts = get_numbers(in, problem.objectives.size());
    member.scores.wins = get_number(in);
    member.fitness = get_number(in);
  }
  return in.status();
}

}  // namespace

void put_numbers(Writer& out, std::span<const double> numbers) {
  put_count(out, numbers.size());
  out.put_all(numbers);
}

std::vector<double> get_numbers(Reader& in, std::size_t count) {
  in.require(in.get<std::uint32_t>() == count, "a list has the wrong length");
  std::vector<double> numbers(count);
  for (double& number : numbers) number = get_number(in);
  return numbers;
}

std::uint64_t hash_of(const Candidate& candidate) {
  Writer out;
  put_tree(out, candidate.tree);
  put_numbers(out, candidate.attributes);
  return out.hash();
}

std::vector<std::byte> write_checkpoint(const Progress& progress, const Problem& problem,
                                        const SearchDef& def) {
  Writer out(kMagic, kVersion);
  out.section("SETS");
  const std::vector<Setting> settings = settings_of(problem, def);
  put_count(out, settings.size());
  for (const Setting& setting : settings) {
    out.put_text(setting.name);
    out.put(setting.hash);
  }
  out.section("LOGS");
  put_count(out, progress.log.size());
  for (const GenerationLog& row : progress.log) {
    out.put(row.level);
    for (const double number : {row.best, row.mean, row.mean_nodes, row.wins}) out.put(number);
    out.put(row.trials, row.pruned);
    put_numbers(out, row.parts);
  }
  out.section("POPS");
  put_count(out, progress.population.size());
  for (const Member& member : progress.population) {
    put_tree(out, member.candidate.tree);
    put_numbers(out, member.candidate.attributes);
    put_numbers(out, member.scores.parts);
    out.put(member.scores.wins, member.fitness);
  }
  return out.finish();
}

Result<Progress> read_checkpoint(std::span<const std::byte> bytes, const Problem& problem,
                                 const SearchDef& def) {
  const Result<Container> file = Container::open(bytes, kMagic, kVersion, "checkpoint");
  THRONG_TRY(file);
  THRONG_TRY(check_settings(file->section("SETS"), settings_of(problem, def)));
  Progress progress;
  THRONG_TRY(read_log(file->section("LOGS"), problem, def, progress.log));
  THRONG_TRY(read_population(file->section("POPS"), problem, def, progress));
  return progress;
}

}  // namespace throng::evolution
