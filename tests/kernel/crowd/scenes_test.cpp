// The crowd and traffic scenes hold their limits as they are, and turned, mirrored, shifted and resized, and
// at other rates. THRONG_SEEDS=N tries N random angles of every scene, the large ones too.
#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "base/math.hpp"
#include "base/random.hpp"
#include "scene/metrics_recorder.hpp"
#include "tests/support/checks.hpp"
#include "throng/testing/monitors.hpp"

namespace throng::test {
namespace {

using namespace samples;

struct Variant {
  std::string name;
  Transform transform;
  double rate = 30;
};

const Variant kVariants[] = {
    {"as_it_is", {}},
    {"turned", {.turn = 0.6F, .shift = {13.3F, 2, -7.1F}}},
    {"five_kilometres_out", {.turn = 2.2F, .shift = {5000, 0, 5000}}},
    {"larger", {.scale = 1.3F, .body_scale = 1.3F, .turn = 4.1F}},
    {"smaller", {.scale = 0.7F, .body_scale = 0.7F, .turn = 1.5708F}},
    {"mirrored_at_20_hz", {.turn = 5.3F, .mirror = true}, 20},
    {"mirrored_at_60_hz", {.turn = 3.4F, .mirror = true}, 60},
};

/// The first `fixed` of those above, and `seeded` at random angles. Six in a row have each rate, both plain
/// and mirrored.
std::vector<Variant> variants(std::size_t fixed, int seeded) {
  std::vector<Variant> all(kVariants, kVariants + fixed);
  if (const char* wanted = std::getenv("THRONG_SEEDS")) seeded = std::atoi(wanted);
  for (int seed = 1; seed <= seeded; ++seed) {
    constexpr double kRates[] = {60, 30, 20};
    all.push_back({"seed_" + std::to_string(seed),
                   {.turn = Random(seed).uniform(0, 2 * kPi), .mirror = seed % 2 == 1},
                   kRates[seed % 3]});
  }
  return all;
}

class CrowdScene : public ::testing::TestWithParam<std::tuple<std::string, Variant>> {};

TEST_P(CrowdScene, HoldsItsLimits) {
  const auto& [name, variant] = GetParam();
  Scene scene =
      must(transformed(must(read_scene(source_path("samples/scenes/" + name + ".json"))), variant.transform));
  scene.rate = variant.rate;
  ASSERT_FALSE(scene.expect.empty());
  std::vector<Limit> limits = scene.limits();
  for (Limit& limit : limits) {
    if (limit.metric == Metric::near_goal) limit.most *= variant.transform.scale;
  }
  Simulation simulation = must(Simulation::create(scene));
  MetricsRecorder recorder(simulation.scene(), simulation.level());
  testing::Watch watch(scene.world.seed);
  if (variant.name == kVariants[0].name) watch.add(testing::stuck_monitor());
  ASSERT_OK(recorder.run(simulation, [&] { watch.look(simulation.world()); }));
  EXPECT_TRUE(watch.verdict()) << watch.verdict();
  const Metrics figures = recorder.metrics();
  RecordProperty("figures", verdict(figures, limits));
  EXPECT_TRUE(figures.missed(limits).empty()) << verdict(figures, limits);
}

std::string name_case(const ::testing::TestParamInfo<CrowdScene::ParamType>& info) {
  std::string name = std::get<0>(info.param) + "_" + std::get<1>(info.param).name;
  std::ranges::replace_if(
      name, [](char letter) { return letter == '-' || letter == '/'; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Nine, CrowdScene,
                         ::testing::Combine(::testing::Values("circle", "counterflow", "door",
                                                              "door-both-ways", "gather", "head-on",
                                                              "idle-wall", "stacked", "storeys"),
                                            ::testing::ValuesIn(variants(std::size(kVariants), 2))),
                         name_case);

INSTANTIATE_TEST_SUITE_P(SmallTraffic, CrowdScene,
                         ::testing::Combine(::testing::Values("traffic/corner-gather", "traffic/held-line",
                                                              "traffic/held-street", "traffic/single-file",
                                                              "traffic/two-doors"),
                                            ::testing::ValuesIn(variants(std::size(kVariants), 2))),
                         name_case);

INSTANTIATE_TEST_SUITE_P(LargeTraffic, CrowdScene,
                         ::testing::Combine(::testing::Values("traffic/big-swap", "traffic/column",
                                                              "traffic/crossroads", "traffic/dogleg",
                                                              "traffic/three-streets", "traffic/two-turns",
                                                              "traffic/wall-end"),
                                            ::testing::ValuesIn(variants(1, 0))),
                         name_case);

}  // namespace
}  // namespace throng::test
