#include <algorithm>
#include <cmath>

#include "scene/bounds.hpp"
#include "scene/simulation.hpp"
#include "scene/text.hpp"
#include "tests/support/malloc_counter.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/worlds.hpp"

namespace throng::samples {
namespace {

using test::fails;
using test::must;
using test::sample_scene;

class SceneFile : public test::Scratch {
 protected:
  Result<Scene> parse(const std::string& text) const { return read_scene(write("scene.json", text)); }
  /// A scene of one walker, with more keys for the group and for the top level.
  Result<Scene> with(const std::string& group, const std::string& top = "") const {
    return parse(R"({"profiles": {"walker": {}},)" + top + "\n\"groups\": [{" + group + "}]}");
  }
};

TEST_F(SceneFile, ReadsEveryKindOfKey) {
  const Scene scene = must(parse(R"({
    // Comments are allowed.
    "level": "maps\\keep.obj", "bake": {"cell": 0.1, "up": "z", "winding": "either"},
    "rate": 60, "seconds": 2.5, "seed": 18446744073709551615, "capacities": {"search_budget": 1e4},
    "profiles": {"rock": {"mover": "immovable", "priority": 0.001},
                 "guard": {"radius": 0.4, "layers": [0, 3], "avoids": [], "faction": 2, "behavior": "guard.xml",
                           "senses": {"sight_range": 9, "factions": [1, 31], "line_of_sight": false}}},
    "groups": [{"profile": "guard", "count": 3, "goal": "roam", "region": [[4, 0, 4], [-4, 0, -4]]},
               {"profile": "rock", "at": [[1, 2, 3], [4, 5, 6]], "goal": [7, 8, 9]}],
    "expect": {"top_speed": 2}, "monitors": {"stuck": false, "idle": {"seconds": 4}}})"));
  EXPECT_EQ(scene.level, path("maps/keep.obj"));
  EXPECT_EQ(scene.bake.up, UpAxis::z);
  EXPECT_EQ(scene.tick_count(), 150U);
  EXPECT_EQ(scene.world.seed, ~std::uint64_t{0});
  EXPECT_EQ(scene.navigation.search_budget, 10000U);
  EXPECT_EQ(scene.profiles[scene.groups[1].profile].body.mover, Mover::immovable);
  const Profile& guard = scene.profiles[scene.groups[0].profile];
  EXPECT_EQ(guard.body.layers, 9);
  EXPECT_EQ(guard.body.avoids, 0);
  EXPECT_EQ(guard.behavior, path("guard.xml"));
  EXPECT_EQ(guard.senses.value_or(SenseProfile{}).factions, 0x80000002U);
  EXPECT_TRUE(scene.groups[0].roams);
  EXPECT_EQ(scene.groups[0].region.value_or(Bounds{}).low, (Vec3{-4, 0, -4}));
  EXPECT_EQ(scene.groups[1].goal_of(1), (Vec3{7, 8, 9}));
  EXPECT_EQ(scene.agent_count(), 5U);
  EXPECT_EQ(scene.limits().size(), 2U);
  EXPECT_EQ(scene.limits().back().most, 2);
  EXPECT_FALSE(scene.monitors.stuck);
  EXPECT_TRUE(scene.monitors.idle && scene.monitors.stacking);
}

TEST_F(SceneFile, ATownHasStreetsRoundItsBlocksAndGoesWithNoLevel) {
  const std::string group = R"("profile": "walker", "count": 1)";
  const Scene scene = must(with(group, R"("town": {"blocks": 3, "block_size": 10, "street_width": 4},)"));
  ASSERT_TRUE(scene.has_level());
  const Geometry& town = *scene.geometry;
  float area = 0;
  for (std::size_t first = 0; first < town.indices.size(); first += 3) {
    const auto corner = [&](std::size_t index) { return flat(town.vertices[town.indices[first + index]]); };
    area += std::abs(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
  }
  EXPECT_FLOAT_EQ(area, 8 * 46 * 4) << "eight streets, which overlap where they cross";
  EXPECT_TRUE(
      fails(with(group, R"("town": {"blocks": 3}, "level": "a.obj",)"), StatusCode::bad_data, "not both"));
  EXPECT_TRUE(fails(with(group, R"("town": {"blocks": 2000},)"), StatusCode::bad_data, "m across"));
}

TEST_F(SceneFile, ErrorsNameTheLineTheKeyAndTheCause) {
  const std::pair<const char*, const char*> groups[] = {
      {R"("profil": "walker", "count": 1)",
       R"(scene.json:2: groups[0]: unknown key "profil"; did you mean "profile"?)"},
      {R"("profile": "waker", "count": 1)",
       R"(groups[0].profile: "waker" is unknown; did you mean "walker"?)"},
      {R"("count": 1)", "groups[0].profile: is missing"},
      {R"("profile": "walker")", R"(give either "at" or "count")"},
      {R"("profile": "walker", "count": 1.5)", "count: must be a whole number from 0 to 1000000, not 1.5"},
      {R"("profile": "walker", "count": 0)", "there are no agents"},
      {R"("profile": "walker", "at": [[1, 2]])", "at[0]: must be a point [x, y, z], not a list of 2"},
      {R"("profile": "walker", "at": [[1, null, 2]])", "at[0][1]: is missing"},
      {R"("profile": "walker", "at": [[1e30, 0, 0]])", "at[0][0]: must be a number from -32000 to 32000"},
      {R"("profile": "walker", "at": [[NaN, 0, 0]])", "scene.json:2: not valid JSON"},
      {R"("profile": "walker", "count": 2, "goals": [[0, 0, 0]])", "goals: has 1 points for 2 agents"},
      {R"("profile": "walker", "count": 2, "goal": "room")", R"(did you mean "roam"?)"},
      {R"("profile": "walker", "count": 1, "count": 2)", R"(the key "count" is given twice)"}};
  for (const auto& [group, message] : groups) EXPECT_TRUE(fails(with(group), StatusCode::bad_data, message));

  const std::string walker = R"("profile": "walker", "count": 1)";
  EXPECT_TRUE(
      fails(with(walker, R"("rate": "30",)"), StatusCode::bad_data, "scene.json:1: rate: must be a number"));
  EXPECT_TRUE(fails(with(walker, R"("expect": {"detuor": 1},)"), StatusCode::bad_data, R"(mean "detour")"));
  EXPECT_TRUE(fails(with(walker, R"("rules": {"name": "happening", "list": []},)"), StatusCode::bad_data,
                    R"(mean "happenings")"));
  EXPECT_TRUE(fails(with(walker + R"(, "tier": 1)"), StatusCode::bad_data,
                    "tier: must be a whole number from 0 to 0"));
  EXPECT_TRUE(fails(parse(" \n"), StatusCode::bad_data, "scene.json: the file is empty"));
  EXPECT_TRUE(fails(parse("[]"), StatusCode::bad_data, "must be an object"));
  EXPECT_TRUE(fails(parse(std::string(100000, '[')), StatusCode::bad_data, "nested more than 64 deep"));
  EXPECT_TRUE(fails(read_scene(path("none.json")), StatusCode::io, "none.json: cannot read"));
}

TEST_F(SceneFile, PutsAgentsInTiers) {
  Simulation simulation = must(Simulation::create(must(parse(R"({"profiles": {"walker": {}},
      "points_of_interest": [[50, 0, 0]], "tiers": [{"beyond": 9, "avoid_every": 2}, {"think_every": 4}],
      "groups": [{"profile": "walker", "at": [[50, 0, 1], [0, 0, 0]]}, {"profile": "walker", "at": [[50, 0, 3]], "tier": 2}]})"))));
  ASSERT_OK(simulation.step());
  for (const AgentId agent : simulation.agents())
    EXPECT_EQ(must(simulation.world().agent(agent)).tier, agent.index);
}

TEST_F(SceneFile, ReadsByteOrderMarksAndUtf16) {
  const std::u16string text =
      u"{\"profiles\": {\"\u00e9\U0001F600\": {}},\r\n\"groups\": [{\"profile\": \"\u00e9\U0001F600\", "
      u"\"count\": 7}]}";
  std::string little = "\xFF\xFE", big = "\xFE\xFF";
  for (const char16_t unit : text) {
    little += {static_cast<char>(unit & 255), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit & 255)};
  }
  const std::string name = "\xC3\xA9\xF0\x9F\x98\x80";
  const std::string utf8 = "\xEF\xBB\xBF{\"profiles\": {\"" + name + R"(": {}}, "groups": [{"profile": ")" +
                           name + R"(", "count": 7}]})";
  for (const std::string& bytes : {little, big, utf8}) EXPECT_EQ(must(parse(bytes)).profiles[0].name, name);
  EXPECT_TRUE(fails(parse(little.substr(2)), StatusCode::bad_data, "scene.json: save it as UTF-8"));
  EXPECT_TRUE(fails(parse(little + "x"), StatusCode::bad_data, "scene.json: not valid UTF-16"));
}

TEST(Text, CsvFieldsStayText) {
  EXPECT_EQ(csv_field("Chase"), "Chase");
  EXPECT_EQ(csv_field("a,\"b\""), R"("a,""b""")");
  EXPECT_EQ(csv_field("=1+1"), "\"'=1+1\"");
}

/// Floors at height 0, each from one corner to the opposite one.
Scene scene_on(const std::vector<Bounds>& floors, std::uint32_t roamers) {
  Scene scene = roaming_scene("", roamers);
  Geometry& geometry = scene.geometry.emplace();
  for (const auto& [low, high] : floors) {
    const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
    geometry.vertices.insert(geometry.vertices.end(), {low, {low.x, 0, high.z}, high, {high.x, 0, low.z}});
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) geometry.indices.push_back(first + corner);
  }
  return scene;
}

TEST(Spawning, IsEvenApartAndOnTheLargestPart) {
  const Simulation simulation =
      must(Simulation::create(scene_on({{{0, 0, 0}, {60, 0, 30}}, {{70, 0, 0}, {90, 0, 20}}}, 600)));
  const std::vector<Vec3> starts = simulation.positions();
  int in_first_third = 0;
  for (std::size_t index = 0; index < starts.size(); ++index) {
    ASSERT_LT(starts[index].x, 60);
    in_first_third += starts[index].x < 20;
    for (std::size_t other = 0; other < index; ++other)
      ASSERT_GE(test::flat_distance(starts[index], starts[other]), 0.599F);
  }
  EXPECT_NEAR(in_first_third, 200, 40);
}

TEST(Spawning, PacksCloserThanRandomPointsCanWithoutOverlap) {
  Scene on_floor = scene_on({{{0, 0, 0}, {15, 0, 10}}, {{16, 0, 0}, {19, 0, 9}}}, 170);
  on_floor.groups.push_back({.count = 170});
  Scene in_the_open = roaming_scene("", 440);
  in_the_open.groups[0].region = Bounds{{0, 0, -10}, {15, 0, 0}};
  for (const Scene& scene : {on_floor, in_the_open}) {
    const std::vector<Vec3> starts = must(Simulation::create(scene)).positions();
    std::size_t in_first_third = 0;
    for (std::size_t index = 0; index < starts.size(); ++index) {
      ASSERT_NEAR(starts[index].x, 7.5, 7.5);
      ASSERT_NEAR(std::abs(starts[index].z), 5, 5);
      in_first_third += starts[index].x < 5;
      for (std::size_t other = 0; other < index; ++other)
        ASSERT_GE(test::flat_distance(starts[index], starts[other]), 0.599F);
    }
    EXPECT_NEAR(in_first_third, starts.size() / 3.0, 20);
  }
}

TEST(Spawning, ThePackedSceneHasTwoOnEachSquareMetreOfItsFloor) {
  const Scene scene = must(read_scene(sample_scene("packed-10k")));
  const auto [low, high] = bounds_of(must(geometry_of(scene)).vertices);
  EXPECT_EQ(scene.agent_count() / ((high.x - low.x) * (high.z - low.z)), 2);
}

TEST(Spawning, KeepsToARegionAndToGroundThatLeadsToTheGoal) {
  Scene scene = scene_on({{{0, 0, 0}, {60, 0, 30}}, {{70, 0, 0}, {90, 0, 20}}}, 20);
  scene.groups[0].region = Bounds{{10, 0, 10}, {20, 0, 20}};
  scene.groups.push_back({.count = 20, .goals = {{80, 0, 10}}});
  const Simulation simulation = must(Simulation::create(scene));
  for (const AgentId agent : simulation.group(0)) {
    const AgentState state = must(simulation.world().agent(agent));
    for (const float value : {state.position.x, state.position.z, state.goal.x, state.goal.z})
      EXPECT_NEAR(value, 15, 5);
  }
  for (const AgentId agent : simulation.group(1))
    EXPECT_GT(test::position_of(simulation.world(), agent).x, 70);
}

TEST(Spawning, SaysWhenAgentsDoNotFitOrStandNowhere) {
  Scene scene = scene_on({{{0, 0, 0}, {4, 0, 4}}}, 500);
  EXPECT_TRUE(fails(Simulation::create(scene), StatusCode::capacity, "groups[0]: there is room for only"));
  scene.groups = {{.at = {{2, 0, 2}, {50, 0, 50}}}};
  EXPECT_TRUE(fails(Simulation::create(scene), StatusCode::off_ground, "groups[0], agent 1"));
}

TEST(Spawning, BakesAMeshForEachRadius) {
  Scene scene = scene_on({{{0, 0, 0}, {20, 0, 20}}}, 1);
  for (const float radius : {1.2F, 0.3F}) scene.profiles.push_back({.body = {.radius = radius}});
  const Level level = must(load_level(scene));
  ASSERT_EQ(level.meshes.size(), 2U);
  EXPECT_FLOAT_EQ(level.meshes[1].agent_radius(), 1.2F);
}

TEST(Spawning, BakesAMeshForEachHeightAndMergesTheMostAlikeOfTooMany) {
  Scene scene = scene_on({{{0, 0, 0}, {6, 0, 6}}}, 1);
  for (const float height : {0.5F, 0.7F, 1.0F, 1.4F, 1.79F, 2.4F, 3.2F, 4.5F})
    scene.profiles.push_back({.body = {.height = height}});
  std::vector<float> heights;
  const Level level = must(load_level(scene));
  for (const NavMesh& mesh : level.meshes) heights.push_back(mesh.agent_height());
  EXPECT_EQ(heights, (std::vector{0.5F, 0.7F, 1.0F, 1.4F, 1.8F, 2.4F, 3.2F, 4.5F}));
}

TEST(Roaming, KeepsEveryoneWalkingAndGoesOnFromARollback) {
  for (const Scene& scene : {roaming_scene("", 30), scene_on({{{0, 0, 0}, {20, 0, 20}}}, 30)}) {
    Simulation simulation = must(Simulation::create(scene));
    for (int tick = 0; tick < 300; ++tick) ASSERT_OK(simulation.step());
    std::vector<std::byte> image(simulation.world().rollback_size());
    ASSERT_OK(simulation.world().take_rollback(image));
    std::vector<float> walked(30);
    while (!simulation.finished()) {
      ASSERT_OK(simulation.step());
      for (const AgentId agent : simulation.agents()) {
        walked[agent.index] += length(must(simulation.world().agent(agent)).velocity) * test::kTick;
      }
    }
    EXPECT_GT(std::ranges::min(walked), 7);

    Simulation other = must(Simulation::create(scene));
    ASSERT_OK(other.world().restore_rollback(image));
    EXPECT_EQ(other.tick(), 300U);
    ASSERT_OK(other.run());
    EXPECT_EQ(other.world().state_hash(), simulation.world().state_hash());
  }
}

TEST(Transform, MovesTheLevelWithTheAgents) {
  const Scene scene =
      must(transformed(must(read_scene(sample_scene("head-on"))),
                       {.scale = 2, .body_scale = 1.5F, .turn = kPi / 2, .shift = {1000, 7, 0}}));
  EXPECT_FLOAT_EQ(scene.profiles[0].body.radius, 0.45F);
  const Simulation simulation = must(Simulation::create(scene));
  EXPECT_LT(length(simulation.positions()[0] - Vec3{1000, 7, 10}), 0.2F);
}

TEST(Rules, AreCalledRoundEachStep) {
  struct Diary final : Rules {
    std::string calls;
    Status note(const char* call, const Simulation& simulation) {
      calls += formatted("%s %u %d; ", call, simulation.world().agent_count(),
                         static_cast<int>(simulation.tick()));
      return {};
    }
    Status set_up(Simulation& simulation) override { return note("set_up", simulation); }
    Status start(Simulation& simulation) override { return note("start", simulation); }
    Status before_step(Simulation& simulation) override { return note("before", simulation); }
    Status after_step(Simulation& simulation) override { return note("after", simulation); }
  };
  Scene scene = roaming_scene("", 2);
  scene.rate = 2;  // Several substeps make one tick.
  scene.rules = [] { return std::make_unique<Diary>(); };
  Simulation simulation = must(Simulation::create(scene));
  ASSERT_OK(simulation.step());
  EXPECT_EQ(static_cast<Diary*>(simulation.rules())->calls, "set_up 0 0; start 2 0; before 2 0; after 2 1; ");
}

TEST(Guards, DoNotAllocateInASteadyStep) {
  if (!test::can_count_mallocs()) GTEST_SKIP() << "malloc cannot be counted in this build";
  Simulation simulation = must(Simulation::create(must(read_scene(sample_scene("guards-10k")))));
  ASSERT_OK(simulation.step());
  const std::uint64_t before = test::malloc_calls();
  bool stepped = true;
  std::uint32_t rays = 0, searches = 0;
  for (int tick = 0; tick < 120; ++tick) {
    stepped = stepped && simulation.step().ok();
    rays += simulation.world().stats()[Counter::sight_rays];
    searches += simulation.world().stats()[Counter::searches];
  }
  EXPECT_EQ(test::malloc_calls(), before);
  EXPECT_TRUE(stepped && rays > 0 && searches > 0);
}

}  // namespace
}  // namespace throng::samples
