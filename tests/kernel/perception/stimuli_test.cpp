// Stimuli, hearing, and how turns and rays are shared out.

#include "tests/kernel/perception/stage.hpp"

namespace throng::test {
namespace {

constexpr SenseProfile kListener = {.factions = 0, .hearing_range = 100};

void add_grid(Stage& stage, SenseProfileId profile, int count) {
  for (int i = 0; i < count; ++i) {
    const int row = i / 40;
    stage.watcher(profile, {static_cast<float>(i % 40) * 0.1F, 0, static_cast<float>(row) * 0.1F});
  }
}

TEST(Hearing, AOneStepNoiseIsHeardOnceByEveryone) {
  for (const std::uint32_t rays : {0U, 7U}) {
    Stage stage({.senses = {.max_stimuli = 1, .rays_per_step = rays}});
    stage.wall({100, 0}, {101, 0});
    add_grid(stage, stage.profile({.factions = 0, .hearing_range = 100, .muffling = 1, .memory = 60}), 500);
    stage.run(0.5F);
    ASSERT_OK(stage.world.senses().emit({.kind = "bang", .position = {0, 0, -10}}));
    stage.run(rays == 0 ? 0.6F : 4);
    EXPECT_EQ(stage.count(EventKind::noticed), 500);
    EXPECT_EQ(stage.count(EventKind::lost), 500);
    EXPECT_OK(stage.world.senses().emit({.kind = "bang"})) << "its place is free again";
  }
}

TEST(Hearing, FadesWithDistanceAndEndsAtEitherRange) {
  Stage stage;
  const AgentId near = stage.watcher(kListener, {5, 0, 0});
  const AgentId far = stage.watcher(kListener, {-15, 0, 0});
  const AgentId too_far = stage.watcher(kListener, {0, 0, 21});
  const AgentId hard_of_hearing = stage.watcher({.factions = 0, .hearing_range = 4}, {0, 0, 5});
  ASSERT_OK(stage.world.senses().emit({.kind = "hum", .range = 20, .lifetime = 5}));
  stage.turn();
  EXPECT_NEAR(stage.known(near).at(0).confidence, 0.75F, 0.01F);
  EXPECT_NEAR(stage.known(far).at(0).confidence, 0.25F, 0.01F);
  EXPECT_TRUE(stage.known(far)[0].heard && !stage.known(far)[0].seen);
  EXPECT_TRUE(stage.known(too_far).empty());
  EXPECT_TRUE(stage.known(hard_of_hearing).empty());
}

TEST(Hearing, WallsMuffleIt) {
  Stage stage;
  stage.wall({2, -50}, {2, 50});
  const SenseProfileId ears = stage.profile({.factions = 0, .hearing_range = 100, .muffling = 0.5F});
  const AgentId near_behind = stage.watcher(ears, {9, 0, 0});
  const AgentId far_behind = stage.watcher(ears, {11, 0, 0});
  const AgentId far_in_the_open = stage.watcher(ears, {-19, 0, 0});
  const AgentId unmuffled = stage.watcher(kListener, {19, 0, 0});
  ASSERT_OK(stage.world.senses().emit({.kind = "bang", .range = 20}));
  stage.turn();
  for (const AgentId agent : {near_behind, far_in_the_open, unmuffled})
    EXPECT_EQ(stage.known(agent).size(), 1U);
  EXPECT_TRUE(stage.known(far_behind).empty());
}

TEST(Hearing, ADinOfOneKindDoesNotDrownAnother) {
  Stage stage({.senses = {.max_stimuli = 200}});
  const AgentId guard = stage.watcher(kListener);
  for (int i = 0; i < 100; ++i) {
    ASSERT_OK(
        stage.world.senses().emit({.kind = "step", .position = {2 + 0.1F * static_cast<float>(i), 0, 0}}));
  }
  ASSERT_OK(stage.world.senses().emit({.kind = "scream", .position = {0, 0, 19}}));
  stage.turn();
  const auto known = stage.known(guard);
  ASSERT_EQ(known.size(), 2U);
  EXPECT_EQ(known[0].position, (Vec3{2, 0, 0}));
  EXPECT_EQ(known[1].kind, Name("scream"));
}

TEST(Hearing, EachNewNoiseIsNoticedAndALastingOneOnlyOnce) {
  Stage stage;
  stage.watcher({.factions = 0, .hearing_range = 50, .min_reaction_time = 0, .max_reaction_time = 0});
  ASSERT_OK(stage.world.senses().emit({.kind = "hum", .lifetime = kUnlimited}));
  for (int i = 0; i < 5; ++i) {
    ASSERT_OK(stage.world.senses().emit({.kind = "shot"}));
    stage.step();
  }
  EXPECT_EQ(stage.count(EventKind::noticed), 6);
}

TEST(Stimuli, AreFilteredBySourceFactionAndSense) {
  Stage stage;
  const AgentId guard = stage.watcher({.factions = 0, .stimulus_factions = kEnemies, .hearing_range = 50});
  const auto flare = [&](Name kind, Vec3 position, float range) {
    return StimulusDef{kind, {}, kEnemy, position, true, false, range, 9};
  };
  for (const StimulusDef& def :
       {StimulusDef{.kind = "own", .source = guard, .faction = kEnemy}, StimulusDef{.kind = "friendly"},
        flare("behind", {0, 0, -5}, 20), flare("dim", {0, 0, 5}, 4), flare("far", {0, 0, 16}, 20),
        flare("plain", {0, 0, 5}, 20)}) {
    ASSERT_OK(stage.world.senses().emit(def));
  }
  stage.turn();
  ASSERT_EQ(stage.known(guard).size(), 1U);
  EXPECT_EQ(stage.known(guard)[0].kind, Name("plain"));
  EXPECT_TRUE(stage.known(guard)[0].seen);
}

TEST(Stimuli, MoveFollowAndEnd) {
  Stage stage;
  Senses& senses = stage.world.senses();
  const AgentId guard = stage.watcher(kListener);
  const AgentId drummer = stage.target({0, 0, 9});
  const StimulusId radio =
      must(senses.emit({.kind = "radio", .position = {1, 0, 0}, .lifetime = kUnlimited}));
  ASSERT_OK(senses.emit({.kind = "drum", .source = drummer, .lifetime = kUnlimited, .follows_source = true}));
  ASSERT_OK(senses.move_stimulus(radio, {2, 0, 0}));
  stage.put(drummer, {0, 0, 7});
  stage.turn();
  EXPECT_EQ(stage.known(guard).at(0).position, (Vec3{2, 0, 0}));
  EXPECT_EQ(stage.known(guard).at(1).position, (Vec3{0, 0, 7}));
  StimulusDef listed[1];
  EXPECT_EQ(senses.stimulus_count(), 2U);
  EXPECT_EQ(senses.stimuli(listed), 1U);
  EXPECT_EQ(listed[0].kind, Name("radio"));

  ASSERT_OK(senses.remove_stimulus(radio));
  ASSERT_OK(stage.world.remove_agent(drummer));
  stage.run(0.6F);
  EXPECT_EQ(stage.count(EventKind::lost), 2);
  EXPECT_EQ(senses.stimulus_count(), 0U);
  ASSERT_EQ(must(senses.emit({.kind = "other"})).index, radio.index);
  EXPECT_TRUE(fails(senses.remove_stimulus(radio), StatusCode::stale_handle));
  EXPECT_TRUE(fails(senses.move_stimulus({}, {}), StatusCode::stale_handle));
}

TEST(Stimuli, LastForTheirLifetime) {
  Stage stage;
  ASSERT_OK(stage.world.senses().emit({.kind = "bell", .lifetime = 1}));
  stage.run(1);
  EXPECT_EQ(stage.world.senses().stimulus_count(), 1U);
  stage.step();
  EXPECT_EQ(stage.world.senses().stimulus_count(), 0U);
}

TEST(Stimuli, BadOnesAndTooManyAreRefused) {
  Stage stage({.senses = {.max_stimuli = 1}});
  Senses& senses = stage.world.senses();
  const std::uint64_t before = stage.world.state_hash();
  EXPECT_TRUE(fails(senses.emit({}), StatusCode::invalid_argument, "kind"));
  EXPECT_TRUE(fails(senses.emit({.kind = "a", .audible = false}), StatusCode::invalid_argument, "visible"));
  EXPECT_TRUE(fails(senses.emit({.kind = "a", .range = 0}), StatusCode::invalid_argument, "range"));
  EXPECT_TRUE(fails(senses.emit({.kind = "a", .faction = 32}), StatusCode::invalid_argument, "faction"));
  EXPECT_TRUE(fails(senses.emit({.kind = "a", .position = {std::nanf("")}}), StatusCode::invalid_argument));
  EXPECT_TRUE(fails(senses.emit({.kind = "a", .follows_source = true}), StatusCode::stale_handle));
  EXPECT_EQ(stage.world.state_hash(), before);
  ASSERT_OK(senses.emit({.kind = "a"}));
  EXPECT_TRUE(fails(senses.emit({.kind = "a"}), StatusCode::capacity, "max_stimuli"));
}

/// Steps, and gives the least and the most seconds between two turns of any watcher.
std::pair<float, float> turn_gaps(Stage& stage, int watchers, float dt, int steps) {
  std::vector<double> last(watchers, -1);
  std::pair<float, float> gaps = {kUnlimited, 0};
  for (int i = 0; i < steps; ++i) {
    stage.step(dt);
    for (std::uint32_t slot = 0; slot < last.size(); ++slot) {
      const auto known = stage.known(stage.world.columns().ids[slot]);
      const auto gap = static_cast<float>(stage.world.time() - std::max(last[slot], 0.0));
      gaps.second = std::max(gaps.second, gap);
      if (known.empty() || known[0].age > 0) continue;
      if (last[slot] >= 0) gaps.first = std::min(gaps.first, gap);
      last[slot] = stage.world.time();
    }
  }
  return gaps;
}

TEST(Turns, ComeEvery200To250MillisecondsAtAnyRate) {
  for (const float rate : {20.0F, 30.0F, 144.0F}) {
    Stage stage;
    add_grid(stage, stage.profile({.factions = kEnemies}), 200);
    stage.target({2, 0, 10});
    const auto [least, most] = turn_gaps(stage, 200, 1 / rate, static_cast<int>(3 * rate));
    EXPECT_GT(least, 0.199F - 1 / rate);
    EXPECT_LT(most, std::min(0.251F + 1 / rate, 0.299F));
  }
}

TEST(Turns, AreSpreadEvenlyFromTheFirstStep) {
  Stage stage({.max_agents = 4000});
  const SenseProfileId profile = stage.profile({.factions = kEnemies});
  for (int i = 0; i < 4000; ++i) stage.watcher(profile, {static_cast<float>(i), 0, 0});
  for (int i = 0; i < 60; ++i) {
    stage.step();
    EXPECT_NEAR(stage.world.stats()[Counter::agents_sensed], 4000 * kDt / 0.225F, 100) << i;
  }
}

TEST(Rays, StayInTheirBudgetAndGoRoundFairly) {
  Stage stage({.senses = {.rays_per_step = 20}});
  stage.wall({100, 0}, {101, 0});
  add_grid(stage, stage.profile({.factions = kEnemies, .memory = 60}), 600);
  stage.target({2, 0, 10});
  stage.target({3, 0, 10});
  const auto [least, most] = turn_gaps(stage, 600, kDt, 200);
  EXPECT_NEAR(least, 2, 0.25F) << "1,200 rays at 20 a step";
  EXPECT_NEAR(most, 2, 0.25F);
  EXPECT_EQ(stage.walls.calls, 200);
  EXPECT_EQ(stage.walls.last_rays.size(), 20U);
  EXPECT_EQ(stage.world.stats()[Counter::sight_rays], 20U);
  EXPECT_GT(stage.world.stats()[Counter::senses_deferred], 400U);
}

TEST(Rays, ABudgetSmallerThanOneTurnGoesToTheNearest) {
  Stage stage({.senses = {.rays_per_step = 1}});
  stage.wall({100, 0}, {101, 0});
  const AgentId guard = stage.watcher(SenseProfile{});
  stage.target({0, 0, 9}, 2);
  const AgentId nearest = stage.target({0, 0, 3}, 3);
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, nearest));
}

}  // namespace
}  // namespace throng::test
