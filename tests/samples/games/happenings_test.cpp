#include <set>

#include "scene/json.hpp"
#include "scene/metrics_recorder.hpp"
#include "tests/samples/games/story.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

constexpr double kMoment = 5;  // Seconds into each of the bad moments' scenes.

/// The indices of those on their way to a goal over `metres` away.
std::set<std::uint32_t> bound_far(const World& world, float metres) {
  std::set<std::uint32_t> far;
  for (const AgentId agent : world.columns().ids) {
    const AgentState state = must(world.agent(agent));
    if (state.route != RouteStatus::none && distance_between(state.position, state.goal) > metres)
      far.insert(agent.index);
  }
  return far;
}

Result<samples::RulesMaker> rules_of(const std::string& list) {
  const samples::JsonFile file =
      must(samples::JsonFile::parse(R"({"name": "happenings", "list": [)" + list + "]}", "scene.json"));
  samples::RulesMaker rules = samples::read_rules(file.root());
  if (const Status status = file.finish(); !status) return status;
  return rules;
}

/// Two guards and an intruder, who have no behavior, in the small town.
Scene three_with(const std::string& list) {
  Scene scene =
      recast(sample("guards-1k"), {{"guard", {4, 0, 4}}, {"guard", {4, 0, 6}}, {"intruder", {4, 0, 8}}},
             must(rules_of(list)));
  for (samples::Profile& profile : scene.profiles) profile.behavior.clear();
  scene.seconds = 3;
  return scene;
}

TEST(BadMoments, EveryoneIsOrderedFarInOneTick) {
  Story story(sample("ordered-10k"));
  story.run(kMoment);
  EXPECT_LE(bound_far(story.world(), 99).size(), 200U) << "only intruders";
  EXPECT_OK(story.simulation.rules()->before_step(story.simulation));
  EXPECT_EQ(bound_far(story.world(), 99).size(), 10000U);
  std::set<std::pair<float, float>> goals;
  for (const AgentId agent : story.simulation.agents()) {
    const Vec3 goal = must(story.world().agent(agent)).goal;
    goals.insert({goal.x, goal.z});
  }
  EXPECT_EQ(goals.size(), 10000U);
  story.run(3);
  EXPECT_GT(bound_far(story.world(), 90).size(), 9900U) << "their trees leave the orders alone";
  EXPECT_EQ(story.world().stats()[Counter::routes_pending], 0U);
}

TEST(BadMoments, TwoThousandAppearInOneTickAndSenseAndWalk) {
  Story story(sample("spawned-10k"));
  story.run(kMoment);
  EXPECT_EQ(story.world().agent_count(), 10000U);
  story.step();
  ASSERT_EQ(story.world().agent_count(), 12000U);
  const std::span<const AgentId> late = story.world().columns().ids.subspan(10000);
  const std::vector<Vec3> starts = story.simulation.positions(late);
  story.run(3);
  int walked = 0;
  for (std::size_t index = 0; index < late.size(); ++index) {
    ASSERT_NE(story.world().senses().profile_of(late[index]), SenseProfileId::none);
    walked += distance_between(starts[index], samples::position_of(story.world(), late[index])) > 1;
  }
  EXPECT_GT(walked, 1900);
}

TEST(BadMoments, EveryGuardHearsTheExplosionAndFlees) {
  const Vec3 blast{200, 0, 200};
  Story story(sample("explosion-10k"));
  story.run(kMoment);
  EXPECT_TRUE(story.emitted("startled").empty());
  const std::vector<Vec3> before = story.simulation.positions();
  story.run(0.3);
  std::set<std::uint32_t> heard, startled;
  for (const Event& event : story.all(EventKind::noticed, "explosion")) heard.insert(event.agent.index);
  for (const Event& event : story.emitted("startled")) startled.insert(event.agent.index);
  EXPECT_EQ(heard.size(), 9800U);
  EXPECT_EQ(startled, heard);
  story.run(5);
  const auto got_further = [&](std::uint32_t guard) {
    return distance_between(story.position(guard), blast) > distance_between(before[guard], blast) + 1;
  };
  EXPECT_GT(std::ranges::count_if(heard, got_further), 9000) << "some are against a wall or the town's edge";
}

TEST(BadMoments, AHundredObstaclesFallAcrossLongRoutes) {
  Story story(sample("obstacles-10k"));
  const Navigation& ground = *navigation(story.world());
  story.run(kMoment);
  EXPECT_EQ(ground.obstacle_count(), 0U);
  EXPECT_GT(bound_far(story.world(), 90).size(), 9900U);
  const std::size_t polygons = ground.polygons().size();
  story.step();
  EXPECT_EQ(ground.obstacle_count(), 100U);
  EXPECT_TRUE(story.until(5, [&] { return ground.pending_tiles() == 0; }));
  EXPECT_GT(ground.polygons().size(), polygons + 200);
}

TEST(Happenings, KeepToTheirFactionsGoalsAndRegions) {
  Story story(three_with(R"(
      {"at": 0, "order": {"factions": [1], "goal": [4, 0, 30]}},
      {"at": 1, "order": {"factions": [0], "region": [[0, 0, 40], [8, 0, 50]]}},
      {"at": 2, "spawn": {"profile": "intruder", "count": 9, "region": [[0, 0, 60], [8, 0, 70]]}},
      {"at": 2, "obstacles": {"count": 1, "region": [[3.9, 0, 79.9], [4.1, 0, 80.1]]}})"));
  const auto state = [&](std::size_t index) {
    return must(story.world().agent(story.world().columns().ids[index]));
  };
  story.run(1);
  EXPECT_EQ(state(0).status, AgentStatus::idle);
  story.run(1.1);
  EXPECT_NEAR(state(0).goal.z, 45, 5);
  EXPECT_EQ(state(2).goal, (Vec3{4, 0, 30}));
  ASSERT_EQ(story.world().agent_count(), 12U);
  for (std::size_t late = 3; late < 12; ++late) {
    EXPECT_NEAR(state(late).position.z, 65, 5);
    EXPECT_EQ(state(late).faction, 1);
  }
  EXPECT_TRUE(must(must(NavQuery::create(story.world())).ray({4, 0, 76}, {4, 0, 84})).blocked);
}

TEST(Happenings, GoOnAlikeFromASaveFile) {
  const Scene scene = three_with(R"(
      {"at": 0.5, "spawn": {"profile": "guard", "count": 20}}, {"at": 0.5, "obstacles": {"count": 5}},
      {"at": 1.5, "spawn": {"profile": "guard", "count": 20}}, {"at": 1.5, "obstacles": {"count": 5}},
      {"at": 2, "order": {"beyond": 30}}, {"at": 2, "stimulus": {"kind": "bang", "position": [4, 0, 4]}})");
  EXPECT_TRUE(resumes_exactly(scene, 1));
}

TEST(Happenings, CountTheirCallsAsTheHosts) {
  for (const std::string what : {R"("order": {})", R"("spawn": {"profile": "guard"})", R"("obstacles": {})",
                                 R"("stimulus": {"kind": "bang", "position": [4, 0, 4]})"}) {
    Story story(three_with(R"({"at": 0, )" + what + "}"));
    EXPECT_OK(story.simulation.rules()->before_step(story.simulation));
    EXPECT_GT(story.simulation.host_ms(), 0) << what;
  }
}

TEST(Happenings, OneWhomAnObstacleDisplacesIsNotSpeeding) {
  Story story(three_with(
      R"({"at": 1, "obstacles": {"width": 3, "depth": 3, "region": [[3.9, 0, 79.9], [4.1, 0, 80.1]]}})"));
  const AgentId agent = story.world().columns().ids[0];
  ASSERT_OK(story.world().teleport(agent, {4, 0, 80}));
  const samples::Metrics figures = must(samples::measure(story.simulation));
  const Vec3 at = must(story.world().agent(agent)).position;
  EXPECT_GT(std::hypot(at.x - 4, at.z - 80), 1.5F);
  EXPECT_LE(figures[samples::Metric::top_speed], 1.25);
}

TEST(Happenings, SpawnClearOfOthersAndAreJudged) {
  Scene scene = three_with(
      R"({"at": 0, "spawn": {"profile": "guard", "count": 40, "region": [[0, 0, 2], [8, 0, 9]]}})");
  EXPECT_EQ(must(samples::measure(scene))[samples::Metric::overlap_worst], 0);

  // Two who are added on one spot, and stay there, are 2 of 5 from then on.
  scene.rules = must(rules_of(R"({"at": 99, "spawn": {"profile": "guard", "count": 2}})"));
  Story story(scene);
  samples::MetricsRecorder judge(scene, story.simulation.level());
  for (int frame = 0; frame < 10; ++frame) {
    for (int added = 0; frame == 5 && added < 2; ++added)
      must(story.world().add_agent({.position = {4, 0, 20}, .body = {.mover = Mover::immovable}}));
    judge.add_frame(story.simulation);
  }
  const samples::Metrics figures = judge.metrics();
  EXPECT_DOUBLE_EQ(figures[samples::Metric::overlap_share], 2.0 / (3 + 5));
  EXPECT_EQ(judge.agent(figures.measurement(samples::Metric::overlap_share).agent).index, 4U);
  EXPECT_EQ(figures[samples::Metric::top_speed], 0) << "appearing is not moving";
}

TEST(Happenings, RefuseWhatCannotHappenByName) {
  const auto refuses = [](const std::string& list, const std::string& words) {
    return fails(rules_of(list), StatusCode::bad_data, words);
  };
  EXPECT_TRUE(refuses(R"({"order": {}})", "list[0].at: is missing"));
  EXPECT_TRUE(refuses(R"({"at": 1})", "list[0]: give one of"));
  EXPECT_TRUE(refuses(R"({"at": 1, "order": {}, "obstacles": {}})", "give one of"));
  EXPECT_TRUE(refuses(R"({"at": 1, "spwan": {}})", R"(did you mean "spawn")"));
  EXPECT_TRUE(refuses(R"({"at": 1, "order": {"goal": [0, 0, 0], "beyond": 3}})", "list[0].order"));
  EXPECT_TRUE(
      refuses(R"({"at": 1, "stimulus": {"kind": "", "position": [0, 0, 0]}})", "kind: must be a name"));

  const auto create = [](const Scene& scene) { return samples::Simulation::create(scene); };
  EXPECT_TRUE(fails(create(three_with(R"({"at": 2, "spawn": {"profile": "ghost"}})")),
                    StatusCode::invalid_argument, R"(list[0]: there is no profile "ghost")"));
  Scene scene = three_with(R"({"at": 2, "obstacles": {"count": 2000}})");
  EXPECT_TRUE(fails(create(scene), StatusCode::capacity, "capacities.max_obstacles"));
  scene.level.clear();
  EXPECT_TRUE(fails(create(scene), StatusCode::invalid_argument, "obstacles need a level"));
  scene = three_with(
      R"({"at": 1, "spawn": {"profile": "guard", "count": 99, "region": [[0, 0, 0], [3, 0, 3]]}})");
  EXPECT_TRUE(
      fails(must(create(scene)).run(), StatusCode::capacity, "rules: list[0]: there is room for only"));
}

}  // namespace
}  // namespace throng::test
