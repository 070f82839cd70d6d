// Whole searches and their checkpoints, through the public API.
#include <cstring>
#include <set>

#include "base/stream.hpp"
#include "tests/kernel/evolution/toy.hpp"
#include "throng/file.hpp"

namespace throng::evolution {
namespace {

using test::fails;
using test::must;
using test::spelling;

Evolution searched(const Problem& problem, const SearchDef& def, int generations) {
  Evolution evolution = must(Evolution::create(problem, def));
  for (int generation = 0; generation < generations; ++generation) EXPECT_OK(evolution.step());
  return evolution;
}

TEST(Search, SpellsAWordThatRandomTreesDoNot) {
  const auto best_of = [](SearchMethod method) {
    return must(searched(spelling(), {.method = method, .population = 30}, 30).finals()).front();
  };
  const double random = best_of(SearchMethod::random).fitness;
  for (const SearchMethod method : {SearchMethod::weighted, SearchMethod::pareto, SearchMethod::climb}) {
    const Finalist best = best_of(method);
    EXPECT_EQ(best.scores.parts[0], 1) << static_cast<int>(method);
    EXPECT_NEAR(best.candidate.attributes[0], 7, 0.5);
    EXPECT_GT(best.fitness, random);
  }
}

TEST(Search, WithFixedSeedsTheBestNeverFallsAndIsTriedOnce) {
  for (const SearchMethod method : {SearchMethod::weighted, SearchMethod::climb}) {
    const Evolution evolution =
        searched(spelling(), {.method = method, .population = 8, .elites = 1, .fresh_seeds = false}, 20);
    EXPECT_TRUE(std::ranges::is_sorted(evolution.log(), {}, &GenerationLog::best));
    EXPECT_EQ(evolution.log().back().trials, 8U + 19 * 7);
  }
}

TEST(Search, TheSizePenaltyKeepsTreesSmall) {
  const auto mean_nodes = [](double penalty) {
    return searched(spelling(), {.population = 20, .size_penalty = penalty}, 15).log().back().mean_nodes;
  };
  EXPECT_LT(mean_nodes(0.3) + 3, mean_nodes(0));
}

TEST(Search, TheOpponentRisesOnlyWhenItIsBeaten) {
  Problem problem = spelling();
  problem.evaluate = [](const Trial& trial) -> Result<Scores> {
    EXPECT_TRUE(std::ranges::all_of(trial.seeds, [](std::uint64_t seed) { return seed >> 63 == 1; }));
    return Scores{{0, 0}, trial.level < 2 ? 0.7 : 0.5};
  };
  const Evolution evolution = searched(problem, {.population = 8, .levels = 5, .promote_at = 0.6}, 5);
  for (std::uint32_t row = 0; row < 5; ++row) EXPECT_EQ(evolution.log()[row].level, std::min(row, 2U));
  EXPECT_EQ(searched(problem, {.population = 8, .levels = 2}, 5).level(), 1U);
}

TEST(Search, TheParetoFrontSpansATradeOff) {
  Problem problem = spelling();
  problem.nodes.clear();
  problem.evaluate = [](const Trial& trial) -> Result<Scores> {
    const double x = trial.attributes[0] / 10;
    return Scores{{x, 1 - x * x}};
  };
  const auto finalists =
      must(searched(problem, {.method = SearchMethod::pareto, .population = 16}, 20).finals());
  std::set<int> fifths;
  for (const Finalist& finalist : finalists) {
    EXPECT_TRUE(finalist.on_front);
    fifths.insert(std::min(static_cast<int>(finalist.candidate.attributes[0] / 2), 4));
  }
  EXPECT_GE(fifths.size(), 4U);
}

TEST(Search, SpacingGivesDistinctAnswersToOneQuestion) {
  Problem problem = spelling();
  problem.nodes.clear();
  problem.attributes.push_back({"y", 0, 10});
  problem.evaluate = [](const Trial& trial) -> Result<Scores> {
    return Scores{{1 - std::abs(trial.attributes[0] + trial.attributes[1] - 10) / 10, 0}};
  };
  const auto five = must(searched(problem, {.elites = 16, .spacing = 0.12, .finalists = 5}, 10).finals());
  ASSERT_EQ(five.size(), 5U);
  std::set<double> xs;
  for (const Finalist& finalist : five) {
    EXPECT_GT(finalist.scores.parts[0], 0.97);
    xs.insert(finalist.candidate.attributes[0]);
  }
  EXPECT_GT(*xs.rbegin() - *xs.begin(), 4);
}

TEST(Search, FinalsCutWhatNeverRanAndScoreWhatIsLeft) {
  Problem problem = spelling();
  problem.start = test::document_of("<Fallback><A/><B/><C/></Fallback>");
  problem.evaluate = [](const Trial& trial) -> Result<Scores> {
    const std::string letters = test::leaves_of(trial.behavior);
    Scores scores{{letters == "ABC" ? 1 : letters == "AB" ? 0.75 : 0, 0}};
    if (letters == "ABC") scores.ran = {1, 1, 1, 0};
    return scores;
  };
  const SearchDef def{
      .method = SearchMethod::climb, .population = 2, .elites = 1, .tournament = 1, .finalists = 1};
  const Finalist best = must(searched(problem, def, 1).finals()).front();
  EXPECT_EQ(best.candidate.tree, test::tree_of("<Fallback><A/><B/></Fallback>"));
  ASSERT_EQ(best.pruned.size(), 1U);
  EXPECT_TRUE(best.pruned[0].path == "Fallback/C[3]" && !best.pruned[0].provable);
  EXPECT_EQ(best.scores.parts[0], 0.75);
}

TEST(Search, AFailedTrialLeavesTheSearchAsItWas) {
  const std::pair<Result<Scores>, const char*> faults[] = {
      {Status::error(StatusCode::invalid_argument, "no arena"), "no arena"},
      {Scores{{NAN, 0}}, "finite"},
      {Scores{{1}}, "one part for each"},
      {Scores{{1, 1}, 2}, "wins"}};
  for (const auto& [fault, words] : faults) {
    Problem problem = spelling();
    problem.evaluate = [result = fault](const Trial&) { return result; };
    Evolution evolution = must(Evolution::create(problem, {}));
    EXPECT_TRUE(fails(evolution.step(), StatusCode::invalid_argument, words));
    EXPECT_TRUE(evolution.log().empty());
    EXPECT_TRUE(fails(evolution.finals(), StatusCode::invalid_argument, "step"));
  }
}

TEST(Search, BadSettingsAreRefusedByName) {
  using Change = void (*)(Problem&, SearchDef&);
  const std::pair<Change, const char*> cases[] = {
      {[](Problem&, SearchDef& def) { def.population = 1; }, "population is 1, but must be from 2"},
      {[](Problem&, SearchDef& def) { def.elites = def.population; }, "elites"},
      {[](Problem&, SearchDef& def) { def.crossover = NAN; }, "crossover"},
      {[](Problem&, SearchDef& def) { def.max_depth = 1; }, "max_depth: is 1, but the starting tree is 2"},
      {[](Problem& p, SearchDef&) { p.evaluate = {}; }, "evaluate"},
      {[](Problem& p, SearchDef&) {
         p.objectives = {{"a", 0}};
       },
       "objectives"},
      {[](Problem& p, SearchDef&) { p.attributes[0].low = 11; }, "attributes: x: the low end"},
      {[](Problem& p, SearchDef&) { p.nodes = {{"Sequence"}}; }, "a leaf"},
      {[](Problem& p, SearchDef&) { p.nodes[3].type = "Sequense"; }, "nodes[3]: unknown node"},
      {[](Problem& p, SearchDef&) { p.nodes[5].ranges.clear(); }, "nodes[5]: Timeout needs port"},
      {[](Problem& p, SearchDef&) { p.nodes[5].ranges[0].name = "msex"; }, "no port \"msex\""},
      {[](Problem& p, SearchDef&) { p.nodes[5].ranges[0].low = 0.5; }, "whole numbers"},
      {[](Problem& p, SearchDef&) { p.start.trees[0].root.type = "Nonsense"; }, "start: "}};
  for (const auto& [change, words] : cases) {
    Problem problem = spelling();
    SearchDef def;
    change(problem, def);
    const std::string message = Evolution::create(problem, def).status().message();
    EXPECT_NE(message.find(words), std::string::npos) << words << " is not in: " << message;
  }
}

TEST(Checkpoint, NoStopAndNoThreadCountChangesASearch) {
  for (const SearchMethod method : {SearchMethod::weighted, SearchMethod::pareto, SearchMethod::climb}) {
    SearchDef def{.method = method, .population = 12, .levels = 3, .promote_at = 0.4, .threads = 1};
    def.fresh_seeds = method != SearchMethod::climb;
    const Evolution whole = searched(spelling(), def, 8);
    def.threads = 2;
    std::vector<std::byte> saved = searched(spelling(), def, 0).checkpoint();
    for (int generation = 0; generation < 8; ++generation) {
      Evolution resumed = searched(spelling(), def, 0);
      ASSERT_OK(resumed.resume(saved));
      ASSERT_OK(resumed.step());
      ASSERT_OK(resumed.finals());
      saved = resumed.checkpoint();
    }
    EXPECT_EQ(saved, whole.checkpoint());
  }
}

TEST(Checkpoint, OfAnotherSearchIsRefusedWithWhatDiffers) {
  const std::vector<std::byte> saved = searched(spelling(), {.population = 8}, 1).checkpoint();
  EXPECT_TRUE(fails(searched(spelling(), {.seed = 2, .population = 8}, 0).resume(saved), StatusCode::mismatch,
                    "\"seed\""));
  Problem other = spelling();
  other.nodes.pop_back();
  EXPECT_TRUE(fails(searched(other, {.population = 8}, 0).resume(saved), StatusCode::mismatch, "\"nodes\""));
}

TEST(Checkpoint, DamageIsRefusedOrHarmless) {
  const SearchDef def{.population = 4, .elites = 1, .threads = 1};
  Evolution evolution = searched(spelling(), def, 2);
  const std::vector<std::byte> saved = evolution.checkpoint();
  const std::size_t body = saved.size() - sizeof(std::uint64_t);
  int accepted = 0;
  for (std::size_t at = 0; at < body; ++at) {
    EXPECT_FALSE(evolution.resume(std::span(saved).first(at)).ok());
    std::vector<std::byte> damaged = saved;
    damaged[at] ^= std::byte{0x41};
    const std::uint64_t checksum = hash_bytes(std::span(damaged).first(body));
    std::memcpy(&damaged[body], &checksum, sizeof checksum);
    if (evolution.resume(damaged)) {
      ++accepted;
      ASSERT_OK(evolution.step());
      ASSERT_OK(evolution.resume(saved));
    }
    ASSERT_EQ(evolution.checkpoint(), saved) << at;
  }
  EXPECT_GT(accepted, 0) << "the checksum stopped everything, so the reader went untested";
}

TEST(Checkpoint, OfVersion1KeepsOpening) {
  Evolution evolution = searched(spelling(), {.population = 6, .elites = 2}, 0);
  ASSERT_OK(evolution.resume(
      must(read_file(test::source_path("tests/kernel/evolution/version-1.checkpoint").c_str()))));
  ASSERT_EQ(evolution.log().size(), 3U);
  const Member& best = evolution.population().front();
  const std::uint64_t seed = 1;
  EXPECT_EQ(must(evolution.score({&best.candidate, 1}, {&seed, 1}, 0))[0].fitness,
            evolution.log().back().best);
  EXPECT_OK(evolution.step());
}

}  // namespace
}  // namespace throng::evolution
