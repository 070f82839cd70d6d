// The arena game, and `throng evolve` as a user runs it.
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "rules/combat.hpp"
#include "survival/results.hpp"
#include "tests/kernel/evolution/toy.hpp"
#include "tests/support/scratch.hpp"

namespace throng::samples::survival {
namespace {

using test::has;
using test::must;
using test::sample_scene;
using test::split;

Experiment sample() { return must(Experiment::create(must(read_config(sample_scene("survival-evolve"))))); }

TEST(Survival, HidingDoesNotWin) {
  const Experiment experiment = sample();
  const Candidate rivals[] = {
      experiment.evolution().start(),
      {test::tree_of("<Block/>")},
      {test::tree_of("<Fallback><TakeCover/><Recover/></Fallback>")},
      {test::tree_of(R"(<ReactiveFallback><Flee distance="30"/><Recover/></ReactiveFallback>)")}};
  const std::vector<Member> scored = must(experiment.score_unseen(rivals));
  double outlasted = 0;
  for (const Member& hider : std::span(scored).subspan(1)) {
    EXPECT_LT(hider.fitness, scored[0].fitness / 4);
    EXPECT_EQ(hider.scores.wins, 0);
    outlasted = std::max(outlasted, 1 - experiment.part(hider, "player_wins"));
  }
  EXPECT_GT(outlasted, 0.5) << "nobody hid until the time ran out";
}

TEST(Survival, SkillAndAttributesSetTheDifficulty) {
  const Arena arena = must(Arena::load(sample_scene("survival-arena")));
  const auto wins = [&](const char* tree, float skill, float health) {
    const Behavior behavior =
        must(load_behavior(test::source_path("samples/scenes/") + tree, arena.catalog()));
    Matchup matchup = arena.matchup();
    matchup.skill = skill;
    matchup.health = health;
    int count = 0;
    for (int seed = 1; seed <= 20; ++seed)
      count += must(arena.fight(behavior, matchup, seed)).victor == Victor::enemy;
    return count;
  };
  EXPECT_GE(wins("survival-enemy.xml", 0, 100), 12);
  EXPECT_LE(wins("survival-enemy.xml", 1, 100), 4);
  EXPECT_GE(wins("survival-enemy.xml", 1, 1000), 16);
  EXPECT_GE(wins("survival-evolved.xml", 0.4F, 200), 10);
}

class Evolve : public test::Scratch {
 protected:
  static constexpr const char* kNodes = R"("nodes": [{"type": "Sequence"}, {"type": "ReactiveFallback"},
      {"type": "Chase", "ports": {"within": [1, 4], "speed": 1}}, {"type": "Attack"}, {"type": "Block"}])";
  static constexpr const char* kFitness = R"("fitness": {"damage": 1, "interest": 1})";

  std::string config(const std::string& keys,
                     const std::string& scene = sample_scene("survival-arena")) const {
    return write("c.json",
                 R"({"population": 7, "seeds": 2, "finalists": 4, "final_seeds": 3, "unseen_seeds": 3,
        "generations": 12, "scene": ")" +
                     scene + "\",\n" + keys + "}");
  }
  std::string usual(const std::string& more = "") const {
    return config(more + kNodes + ", " + kFitness +
                  R"(, "opponent": {"skills": [0, 0.5], "promote_at": 0.3})");
  }

  void evolve(const std::string& options) const {
    const Run run = throng({"evolve c.json", options});
    EXPECT_EQ(run.exit, 0) << run.error;
  }

  void expect_same(const std::string& one, const std::string& other) const {
    for (const char* file : {"/best.xml", "/log.csv", "/front.csv", "/checkpoint"}) {
      EXPECT_FALSE(read(one + file).empty());
      EXPECT_TRUE(read(one + file) == read(other + file)) << other << file;
    }
  }

  /// On this machine alone, over shared memory.
  int launch(const std::string& options) const {
    const std::string line =
        "cd '" + path("") + "' && '" THRONG_MPIEXEC "' -n 2 --oversubscribe --bind-to none" +
        " --mca pml ob1 --mca btl self,vader --mca plm isolated --mca oob_tcp_if_include lo" +
        (geteuid() == 0 ? " --allow-run-as-root" : "") + " '" THRONG_COMMAND "' evolve c.json " + options +
        " >mpi.txt 2>&1";
    const int status = std::system(line.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
};

TEST_F(Evolve, GivesTheSameBytesOnAnyThreadsAndAfterAKill) {
  usual();
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    execl(THRONG_COMMAND, "throng", "evolve", path("c.json").c_str(), "--out", path("killed").c_str(),
          "--generations", "100000", nullptr);
    _exit(127);
  }
  while (split(read("killed/log.csv"), '\n').size() < 3) {
    ASSERT_EQ(waitpid(child, nullptr, WNOHANG), 0) << "it ended by itself";
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);

  const std::size_t generations = split(read("killed/log.csv"), '\n').size() + 8;
  const std::string length = " --generations " + std::to_string(generations);
  evolve("--out killed --resume" + length);
  evolve("--out one --threads 1" + length);
  evolve("--out two --threads 2" + length);
  expect_same("one", "two");
  expect_same("one", "killed");
  EXPECT_EQ(split(read("one/log.csv"), '\n').size(), generations + 1);
  EXPECT_TRUE(read("one/log.csv").starts_with("generation,best,mean,"));
  evolve("--out other --seed 2" + length);
  EXPECT_NE(read("one/log.csv"), read("other/log.csv"));
}

TEST_F(Evolve, GivesTheSameBytesOnTwoMpiRanks) {
  if (std::string(THRONG_MPIEXEC).empty()) GTEST_SKIP() << "built without MPI";
  usual();
  evolve("--out alone");
  evolve("--out ranks --generations 4");
  ASSERT_EQ(launch("--out ranks --resume"), 0) << read("mpi.txt");
  EXPECT_TRUE(has(read("mpi.txt"), "2 processes"));
  expect_same("alone", "ranks");
  EXPECT_EQ(launch("--out ranks --resume --seed 5"), 2);
  EXPECT_TRUE(has(read("mpi.txt"), "\"seed\" differs"));
}

TEST_F(Evolve, TheFrontOpensAndItsScenesReplayItsFights) {
  usual(R"("method": "pareto", "attributes": {"speed": [3, 5], "damage": [5, 9]}, )");
  evolve("--out out");
  EXPECT_TRUE(has(read("out/best.xml"), R"(<Action ID="Attack")"));
  EXPECT_TRUE(has(read("out/best.dot"), "digraph"));
  EXPECT_TRUE(read("out/chart.png").starts_with("\x89PNG"));
  const std::vector<std::string> rows = split(read("out/front.csv"), '\n'), header = split(rows.at(0), ',');
  const std::size_t damage = std::ranges::find(header, "damage") - header.begin();
  ASSERT_GE(rows.size(), 3U);
  for (const std::string& row : std::span(rows).subspan(2)) {
    const std::vector<std::string> fields = split(row, ',');
    Scene scene = must(read_scene(path("out/" + fields[0] + ".json")));
    double taken = 0;
    for (scene.world.seed = 1; scene.world.seed <= 3; ++scene.world.seed) {
      Simulation simulation = must(Simulation::create(scene));
      ASSERT_OK(simulation.run());
      taken += 100 - health_of(simulation.world(), simulation.agents()[0]);
    }
    EXPECT_NEAR(taken / 300, std::stod(fields.at(damage)), 1e-5) << row;
  }
  EXPECT_EQ(throng({"check out/best.json"}).exit, 0);
}

TEST_F(Evolve, ATeamFightsTogether) {
  std::ostringstream text;
  text << std::ifstream(sample_scene("survival-arena")).rdbuf();
  std::string scene = text.str();
  const std::string lone = R"("enemy", "count": 1)";
  scene.replace(scene.find(lone), lone.size(), R"("enemy", "count": 4)");
  for (const char* file : {"survival-arena.obj", "survival-enemy.xml"}) {
    std::filesystem::copy(test::source_path("samples/scenes/") + file, path(file));
  }
  const Arena arena = must(Arena::load(write("team.json", scene)));
  const Fight fight =
      must(arena.fight(must(load_behavior(arena.behavior_path(), arena.catalog())), arena.matchup(), 1));
  EXPECT_EQ(fight.victor, Victor::enemy);
  ASSERT_EQ(fight.team.size(), 4U);
  EXPECT_GT(std::ranges::count_if(fight.team, [](const Fighter& one) { return one.damage > 0; }), 1);
  EXPECT_NEAR(measure({&fight, 1}).damage, 1, 1e-6);
}

TEST_F(Evolve, ADifficultyIsMetOrReported) {
  const std::string goal =
      R"("fitness": {"difficulty": 1}, "difficulty": {"player_wins": 0, "enemies": 2}, )";
  config(goal + R"("spacing": 0.1, "attributes": {"health": [20, 900], "damage": [10, 90]})");
  evolve("--out hard");
  EXPECT_EQ(split(read("hard/front.csv"), '\n').size(), 4U);
  config(goal + R"("attributes": {"health": [1, 2]})");
  const Run hopeless = throng({"evolve c.json --out weak --generations 1"});
  EXPECT_EQ(hopeless.exit, 1);
  EXPECT_TRUE(has(hopeless.out, "2 of 2 enemies miss"));
  evolve("--out weak --generations 1 --player-wins 1");
}

TEST_F(Evolve, ABadConfigIsRefusedBeforeAnyWork) {
  const auto expect_refusal = [&](const std::string& words) {
    const Run run = throng({"evolve c.json --out never"});
    EXPECT_EQ(run.exit, 2) << words;
    EXPECT_TRUE(has(run.error, words));
    EXPECT_TRUE(has(run.error, "c.json"));
    EXPECT_FALSE(std::filesystem::exists(path("never")));
  };
  const std::pair<const char*, const char*> extras[] = {
      {R"("elite": 2)", R"(unknown key "elite"; did you mean "elites")"},
      {R"("elites": 7)", "elites: must be a whole number from 0 to 6"},
      {R"("method": "paretto")", "method: "},
      {R"("max_depth": 1)", "max_depth: is 1"},
      {R"("start": "nowhere.xml")", "start: nowhere.xml"},
      {R"("attributes": {"speed": [5, 3]})", "attributes.speed[1]: must be a number from 5"},
      {R"("attributes": {"helth": [5, 9]})", R"(did you mean "health")"},
      {R"("difficulty": {"player_wins": 0.5, "enemies": 9})", "difficulty.enemies: there are only 4"}};
  for (const auto& [keys, words] : extras) {
    usual(keys + std::string(", "));
    expect_refusal(words);
  }
  config(kFitness + std::string(R"(, "nodes": [{"type": "Atack"}])"));
  expect_refusal(R"(nodes[0]: unknown node "Atack"; did you mean)");
  config(kNodes + std::string(R"(, "fitness": {"damage": 0})"));
  expect_refusal("fitness: at least one");
  config(kFitness);
  expect_refusal("nothing to search");
  config(kNodes + std::string(", ") + kFitness, sample_scene("door"));
  expect_refusal("the rules \"survival\"");
}

TEST_F(Evolve, EarlierWorkIsNotLost) {
  usual();
  evolve("--out out --generations 3");
  const std::string checkpoint = read("out/checkpoint");
  EXPECT_TRUE(
      has(throng({"evolve c.json --out out --resume --generations 2"}).error, "3 generations already"));
  evolve("--out out --generations 1");
  EXPECT_TRUE(read("out/checkpoint.previous") == checkpoint);
  write("out/checkpoint", checkpoint.substr(0, 100));
  EXPECT_EQ(throng({"evolve c.json --out out --resume"}).exit, 2);

  usual(R"("method": "climb", "start": "out/best.xml", )");
  EXPECT_TRUE(has(throng({"evolve c.json --out out"}).error, "would overwrite"));
  evolve("--out climbed --generations 2");
}

}  // namespace
}  // namespace throng::samples::survival
