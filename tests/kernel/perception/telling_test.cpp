// Telling and forgetting.

#include "perception/perception.hpp"
#include "tests/kernel/perception/stage.hpp"

namespace throng::test {
namespace {

constexpr SenseProfile kListener = {.factions = kEnemies, .hearing_range = 30};

Perception& perception_of(Stage& stage) { return Perception::of(WorldAccess::core(stage.world)); }

TEST(Telling, GivesAPositionAndAnAgeThatRunsOut) {
  Stage stage;
  const AgentId guard = stage.watcher(kListener);
  const AgentId thief = stage.target({0, 0, -50});
  ASSERT_OK(stage.world.senses().tell(guard, {.source = thief, .position = {1, 2, 3}, .age = 2}));
  const KnownThing thing = stage.known(guard).at(0);
  EXPECT_EQ(std::tuple(thing.source, thing.faction, thing.position, thing.age),
            std::tuple(thief, kEnemy, Vec3{1, 2, 3}, 2));
  EXPECT_TRUE(thing.told && thing.lost && !thing.seen);
  EXPECT_NEAR(thing.confidence, 0.6F, 0.01F);
  stage.run(2.9F);
  EXPECT_EQ(stage.known(guard).size(), 1U);
  stage.run(0.4F);
  EXPECT_TRUE(stage.known(guard).empty());
  ASSERT_EQ(stage.events.size(), 2U);
  EXPECT_EQ(stage.events[0], (Event{EventKind::told, guard, thief, {}, kEnemy}));
  EXPECT_EQ(stage.events[1].kind, EventKind::forgotten);
}

TEST(Telling, OnlyLaterNewsReplacesWhatItKnows) {
  Stage stage;
  Senses& senses = stage.world.senses();
  const AgentId guard = stage.watcher(kListener);
  const AgentId thief = stage.target({0, 0, 5});
  const auto position_after = [&](Vec3 told, float age) {
    EXPECT_OK(senses.tell(guard, {.source = thief, .position = told, .age = age}));
    return stage.known(guard).at(0).position;
  };
  stage.turn();
  EXPECT_EQ(position_after({9, 0, 9}, 0), (Vec3{0, 0, 5}));
  stage.put(thief, {0, 0, -5});
  stage.run(2);
  EXPECT_EQ(position_after({9, 0, 9}, 3), (Vec3{0, 0, 5}));
  EXPECT_EQ(position_after({9, 0, 9}, 1), (Vec3{9, 0, 9}));
  ASSERT_OK(senses.tell(guard, {.source = guard}));
  ASSERT_OK(senses.tell(guard, {.kind = "shot", .age = 6}));
  EXPECT_EQ(stage.known(guard).size(), 1U);
}

TEST(Telling, AnEnemyGetsInAmongManyFriends) {
  Stage stage;
  const AgentId guard = stage.watcher(SenseProfile{});
  for (int i = 1; i <= 6; ++i) stage.target({0, 0, static_cast<float>(i)}, 0);
  const AgentId thief = stage.target({0, 0, -50});
  stage.turn();
  ASSERT_OK(stage.world.senses().tell(guard, {.source = thief}));
  stage.run(1);
  EXPECT_EQ(stage.known(guard).at(3).source, thief);
  EXPECT_EQ(stage.count(EventKind::lost), stage.count(EventKind::forgotten));
}

TEST(Telling, ASuspicionBecomesKnowledge) {
  Stage stage;
  const AgentId guard = stage.watcher({.awareness_gain = 0.1F});
  const AgentId thief = stage.target({0, 0, 10});
  stage.run(1);
  ASSERT_OK(stage.world.senses().tell(guard, {.source = thief, .age = 2}));
  EXPECT_EQ(stage.known(guard).at(0).position, (Vec3{0, 0, 10}));
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, thief));
}

TEST(Telling, ReachesThoseOfTheFactionsWithinEarshot) {
  Stage stage;
  const SenseProfileId ears = stage.profile(kListener);
  const AgentId speaker = stage.watcher(ears);
  const AgentId near = stage.watcher(ears, {9, 0, 0});
  const AgentId others[] = {
      stage.watcher(ears, {11, 0, 0}),
      stage.watcher(ears, {0, 11, 0}),
      stage.watcher({.factions = 0, .hearing_range = 3}, {4, 0, 0}),
      must(stage.world.add_agent({.position = {-3, 0, -3}, .faction = 2, .senses = ears})),
      stage.target({0, 0, -2}, 0),
      speaker};
  EXPECT_EQ(must(stage.world.senses().tell_nearby(speaker, {.kind = "body"}, 10, 1)), 1U);
  EXPECT_EQ(stage.known(near).at(0).kind, Name("body"));
  for (const AgentId other : others) EXPECT_TRUE(stage.known(other).empty());
}

TEST(Telling, BadInputIsRefused) {
  Stage stage;
  Senses& senses = stage.world.senses();
  const AgentId guard = stage.watcher(kListener);
  const AgentId thief = stage.target({});
  const StatusCode invalid = StatusCode::invalid_argument;
  EXPECT_TRUE(fails(senses.tell(guard, {}), invalid, "a kind or a source"));
  EXPECT_TRUE(fails(senses.tell(guard, {.source = thief, .age = -1}), invalid, "age"));
  EXPECT_TRUE(
      fails(senses.tell(guard, {.source = thief, .position = {kUnlimited, 0, 0}}), invalid, "position"));
  EXPECT_TRUE(fails(senses.tell(thief, {.source = guard}), invalid, "no senses"));
  EXPECT_TRUE(fails(senses.tell_nearby(guard, {.source = thief}, 0), invalid, "range"));
  EXPECT_TRUE(fails(senses.forget_all({}), StatusCode::stale_handle));
}

TEST(Telling, AnAgentCanBeMadeToForgetOneThingOrAll) {
  Stage stage;
  Senses& senses = stage.world.senses();
  const AgentId guard = stage.watcher(kListener);
  const AgentId first = stage.target({0, 0, 3});
  const AgentId second = stage.target({0, 0, 5});
  stage.turn();
  ASSERT_OK(senses.tell(guard, {.kind = "shot"}));
  ASSERT_OK(senses.forget(guard, {.source = first}));
  EXPECT_EQ(stage.known(guard).size(), 2U);
  EXPECT_TRUE(stage.sees(guard, second));
  ASSERT_OK(senses.forget_all(guard));
  EXPECT_TRUE(stage.known(guard).empty());
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, first));
  EXPECT_EQ(std::pair(stage.count(EventKind::lost), stage.count(EventKind::forgotten)), std::pair(2L, 3L));
}

TEST(Telling, WhatTasksSendArrivesInTheNextStepAndIsSaved) {
  const auto fill = [](Stage& stage) {
    const SenseProfileId ears = stage.profile(kListener);
    std::vector<AgentId> guards(600);
    for (std::size_t i = 0; i < guards.size(); ++i)
      guards[i] = stage.watcher(ears, {static_cast<float>(i), 0, 0});
    return guards;
  };
  Stage stage, loaded;
  const std::vector<AgentId> guards = fill(stage);
  fill(loaded);
  Perception& perception = perception_of(stage);
  for (Slot slot = 10; slot < 600; slot += 20)
    EXPECT_TRUE(perception.tell_nearby_from_task(slot, {.kind = "body"}, 2.5F, 1, 0));
  EXPECT_TRUE(perception.tell_from_task(599, guards[0], {.kind = "shot"}, 0));
  EXPECT_TRUE(perception.forget_from_task(599, guards[9], nullptr, 0));
  EXPECT_TRUE(stage.known(guards[0]).empty());
  ASSERT_OK(loaded.world.load(must(stage.world.save())));
  stage.step();
  loaded.step();
  EXPECT_EQ(loaded.world.state_hash(), stage.world.state_hash());
  EXPECT_EQ(stage.count(EventKind::told), 30 * 4 + 1);
  EXPECT_TRUE(stage.known(guards[9]).empty());

  while (perception.tell_from_task(1, guards[0], {.kind = "shot"}, 0)) continue;
  stage.step();
  EXPECT_EQ(stage.world.stats()[Counter::stimuli_dropped], 1U);
}

}  // namespace
}  // namespace throng::test
