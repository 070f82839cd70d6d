// The program as a user runs it. Budgets of time are impossible or generous, so no test depends on the
// machine.
#include "tests/support/scratch.hpp"

namespace throng::bench {
namespace {

using test::has;

const char* const kQuality = R"(
    {"run": "a", "measure": "mean_speed", "target": 1}, {"run": "a", "measure": "overlap_share", "target": 0.005},
    {"run": "a", "measure": "route_wait_ticks", "target": 90}, {"run": "a", "measure": "sense_gap_ms", "target": 300})";

class Gate : public test::Scratch {
 protected:
  Gate() { write_scene(""); }

  /// 200 who roam the small town and see each other.
  void write_scene(const std::string& top) const {
    write("street.json", "{" + top + R"("level": ")" + test::source_path("samples/scenes/town-1k.obj") + R"(",
        "bake": {"cell": 0.3}, "seconds": 4, "profiles": {"walker": {"senses": {}}},
        "groups": [{"profile": "walker", "count": 200, "goal": "roam"}]})");
  }

  Run gate(const std::string& budgets, const std::string& options = " ", const std::string& top = "") const {
    write("budgets.json", "{" + top + R"("baseline": "dt", "runs": {"a": {"scene": "street.json"},
        "dt": {"scene": "street.json", "dtcrowd": true, "seconds": 0.2},
        "many": {"scene": "street.json", "threads": 256}, "neon": {"scene": "street.json", "isa": "neon"},
        "avx2": {"scene": "street.json", "isa": "avx2"}},
        "budgets": [)" + budgets +
                              "]}");
    return throng({"budgets.json", options});
  }

  static void expect(const Run& run, int exit, std::initializer_list<const char*> phrases) {
    EXPECT_EQ(run.exit, exit) << run.out << run.error;
    for (const char* words : phrases) EXPECT_TRUE(has(exit == 2 ? run.error : run.out, words));
  }
};

TEST_F(Gate, ABadOptionOfGoogleBenchmarkIsBadInput) {
  expect(gate(kQuality, "--benchmark_out_format=jsn"), 2, {"bad value"});
  expect(gate(kQuality, "--benchmark_out=missing/out.json"), 2, {"missing/out.json"});
  for (const char* option : {"--benchmark_repetitions=0", "--benchmark_filter"})
    expect(gate(kQuality, option), 2, {option});
  for (const char* option : {"--benchmark_out=budgets.json", "--benchmark_out=street.json"})
    expect(gate(kQuality, option), 2, {"also an input"});
}

TEST_F(Gate, PassesGenerousBudgets) {
  expect(gate(kQuality + std::string(R"(, {"run": "a", "measure": "ms", "of": "worst", "target": 1e9},
      {"run": "a", "measure": "times_dtcrowd", "target": 1e-9}, {"run": "a", "measure": "bytes_per_agent", "target": 1e9})"),
              "--phases"),
         0, {"passed: 7 ok, 0 over, 0 skipped", "host", "ms of the worst tick", "266.7"});
}

TEST_F(Gate, FailsImpossibleBudgetsByTheirSceneAndPhase) {
  expect(gate(R"({"run": "a", "measure": "ms", "of": "p99", "phase": "move", "target": 1e-9})"), 1,
         {"OVER a/ms/p99/move", "street.json: ", "phase move takes 100% of the 60 ticks over"});
  expect(
      gate(R"({"run": "a", "measure": "times_dtcrowd", "of": "worst", "target": 1e-9, "documented": 1e12})",
           "--ci"),
      1, {"OVER a/times_dtcrowd/worst", "street.json: ", "phase ", "of the 120 ticks over"});
  expect(gate(R"({"run": "a", "measure": "bytes_per_agent", "target": 10})"), 1, {"OVER a/bytes_per_agent"});
  expect(gate(R"({"run": "a", "measure": "slow_move_share", "target": 1e-4})"), 1,
         {"OVER a/slow_move_share is 0.0", "phase move"});
}

TEST_F(Gate, FailsWhenPlanningIsStarved) {
  write_scene(R"("capacities": {"search_budget": 1},)");
  expect(gate(kQuality), 1,
         {"OVER a/route_wait_ticks is 121,", "street.json: agent ", "phase plan", "OVER a/mean_speed"});
}

TEST_F(Gate, FailsWhenSensingIsStarved) {
  write_scene(R"("capacities": {"rays_per_step": 1},)");
  expect(gate(kQuality), 1, {"OVER a/sense_gap_ms", "phase perceive", "3 ok, 1 over"});
}

TEST_F(Gate, MeasuresTheGapThatAProfileAsksFor) {
  for (const char* rate : {"10", "30"}) {
    write("street.json",
          R"({"seconds": 3, "rate": )" + std::string(rate) + R"(, "groups": [{"profile": "slow", "count": 9}],
        "profiles": {"slow": {"senses": {"min_reaction_time": 0.5, "max_reaction_time": 0.5}}}})");
    expect(gate(R"({"run": "a", "measure": "sense_gap_ms", "target": 499})"), 1,
           {"OVER a/sense_gap_ms is 5"});
  }
}

TEST_F(Gate, FailsWhenAgentsOverlap) {
  write("street.json", R"({"seconds": 1, "profiles": {"post": {"mover": "immovable"}},
      "groups": [{"profile": "post", "at": [[0, 0, 0], [0.2, 0, 0], [5, 0, 0], [9, 0, 0]]}]})");
  expect(gate(kQuality), 1,
         {"OVER a/overlap_share is 0.5,", "skipped: nobody has senses", "skipped: nobody has orders"});
}

TEST_F(Gate, SkipsWhatThisMachineCannotTime) {
  const Run run = gate(R"({"run": "many", "measure": "ms", "target": 1e-9},
      {"run": "neon", "measure": "times_faster", "against": "avx2", "target": 1e9})");
  expect(run, 2, {"nothing was checked"});
  for (const char* words : {"skipped: it asks for 256 threads", "skipped: this CPU lacks"})
    EXPECT_TRUE(has(run.out, words));
}

TEST_F(Gate, EstimatesScalingAndSkipsOutsideDataThatIsAbsent) {
  write("budgets.json", R"({"repeats": 2, "runs": {"a": {"scene": "street.json", "estimate_scaling": true},
      "dt": {"scene": "street.json", "dtcrowd": true, "seconds": 0.2},
      "cheap": {"scene": "street.json", "dtcrowd": true, "cheapest": true, "seconds": 0.2},
      "away": {"scene": "street.json", "outside_level": "nowhere.map"}},
      "budgets": [{"run": ["a", "away"], "measure": "mean_speed", "target": 1}]})");
  expect(throng({"budgets.json", "--all"}), 0,
         {"estimated speed-up", "16 workers", "cheap ", "THRONG_TEST_DATA has no nowhere.map",
          "1 ok, 0 over, 1 skipped"});
}

TEST_F(Gate, ChoosesByFilterAndHardware) {
  const std::string budgets = R"({"run": "a", "measure": "ms", "target": 1e9},
      {"run": "a", "measure": "ms", "of": "p99", "target": 1e-9, "hardware": "toaster"})";
  expect(gate(budgets), 0, {"1 ok, 0 over"});
  expect(gate(budgets, "--hardware=toaster"), 1, {"1 ok, 1 over"});
  expect(gate(budgets, "--hardware=toaster --ci"), 1, {"0 ok, 1 over, 1 skipped"});
  expect(gate(budgets, "--hardware=toaster --benchmark_filter=median --benchmark_out=out.json"), 0,
         {"1 ok, 0 over"});
  EXPECT_TRUE(has(read("out.json"), R"("name": "a/ms/median/)"));
  EXPECT_TRUE(has(read("out.json"), R"("label": "ok")"));
  EXPECT_FALSE(has(read("out.json"), "p99"));
  expect(gate(budgets, "--hardware=toastre"), 2, {"toastre"});
  expect(gate(budgets, "--benchmark_filter=nothing"), 2, {"no budget is chosen"});
}

TEST_F(Gate, DrawsAChart) {
  const std::string budget = R"({"run": "a", "measure": "mean_speed", "target": 0})";
  const std::string chart = R"("chart": {"line_ms": 4, "curves": {"ours": ["a", "many"], "theirs": "dt"}},)";
  expect(gate(budget, "--chart=chart.png --repeats=1", chart), 0, {"dt "});
  EXPECT_TRUE(read("chart.png").starts_with("\x89PNG"));
  expect(gate(budget, "--chart=no/chart.png", chart), 2, {"no/chart.png"});
  expect(gate(budget, "--chart=chart.png"), 2, {"chart.curves"});
}

TEST_F(Gate, RefusesBadInputByFileKeyAndCause) {
  const std::string good = R"({"run": "a", "measure": "ms", "target": 1})";
  const std::pair<const char*, const char*> faults[] = {
      {"", "budgets: there are none"},
      {R"({"run": "a", "measure": "ms", "traget": 1})",
       R"(budgets[0]: unknown key "traget"; did you mean "target"?)"},
      {R"({"run": "a", "measure": "ms"})", "budgets[0].target: is missing"},
      {R"({"run": "a", "measure": "ms", "target": -1})", "budgets[0].target: must be a number"},
      {R"({"run": ["a", "mayn"], "measure": "ms", "target": 1})",
       R"(run[1]: "mayn" is unknown; did you mean "many"?)"},
      {R"({"run": "dt", "measure": "ms", "target": 1})", "budgets[0].run: must be a run of Throng"},
      {R"({"run": "a", "measure": "ms", "phase": "plans", "target": 1})", R"(did you mean "plan"?)"},
      {R"({"run": "a", "measure": "times_faster", "target": 1})", "budgets[0].against: is missing"},
      {R"({"run": "a", "measure": "times_faster", "against": "a", "target": 1})", "the budget's own run"},
      {R"({"run": "a", "measure": "mean_speed", "of": "p99", "target": 1})", "only a time has"}};
  for (const auto& [budget, words] : faults) expect(gate(budget), 2, {"budgets.json:", words});
  expect(gate(good, " ", R"("slack": 1.6,)"), 2, {"slack: must be a number from 1 to 1.5"});
  expect(gate(good, "--fast"), 2, {"--fast: unknown"});
  expect(gate(good, "--repeats=0"), 2, {"--repeats=0"});
  expect(throng({"absent.json"}), 2, {"absent.json"});
  write_scene(R"("rules": {"name": "happenings", "list": [{"at": 3.99, "order": {}}]},)");
  expect(gate(good), 2, {"runs.a: it ends before the scene's happening at 3.99 s"});
  write_scene(R"("rules": {"name": "happenings", "list": [{"at": 0, "order": {}}]},)");
  expect(gate(good), 2, {"runs.dt: dtCrowd only steers"});
  write_scene(R"("rat": 30,)");
  expect(gate(good), 2, {"runs.a.scene: street.json:1:", R"(did you mean "rate"?)"});
}

}  // namespace
}  // namespace throng::bench
