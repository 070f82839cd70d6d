// The budgets that we ship.
#include <algorithm>
#include <array>

#include "bench/budget/budget_file.hpp"
#include "bench/step/sample_scenes.hpp"
#include "scene/text.hpp"
#include "tests/support/checks.hpp"

namespace throng::bench {
namespace {

Budgets ours() { return test::must(read_budgets(test::source_path("bench/budget/budgets.json"))); }

TEST(OurBudgets, WatchEveryLargeSceneForStarvationOnDefaultSettings) {
  const Budgets budgets = ours();
  int scenes = 0;
  for (const bench::Run& run : budgets.runs) {
    const samples::Scene& scene = run.scene;
    EXPECT_EQ(scene.navigation.search_budget, NavigationDef().search_budget) << run.name;
    EXPECT_EQ(scene.navigation.tiles_per_step, NavigationDef().tiles_per_step) << run.name;
    EXPECT_EQ(scene.world.senses.rays_per_step, SensesDef().rays_per_step) << run.name;
    if (scene.agent_count() < 10000) continue;
    ++scenes;
    const auto is_held_to = [&](Measure measure, double target) {
      return std::ranges::any_of(budgets.rows, [&](const Row& row) {
        return budgets.runs[row.run].scene.path == scene.path && row.measure == measure &&
               row.target <= target;
      });
    };
    EXPECT_TRUE(is_held_to(Measure::overlap_share, 0.005)) << run.name;
    const bool has_orders =
        scene.groups[0].roams || scene.groups[0].goal_of(0) || !scene.profiles[0].behavior.empty();
    EXPECT_TRUE(!has_orders || is_held_to(Measure::route_wait_ticks, 90)) << run.name;
    EXPECT_TRUE(!scene.profiles[0].senses ||
                is_held_to(Measure::sense_gap_ms, scene.tiers.empty() ? 300 : 1500))
        << run.name;
  }
  EXPECT_GE(scenes, 7);
}

TEST(OurBudgets, ScenesThatDifferInSightDoNotShareABake) {
  samples::Scene scene = test::must(samples::read_scene(test::source_path("samples/scenes/door.json")));
  for (const bool level_sight : {false, true}) {
    scene.bake.level_sight = level_sight;
    EXPECT_EQ(test::must(start_scene(scene)).level().meshes[0].has_level_sight(), level_sight);
  }
}

TEST(OurBudgets, UseTiersOnlyWhereTheySaySoAndAgreeWithTheManual) {
  const Budgets budgets = ours();
  std::string manual = test::must(samples::read_text(test::source_path("docs/performance.md")));
  std::erase(manual, '*');
  int ratios = 0;
  for (const Row& row : budgets.rows) {
    EXPECT_EQ(budgets.runs[row.run].scene.tiers.empty(), row.name.find("tiers") == std::string::npos)
        << row.name;
    if (!row.against) continue;
    ++ratios;
    ASSERT_TRUE(row.documented) << row.name;
    const auto stands_beside_target = [&](const char* words) {
      return manual.find(samples::formatted("| %g | %s%g |", *row.documented, words, row.target)) !=
             std::string::npos;
    };
    EXPECT_TRUE(std::ranges::any_of(std::array{"", "At most ", "At least "}, stands_beside_target))
        << row.name;
  }
  EXPECT_GE(ratios, 11);
}

}  // namespace
}  // namespace throng::bench
