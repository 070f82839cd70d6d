// The nine crowd scenes hold their limits as they are, and turned, shifted and resized.
#include <tuple>

#include "scene/metrics_recorder.hpp"
#include "tests/support/checks.hpp"

namespace throng::test {
namespace {

using namespace samples;

struct Variant {
  const char* name;
  Transform transform;
};

const Variant kVariants[] = {
    {"as_it_is", {}},
    {"turned", {.turn = 0.6F, .shift = {13.3F, 2, -7.1F}}},
    {"M5_five_kilometres_out", {.turn = 2.2F, .shift = {5000, 0, 5000}}},
    {"larger", {.scale = 1.3F, .body_scale = 1.3F, .turn = 4.1F}},
    {"smaller", {.scale = 0.7F, .body_scale = 0.7F, .turn = 1.5708F}},
};

class CrowdScene : public ::testing::TestWithParam<std::tuple<std::string, Variant>> {};

TEST_P(CrowdScene, HoldsItsLimits) {
  const auto& [name, variant] = GetParam();
  const Scene scene =
      must(transformed(must(read_scene(source_path("samples/scenes/" + name + ".json"))), variant.transform));
  ASSERT_FALSE(scene.expect.empty());
  std::vector<Limit> limits = scene.limits();
  for (Limit& limit : limits) {
    if (limit.metric == Metric::near_goal) limit.most *= variant.transform.scale;
  }
  const Metrics figures = must(measure(scene));
  EXPECT_TRUE(figures.missed(limits).empty()) << verdict(figures, limits);
}

std::string name_case(const ::testing::TestParamInfo<CrowdScene::ParamType>& info) {
  std::string name = std::get<0>(info.param) + "_" + std::get<1>(info.param).name;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Nine, CrowdScene,
                         ::testing::Combine(::testing::Values("circle", "counterflow", "door",
                                                              "door-both-ways", "gather", "head-on",
                                                              "idle-wall", "stacked", "storeys"),
                                            ::testing::ValuesIn(kVariants)),
                         name_case);

}  // namespace
}  // namespace throng::test
