// The generations of a search, and its finals: a genetic algorithm with tournament selection and elitism,
// NSGA-II (see ranking.cpp), a (1 + lambda) hill climb, or random search.
#include "throng/evolution.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "breeder.hpp"
#include "checkpoint.hpp"
#include "fitness.hpp"
#include "jobs/float_mode.hpp"
#include "pruning.hpp"
#include "validate.hpp"

namespace throng::evolution {

namespace {

enum Stream : std::uint8_t { breeding, training, final_round };

/// The top bit is set in the search's own seeds, so that every smaller one is unseen.
constexpr std::uint64_t kFirstSearchSeed = std::uint64_t{1} << 63;

/// A twin would be tried for nothing, but a small space may hold nothing new.
constexpr int kTriesForNewChild = 8;

Candidate start_of(const Problem& problem, const GenePool& pool) {
  Candidate start{pool.start(), problem.start_attributes};
  start.attributes.resize(problem.attributes.size());
  for (std::size_t index = 0; index < start.attributes.size(); ++index) {
    const Range& range = problem.attributes[index];
    double& value = start.attributes[index];
    value = problem.start_attributes.empty() ? NumericGene(range, false).rounded((range.low + range.high) / 2)
                                             : std::clamp(value, range.low, range.high);
  }
  return start;
}

GenerationLog summary_of(std::span<const Member> ranked) {
  const Member& best = *std::ranges::max_element(ranked, {}, &Member::fitness);
  GenerationLog row{.best = best.fitness, .parts = best.scores.parts};
  for (const Member& member : ranked) {
    row.mean += member.fitness;
    row.mean_nodes += count_nodes(member.candidate.tree);
  }
  row.mean /= static_cast<double>(ranked.size());
  row.mean_nodes /= static_cast<double>(ranked.size());
  const std::span<const Member> better_half = ranked.first(ranked.size() / 2);
  for (const Member& member : better_half) row.wins += member.scores.wins;
  row.wins /= static_cast<double>(better_half.size());
  return row;
}

}  // namespace

struct Evolution::Parts {
  Parts(Problem given, const SearchDef& settings, GenePool genes, const Cluster* cluster)
      : problem(std::move(given)),
        def(settings),
        pool(std::move(genes)),
        breeder(pool, problem.attributes, def),
        evaluator{problem, def, pool, cluster != nullptr ? *cluster : alone},
        start(start_of(problem, pool)) {}

  Random rng(Stream stream, std::uint64_t key) const { return Random(def.seed).fork(stream).fork(key); }

  std::vector<std::uint64_t> seeds(Stream stream, std::uint64_t key, std::uint32_t count) const {
    Random random = rng(stream, key);
    std::vector<std::uint64_t> all(count);
    for (std::uint64_t& seed : all) seed = random.bits() | kFirstSearchSeed;
    return all;
  }

  std::uint32_t next_level() const {
    if (progress.log.empty()) return 0;
    const GenerationLog& last = progress.log.back();
    return std::min(last.level + (last.wins >= def.promote_at ? 1 : 0), def.levels - 1);
  }

  std::size_t survivor_count() const {
    if (progress.population.empty()) return 0;
    if (def.method == SearchMethod::pareto) return def.population;
    return def.method == SearchMethod::climb ? 1 : def.elites;
  }

  std::size_t child_count() const {
    const bool competes = def.method == SearchMethod::pareto || def.method == SearchMethod::random;
    return competes ? def.population : def.population - survivor_count();
  }

  const Candidate& tournament(Random& random) const {
    std::uint32_t best = def.population;
    for (std::uint32_t round = 0; round < def.tournament; ++round) {
      best = std::min(best, random.below(def.population));
    }
    return progress.population[best].candidate;
  }

  /// The start, a few of its mutants, and random trees.
  Candidate founder(std::size_t index, Random& random) const {
    if (index == 0) return start;
    const bool mutant = def.method == SearchMethod::climb || index % 4 == 0;
    return mutant ? breeder.mutated(start, random) : breeder.random(random);
  }

  Candidate child(std::size_t index, Random& random) const {
    if (def.method == SearchMethod::random) return breeder.random(random);
    if (progress.population.empty()) return founder(index, random);
    if (def.method == SearchMethod::climb) return breeder.mutated(progress.population[0].candidate, random);
    const Candidate& first = tournament(random);
    if (random.uniform() >= def.crossover) return breeder.mutated(first, random);
    const Candidate& second = tournament(random);
    Candidate crossed = breeder.crossed(first, second, random);
    return random.uniform() < def.mutation ? breeder.mutated(std::move(crossed), random) : crossed;
  }

  /// Adds the children after the survivors. Returns how many dead branches it cut from them.
  std::uint32_t breed(std::vector<Member>& members) const {
    std::set<std::uint64_t> known;
    for (const Member& member : members) known.insert(hash_of(member.candidate));
    std::size_t pruned = 0;
    for (std::size_t index = 0; index < child_count(); ++index) {
      Random random = rng(breeding, progress.log.size()).fork(index);
      Candidate born;
      std::size_t cuts = 0;
      for (int tries = 0; tries < kTriesForNewChild; ++tries) {
        born = child(index, random);
        // The start stays whole until the finals, which name what they cut.
        cuts = born.tree == start.tree ? 0 : prune_unreachable(born.tree, pool).size();
        if (known.insert(hash_of(born)).second) break;
      }
      pruned += cuts;
      members.push_back({std::move(born)});
    }
    return static_cast<std::uint32_t>(pruned);
  }

  template <typename Members>
  std::vector<Point> points_of(const Members& members) const {
    std::vector<Point> points;
    points.reserve(members.size());
    for (const Member& member : members) points.push_back(evaluator.point_of(member));
    return points;
  }

  void rank(std::vector<Member>& members) const {
    std::ranges::stable_sort(members, std::greater(), &Member::fitness);
    if (def.method == SearchMethod::pareto) {
      std::vector<Member> ordered;
      for (const std::size_t index : pareto_order(points_of(members))) {
        ordered.push_back(std::move(members[index]));
      }
      members = std::move(ordered);
    }
    clear_niches(members, problem.attributes, def.spacing);
  }

  /// The fittest, and then those whom tournaments prefer.
  std::vector<Member> leaders() const {
    std::vector<Member> members = progress.population;
    const auto fittest = std::ranges::max_element(members, {}, &Member::fitness);
    std::rotate(members.begin(), fittest, fittest + 1);
    const std::size_t spaced = clear_niches(members, problem.attributes, def.spacing);
    members.resize(std::min<std::size_t>(spaced, def.finalists));
    return members;
  }

  /// Nodes draw random numbers by their place, so a pruned tree has to be tried again.
  Status prune(std::vector<Finalist>& finalists, std::span<const std::uint64_t> final_seeds) const {
    std::vector<Member> changed;
    std::vector<Member*> places;
    for (Finalist& finalist : finalists) {
      Candidate candidate = finalist.candidate;
      std::ranges::move(prune_unused(candidate.tree, finalist.scores.ran, pool),
                        std::back_inserter(finalist.pruned));
      if (candidate == finalist.candidate) continue;
      changed.push_back({std::move(candidate)});
      places.push_back(&finalist);
    }
    THRONG_TRY(evaluator.score(changed, final_seeds, progress.log.back().level));
    for (std::size_t index = 0; index < changed.size(); ++index) *places[index] = std::move(changed[index]);
    return {};
  }

  const Cluster alone;
  const Problem problem;
  const SearchDef def;
  const GenePool pool;
  const Breeder breeder;
  const FitnessEvaluator evaluator;
  const Candidate start;
  Progress progress;
};

Evolution::Evolution(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Evolution::Evolution(Evolution&& other) noexcept = default;
Evolution& Evolution::operator=(Evolution&& other) noexcept = default;
Evolution::~Evolution() = default;

Result<Evolution> Evolution::create(Problem problem, const SearchDef& def, const Cluster* cluster) {
  const FloatMode mode;
  THRONG_TRY(check_search(def));
  THRONG_TRY(check_problem(problem, def));
  Result<GenePool> pool = GenePool::create(problem);
  THRONG_TRY(pool);
  THRONG_TRY(check_start(pool->start(), def));
  return Evolution(std::make_unique<Parts>(std::move(problem), def, *std::move(pool), cluster));
}

Status Evolution::step() {
  const FloatMode mode;
  const SearchDef& def = parts_->def;
  Progress& progress = parts_->progress;
  const std::size_t survivors = parts_->survivor_count();
  std::vector<Member> members(progress.population.begin(), progress.population.begin() + survivors);
  const std::uint32_t pruned = parts_->breed(members);

  const std::uint32_t next_level = parts_->next_level();
  const bool scores_hold = !def.fresh_seeds && next_level == level();
  const std::span<Member> untried = std::span(members).subspan(scores_hold ? survivors : 0);
  const std::size_t trials = untried.size();
  const auto seeds = parts_->seeds(training, def.fresh_seeds ? progress.log.size() : 0, def.seeds);
  THRONG_TRY(parts_->evaluator.score(untried, seeds, next_level));
  parts_->rank(members);
  members.resize(def.population);
  for (Member& member : members) member.scores.ran.clear();  // Only the finals use it.

  GenerationLog row = summary_of(members);
  row.level = next_level;
  row.trials = (progress.log.empty() ? 0 : progress.log.back().trials) + trials;
  row.pruned = pruned;
  progress.log.push_back(std::move(row));
  progress.population = std::move(members);
  return {};
}

std::span<const GenerationLog> Evolution::log() const { return parts_->progress.log; }
std::span<const Member> Evolution::population() const { return parts_->progress.population; }
std::uint32_t Evolution::level() const { return log().empty() ? 0 : log().back().level; }
const Candidate& Evolution::start() const { return parts_->start; }

Result<std::vector<Finalist>> Evolution::finals() const {
  if (log().empty()) return Status::error(StatusCode::invalid_argument, "finals need a step before them");
  const FloatMode mode;
  const bool trees_vary = !parts_->pool.empty();
  std::vector<Member> leaders = parts_->leaders();
  std::vector<Finalist> finalists(leaders.size());
  for (std::size_t index = 0; trees_vary && index < leaders.size(); ++index) {
    finalists[index].pruned = prune_unreachable(leaders[index].candidate.tree, parts_->pool);
  }
  const auto seeds = parts_->seeds(final_round, 0, parts_->def.final_seeds);
  THRONG_TRY(parts_->evaluator.score(leaders, seeds, level()));
  for (std::size_t index = 0; index < leaders.size(); ++index) {
    static_cast<Member&>(finalists[index]) = std::move(leaders[index]);
  }
  if (trees_vary) THRONG_TRY(parts_->prune(finalists, seeds));

  std::ranges::stable_sort(finalists, std::greater(), &Member::fitness);
  std::set<std::uint64_t> known;
  std::vector<Finalist> distinct;
  for (Finalist& finalist : finalists) {
    if (known.insert(hash_of(finalist.candidate)).second) distinct.push_back(std::move(finalist));
  }
  const std::vector<std::uint32_t> fronts = front_numbers(parts_->points_of(distinct));
  for (std::size_t index = 0; index < distinct.size(); ++index) distinct[index].on_front = fronts[index] == 0;
  return distinct;
}

Result<std::vector<Member>> Evolution::score(std::span<const Candidate> candidates,
                                             std::span<const std::uint64_t> seeds,
                                             std::uint32_t level) const {
  if (seeds.empty() || level >= parts_->def.levels) {
    return Status::error(StatusCode::invalid_argument, "a trial needs a seed, and a level below %u",
                         parts_->def.levels);
  }
  const FloatMode mode;
  std::vector<Member> members;
  for (const Candidate& candidate : candidates) {
    if (candidate.attributes.size() != start().attributes.size()) {
      return Status::error(StatusCode::invalid_argument, "a candidate needs one value for each attribute");
    }
    members.push_back({candidate});
  }
  THRONG_TRY(parts_->evaluator.score(members, seeds, level));
  return members;
}

TreeDocument Evolution::document(const TreeNode& tree) const {
  TreeDocument document = parts_->pool.document(tree);
  // Only the palette tells which nodes BehaviorTree.CPP has itself, and so must not be described.
  if (const Result<TreeDocument> palette = parse_trees(parts_->problem.catalog.to_xml())) {
    document.models.insert(document.models.end(), palette->models.begin(), palette->models.end());
  }
  return document;
}

std::vector<std::byte> Evolution::checkpoint() const {
  return write_checkpoint(parts_->progress, parts_->problem, parts_->def);
}

Status Evolution::resume(std::span<const std::byte> checkpoint) {
  Result<Progress> progress = read_checkpoint(checkpoint, parts_->problem, parts_->def);
  THRONG_TRY(progress);
  for (const Member& member : progress->population) {
    THRONG_TRY(parts_->pool.compile(member.candidate.tree).status().at("a tree of the checkpoint"));
  }
  parts_->progress = *std::move(progress);
  return {};
}

}  // namespace throng::evolution
