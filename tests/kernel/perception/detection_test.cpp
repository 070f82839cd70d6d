// Graded detection, and the reasons for not seeing.

#include "tests/kernel/perception/stage.hpp"

namespace throng::test {
namespace {

constexpr SenseProfile kWary = {
    .sight_range = 20, .min_reaction_time = 0, .max_reaction_time = 0, .awareness_gain = 1};

/// A wall along x = any, at z = 4, up to a height.
struct Parapet final : SightTester {
  void test(std::span<const SightRay> rays, std::span<std::uint8_t> clear) override {
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const auto& [from, to, watcher, target] = rays[i];
      clear[i] = from.y + (to.y - from.y) * (4 - from.z) / (to.z - from.z) > height ? 1 : 0;
    }
  }
  float height = 0;
};

float seconds_to_notice(Vec3 position, float visibility = 1, float cover = 0, SenseProfile profile = kWary) {
  Stage stage;
  Parapet parapet;
  parapet.height = cover;
  profile.target_points = 5;
  const AgentId guard = stage.watcher(profile);
  const AgentId thief = stage.target(position);
  EXPECT_OK(stage.world.senses().set_sight_tester(&parapet));
  EXPECT_OK(stage.world.senses().set_visibility(thief, visibility));
  while (!stage.sees(guard, thief) && stage.world.time() < 60) stage.step();
  return static_cast<float>(stage.world.time());
}

TEST(Awareness, FillsFasterWhenNearCentralAndExposed) {
  EXPECT_NEAR(seconds_to_notice({0, 0, 5}), 1 / (1 - 0.75F * 0.25F), 0.07F);
  EXPECT_NEAR(seconds_to_notice({0, 0, 20}), 4, 0.07F);
  EXPECT_NEAR(seconds_to_notice({4.33F, 0, 2.51F}, 1, -9), 4 / (1 - 0.75F * 0.25F),
              0.15F);                                                                  // At the cone's edge.
  EXPECT_NEAR(seconds_to_notice({0, 0, 5}, 1, 1.5F), 5 / (1 - 0.75F * 0.25F), 0.15F);  // Only the head shows.
  EXPECT_NEAR(seconds_to_notice({0, 0, 5}, 0.5F), 2 / (1 - 0.75F * 0.5F), 0.1F);
  EXPECT_GE(seconds_to_notice({0, 0, 11}, 0.5F), 60);
}

TEST(Awareness, DoesNotDependOnTheReactionTime) {
  SenseProfile slow = kWary;
  slow.awareness_gain = 0.1F;
  const float every_step = seconds_to_notice({0, 0, 20}, 1, 0, slow);
  slow.min_reaction_time = slow.max_reaction_time = 0.5F;
  EXPECT_NEAR(every_step, 40, 0.7F);
  EXPECT_NEAR(seconds_to_notice({0, 0, 20}, 1, 0, slow), 40, 0.7F);
}

TEST(Awareness, ASuspectIsKnownUntilItDrains) {
  Stage stage;
  const AgentId guard = stage.watcher(kWary);
  const AgentId thief = stage.target({0, 0, 20});
  stage.run(2);
  ASSERT_EQ(stage.known(guard).size(), 1U);
  KnownThing thing = stage.known(guard)[0];
  EXPECT_TRUE(thing.suspected && !thing.seen && !thing.lost);
  EXPECT_NEAR(thing.awareness, 0.5F, 0.02F);

  stage.put(thief, {0, 0, -5});
  stage.run(1);
  thing = stage.known(guard).at(0);
  EXPECT_TRUE(thing.suspected && thing.lost);
  EXPECT_EQ(thing.position, (Vec3{0, 0, 20}));
  EXPECT_NEAR(thing.awareness, 0.3F, 0.02F);
  stage.run(1.7F);
  EXPECT_TRUE(stage.known(guard).empty());
  EXPECT_TRUE(stage.events.empty());
}

TEST(Awareness, OfALostAgentMustFillAgain) {
  Stage stage;
  const AgentId guard = stage.watcher(kWary);
  const AgentId thief = stage.target({0, 0, 20});
  stage.run(4.2F);
  EXPECT_TRUE(stage.sees(guard, thief));
  stage.put(thief, {0, 0, -5});
  stage.run(2);
  stage.put(thief, {0, 0, 20});
  stage.run(1.4F);
  EXPECT_FALSE(stage.sees(guard, thief));
  stage.run(0.4F);
  EXPECT_TRUE(stage.sees(guard, thief));
  EXPECT_EQ(stage.count(EventKind::noticed), 2);
}

TEST(Detection, TheEyesAndTheTargetsPointsDecideWhatCoverHides) {
  const auto sees = [](float eye_height, std::uint32_t points, std::uint32_t rays = 0) {
    Stage stage({.senses = {.rays_per_step = rays}});
    Parapet parapet;
    parapet.height = 1.3F;
    const AgentId guard = stage.watcher({.eye_height = eye_height, .target_points = points});
    const AgentId thief = stage.target({0, 0, 5});
    EXPECT_OK(stage.world.senses().set_sight_tester(&parapet));
    stage.turn();
    return stage.sees(guard, thief);
  };
  EXPECT_FALSE(sees(0.9F, 1));
  EXPECT_TRUE(sees(2, 1));
  EXPECT_TRUE(sees(0.9F, 2));
  EXPECT_TRUE(sees(0.9F, 5, 2)) << "with fewer rays in a step than points";
}

TEST(Detection, ThoseAboveTheViewOrInTheDarkDoNotHideOthers) {
  Stage stage;
  const AgentId guard = stage.watcher({.vertical_cone_degrees = 40});
  for (int i = 0; i < 10; ++i) {
    stage.target({0.1F * static_cast<float>(i), 4, 3});
    ASSERT_OK(stage.world.senses().set_visibility(stage.target({0.1F * static_cast<float>(i), 0, 4}), 0));
  }
  const AgentId far_above = stage.target({0, 4, 10});
  const AgentId close = stage.target({0, 0, 0.4F});
  stage.run(3);
  EXPECT_EQ(stage.known(guard).size(), 2U);
  EXPECT_TRUE(stage.sees(guard, far_above));
  EXPECT_TRUE(stage.sees(guard, close));
}

TEST(Detection, VisibilityIsCheckedAndEndsWithTheAgent) {
  Stage stage({.max_agents = 1});
  Senses& senses = stage.world.senses();
  const AgentId thief = stage.target({});
  EXPECT_TRUE(fails(senses.set_visibility(thief, 0.5F), StatusCode::invalid_argument, "sense profile"));
  stage.profile({});
  EXPECT_TRUE(fails(senses.set_visibility(thief, 1.5F), StatusCode::invalid_argument, "visibility is 1.5"));
  ASSERT_OK(senses.set_visibility(thief, 0.35F));
  EXPECT_EQ(must(senses.visibility(thief)), 0.35F);
  ASSERT_OK(stage.world.remove_agent(thief));
  EXPECT_EQ(must(senses.visibility(stage.target({}))), 1);
}

TEST(Detection, AMuffledSoundHasLessConfidence) {
  Stage stage;
  const SenseProfileId ears = stage.profile({.hearing_range = 30, .muffled_confidence = 0.5F});
  const AgentId behind = stage.watcher(ears, {0, 0, 5});
  const AgentId open = stage.watcher(ears, {0, 0, -5});
  stage.wall({-9, 2}, {9, 2});
  ASSERT_OK(stage.world.senses().emit({.kind = "shot", .lifetime = 1}));
  stage.turn();
  const auto confidence = [&](AgentId agent) {
    for (const KnownThing& thing : stage.known(agent)) {
      if (thing.heard) return thing.confidence;
    }
    return 0.0F;
  };
  EXPECT_NEAR(confidence(open), 0.75F, 0.01F);
  EXPECT_NEAR(confidence(behind), 0.375F, 0.01F);
}

TEST(ExplainSight, NamesTheFirstTestThatFails) {
  Stage stage;
  SenseProfile profile = kWary;
  profile.factions = kEnemies;
  profile.vertical_cone_degrees = 60;
  const AgentId guard = stage.watcher(profile);
  const AgentId thief = stage.target({0, 0, 5});
  Senses& senses = stage.world.senses();
  const auto why = [&](Vec3 position) {
    stage.put(thief, position);
    return std::string(name_of(must(senses.explain_sight(guard, thief)).verdict));
  };
  EXPECT_EQ(must(senses.explain_sight(thief, guard)).verdict, SightVerdict::blind);
  EXPECT_EQ(must(senses.explain_sight(guard, stage.target({0, 0, 1}, 2))).verdict,
            SightVerdict::faction_ignored);
  EXPECT_EQ(why({0, 0, 21}), "out_of_range");
  EXPECT_EQ(why({0, 0, -5}), "outside_cone");
  EXPECT_EQ(why({0, 8, 5}), "above_or_below");
  ASSERT_OK(senses.set_visibility(thief, 0.5F));
  EXPECT_EQ(why({0, 0, 11}), "too_faint");
  stage.wall({-9, 7}, {9, 7});
  EXPECT_EQ(why({0, 0, 8}), "blocked");
  EXPECT_EQ(must(senses.explain_sight(guard, thief)).blocker, SightBlocker::host);
  EXPECT_EQ(why({0, 0, 5}), "not_noticed");
  stage.run(1);
  EXPECT_EQ(why({0, 0, 5}), "not_yet_aware");
  const SightReport report = must(senses.explain_sight(guard, thief));
  EXPECT_EQ(report.awareness, stage.known(guard).at(0).awareness);
  EXPECT_EQ(std::tuple(report.distance, report.range, report.exposure), std::tuple(5, 10, 1));
  stage.run(3);
  EXPECT_EQ(why({0, 0, 5}), "seen");
  EXPECT_TRUE(fails(senses.explain_sight(guard, {}), StatusCode::stale_handle, "the target"));
}

}  // namespace
}  // namespace throng::test
