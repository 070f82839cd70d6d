// Sight, proximity, memory and imperfection, one watcher at a time.

#include "tests/kernel/perception/stage.hpp"

namespace throng::test {
namespace {

TEST(Sight, TakesInOnlyItsRangeConeHeightAndFactions) {
  Stage stage({.senses = {.known_things = 8}});
  const AgentId guard = stage.watcher({.factions = kEnemies, .max_height_difference = 2});
  const AgentId ahead = stage.target({0, 0, 14.9F});
  const AgentId at_the_edge = stage.target({8.6F, 0, 5});
  const AgentId on_a_step = stage.target({0, 1.9F, 5});
  for (const Vec3 unseen : {Vec3{0, 0, 15.1F}, {8.7F, 0, 5}, {0, 0, -1}, {0, 2.1F, 5}, {0, -2.1F, 5}}) {
    stage.target(unseen);
  }
  stage.target({0, 0, 3}, 0);
  stage.target({0, 0, 4}, 31);
  stage.turn();
  const auto known = stage.known(guard);
  ASSERT_EQ(known.size(), 3U);
  EXPECT_EQ(known[0].source, on_a_step);
  EXPECT_EQ(known[1].source, at_the_edge);
  EXPECT_EQ(known[2].source, ahead);
  EXPECT_EQ(known[2].position, (Vec3{0, 0, 14.9F}));
  EXPECT_EQ(known[2].faction, kEnemy);
  EXPECT_EQ(known[2].confidence, 1);
}

TEST(Sight, StopsAtWallsUnlessTheProfileIgnoresThem) {
  Stage stage;
  stage.wall({-5, 3}, {5, 3});
  const AgentId guard = stage.watcher({.factions = kEnemies});
  const AgentId seer = stage.watcher({.factions = kEnemies, .line_of_sight = false}, {1, 0, 0});
  const AgentId thief = stage.target({0, 0, 6});
  stage.turn();
  EXPECT_FALSE(stage.sees(guard, thief));
  EXPECT_TRUE(stage.sees(seer, thief));

  ASSERT_EQ(stage.walls.last_rays.size(), 1U);
  const SightRay ray = stage.walls.last_rays[0];
  EXPECT_EQ(ray.watcher, guard);
  EXPECT_EQ(ray.target, thief);
  EXPECT_FLOAT_EQ(ray.from.y, 1.62F);
  EXPECT_EQ(ray.to, (Vec3{0, 0.9F, 6}));

  ASSERT_OK(stage.world.senses().set_sight_tester(nullptr));
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, thief));
}

TEST(Sight, AHiddenCrowdDoesNotBlindItToOneInTheOpen) {
  Stage stage;
  stage.wall({-20, 2}, {1, 2});
  const AgentId guard = stage.watcher({.factions = kEnemies});
  for (int i = 0; i < 14; ++i) stage.target({-1, 0, 3 + 0.3F * static_cast<float>(i)});
  const AgentId in_the_open = stage.target({9, 0, 9});
  stage.run(1.2F);
  EXPECT_TRUE(stage.sees(guard, in_the_open));
  stage.run(5);
  EXPECT_EQ(stage.count(EventKind::noticed), 1);
  EXPECT_EQ(stage.count(EventKind::lost), 0);
}

TEST(Proximity, ReachesAllRoundAndThroughWalls) {
  Stage stage;
  stage.wall({-5, 1}, {5, 1});
  const AgentId guard = stage.watcher({.proximity_range = 3});
  stage.target({0, 0, -2.9F});
  stage.target({0, 0, 2});
  stage.target({0, 0, -3.1F});
  stage.turn();
  const auto known = stage.known(guard);
  ASSERT_EQ(known.size(), 2U);
  for (const KnownThing& thing : known) EXPECT_TRUE(thing.felt && !thing.seen && !thing.heard);
}

TEST(Knowledge, ManyOfOneSortNeverHideTheOnlyOneOfAnother) {
  Stage stage;
  const AgentId guard = stage.watcher({.hearing_range = 50, .proximity_range = 5});
  for (int i = 0; i < 10; ++i) stage.target({0, 0, 1 + 0.1F * static_cast<float>(i)}, 0);
  for (int i = 0; i < 10; ++i) stage.target({0, 0, -1 - 0.1F * static_cast<float>(i)});
  const AgentId far_enemy = stage.target({0, 0, 14});
  ASSERT_OK(stage.world.senses().emit({.kind = "siren", .position = {40, 0, 0}, .range = 50, .lifetime = 9}));
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, far_enemy));
  EXPECT_EQ(stage.known(guard).back().kind, Name("siren"));
  stage.run(2);
  EXPECT_EQ(stage.count(EventKind::noticed), 4);
}

TEST(Knowledge, MakesRoomOnlyForSomeoneClearlyNearer) {
  Stage stage({.senses = {.known_things = 1}});
  const AgentId guard = stage.watcher(SenseProfile{});
  const AgentId first = stage.target({0, 0, 10});
  stage.turn();
  const AgentId second = stage.target({0, 0, 9});
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, first));
  stage.put(second, {0, 0, 5});
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, second));
  const std::vector<Event> expected = {{EventKind::noticed, guard, first, {}, kEnemy},
                                       {EventKind::lost, guard, first, {}, kEnemy},
                                       {EventKind::forgotten, guard, first, {}, kEnemy},
                                       {EventKind::noticed, guard, second, {}, kEnemy}};
  EXPECT_EQ(stage.events, expected);
}

TEST(Knowledge, AlwaysHoldsTheNearest) {
  Stage stage;
  const AgentId guard = stage.watcher(SenseProfile{});
  for (const float x : {-1.0F, 0.0F, 1.0F, 2.0F}) stage.target({x, 0, 10});
  stage.turn();
  const AgentId nearest = stage.target({0, 0, 9.9F});
  stage.turn();
  EXPECT_EQ(stage.known(guard).at(0).source, nearest);
}

TEST(Knowledge, ThatIsFullTakesInTheClearlyNearerAndAFarOneOfANewFaction) {
  Stage stage;
  const AgentId guard = stage.watcher(SenseProfile{});
  std::vector<AgentId> first;
  for (const float z : {9.0F, 10.0F, 11.0F, 12.0F}) first.push_back(stage.target({0, 0, z}));
  stage.turn();
  const AgentId little_nearer = stage.target({0, 0, 9.5F});
  const AgentId nearest = stage.target({0, 0, 4}), clearly_nearer = stage.target({0, 0, 7});
  stage.turn();
  for (const AgentId seen : {nearest, clearly_nearer, first[0], first[1]})
    EXPECT_TRUE(stage.sees(guard, seen));
  EXPECT_FALSE(stage.sees(guard, little_nearer));
  const AgentId stranger = stage.target({0, 0, 14}, 2);
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, stranger));
}

TEST(Knowledge, ThatIsFullRefillsThePlaceOfOneWhoHides) {
  Stage stage;
  const AgentId guard = stage.watcher(SenseProfile{});
  const AgentId hider = stage.target({5, 0, 5});
  for (const float z : {8.0F, 9.0F, 10.0F}) stage.target({0, 0, z});
  const AgentId fifth = stage.target({0, 0, 14});
  stage.turn();
  ASSERT_FALSE(stage.sees(guard, fifth));
  stage.wall({2, 3}, {6, 3});
  stage.run(1);
  EXPECT_FALSE(stage.sees(guard, hider));
  EXPECT_TRUE(stage.sees(guard, fifth));
}

/// Acquire at 20 m, lose at 25 m, remember for 5 s.
struct Forgetting : ::testing::Test {
  Stage stage;
  AgentId guard = stage.watcher({.sight_range = 20, .lose_range = 25, .hearing_range = 30, .memory = 5});
  AgentId thief = stage.target({0, 0, 19});
};

TEST_F(Forgetting, ThePositionFreezesWhereTheTargetHid) {
  stage.wall({2, 10}, {20, 10});
  stage.turn();
  stage.put(thief, {6, 0, 15});
  stage.turn();
  stage.put(thief, {9, 0, 15});
  stage.run(2);
  const KnownThing thing = stage.known(guard).at(0);
  EXPECT_TRUE(thing.lost);
  EXPECT_EQ(thing.position, (Vec3{0, 0, 19}));
  EXPECT_NEAR(thing.age, 2.45F, 0.15F);
  EXPECT_NEAR(thing.confidence, 1 - thing.age / 5, 1e-3F);
  stage.run(2.3F);
  EXPECT_EQ(stage.count(EventKind::forgotten), 0);
  stage.run(0.7F);
  EXPECT_TRUE(stage.known(guard).empty());
  EXPECT_EQ(stage.count(EventKind::noticed), 1);
  EXPECT_EQ(stage.count(EventKind::lost), 1);
  EXPECT_EQ(stage.count(EventKind::forgotten), 1);
}

TEST_F(Forgetting, ATargetThatHoversAtTheRangeDoesNotFlicker) {
  for (int i = 0; i < 40; ++i) {
    stage.put(thief, {0, 0, i % 2 == 0 ? 19.9F : 24.9F});
    stage.turn();
  }
  EXPECT_EQ(stage.events.size(), 1U);
  stage.put(thief, {0, 0, 25.1F});
  stage.turn();
  EXPECT_EQ(stage.count(EventKind::lost), 1);
  stage.put(thief, {0, 0, 21});
  stage.turn();
  EXPECT_FALSE(stage.sees(guard, thief));
  stage.put(thief, {0, 0, 19});
  stage.turn();
  EXPECT_EQ(stage.count(EventKind::noticed), 2);
}

TEST_F(Forgetting, ARemovedTargetIsLostAndItsSlotPassesNothingOn) {
  stage.turn();
  ASSERT_OK(stage.world.remove_agent(thief));
  const AgentId stranger = stage.target({0, 0, 22});
  ASSERT_EQ(stranger.index, thief.index);
  stage.turn();
  ASSERT_EQ(stage.known(guard).size(), 1U);
  EXPECT_EQ(stage.known(guard)[0].source, thief);
  EXPECT_TRUE(stage.known(guard)[0].lost);
  stage.run(5.3F);
  EXPECT_EQ(stage.count(EventKind::lost), 1);
  EXPECT_EQ(stage.count(EventKind::forgotten), 1);
}

TEST_F(Forgetting, ANewWatcherInAnOldSlotKnowsNothing) {
  stage.turn();
  ASSERT_OK(stage.world.senses().emit({.kind = "bang"}));
  stage.step();
  const SenseProfileId profile = stage.world.senses().profile_of(guard);
  ASSERT_OK(stage.world.remove_agent(guard));
  const AgentId relief = stage.watcher(profile, {0, 0, -5});
  ASSERT_EQ(relief.index, guard.index);
  EXPECT_TRUE(stage.known(guard).empty());
  stage.turn();
  EXPECT_TRUE(stage.known(relief).empty());
}

TEST_F(Forgetting, ATargetThatChangesSidesIsLost) {
  const AgentId picky = stage.watcher({.factions = kEnemies, .sight_range = 20}, {1, 0, 0});
  stage.turn();
  ASSERT_OK(stage.world.set_faction(thief, 2));
  stage.turn();
  EXPECT_FALSE(stage.sees(picky, thief));
  EXPECT_EQ(stage.known(guard).at(0).faction, 2);
}

TEST(Imperfection, NoticingTakesUnbrokenSight) {
  Stage stage;
  const AgentId guard = stage.watcher({.time_to_notice = 1});
  const AgentId thief = stage.target({0, 0, 5});
  stage.run(0.9F);
  stage.put(thief, {0, 0, -5});
  stage.turn();
  stage.put(thief, {0, 0, 5});
  stage.run(0.9F);
  EXPECT_TRUE(stage.events.empty());
  EXPECT_TRUE(stage.known(guard).empty());
  stage.run(0.7F);
  EXPECT_TRUE(stage.sees(guard, thief));
}

TEST(Imperfection, OverlookingDelaysByItsChanceAndNeverLosesAnyone) {
  Stage stage;
  const SenseProfileId dozy = stage.profile(
      {.factions = kEnemies, .min_reaction_time = 0, .max_reaction_time = 0, .overlook_chance = 0.75F});
  for (int i = 0; i < 1000; ++i) stage.watcher(dozy, {0.001F * static_cast<float>(i), 0, 0});
  stage.target({0, 0, 5});
  stage.step();
  EXPECT_NEAR(stage.count(EventKind::noticed), 250, 50);
  stage.run(2);
  EXPECT_EQ(stage.count(EventKind::noticed), 1000);
  EXPECT_EQ(stage.count(EventKind::lost), 0);
}

TEST(Imperfection, PositionAndAimErrorsFillTheirBounds) {
  Stage stage;
  const AgentId guard = stage.watcher({.sight_range = 30,
                                       .min_reaction_time = 0,
                                       .max_reaction_time = 0,
                                       .position_error = 0.5F,
                                       .aim_error_degrees = 10});
  const Vec3 truth = {0, 0, 20};
  stage.target(truth);
  float worst = 0, left = 0, right = 0;
  for (int i = 0; i < 300; ++i) {
    stage.step();
    worst = std::max(worst, length(stage.known(guard).at(0).position - truth));
    const Vec3 aim = must(stage.world.senses().aim(guard, truth));
    EXPECT_NEAR(length(aim), 1, 1e-4F);
    left = std::min(left, std::asin(aim.x) * 180 / kPi);
    right = std::max(right, std::asin(aim.x) * 180 / kPi);
  }
  EXPECT_NEAR(worst, 0.97F, 0.031F);
  EXPECT_NEAR(left, -9.7F, 0.31F);
  EXPECT_NEAR(right, 9.7F, 0.31F);
}

TEST(Profiles, CanBeReadBackAndChanged) {
  Stage stage;
  Senses& senses = stage.world.senses();
  const AgentId guard = stage.watcher(SenseProfileId::none);
  const AgentId thief = stage.target({0, 0, 8});
  std::vector<SenseProfileId> ids;
  for (int range = 1; range <= 20; ++range)
    ids.push_back(stage.profile({.sight_range = static_cast<float>(range)}));
  EXPECT_EQ(must(senses.profile(ids[2])).sight_range, 3);
  ASSERT_OK(senses.set_profile(guard, ids[9]));
  EXPECT_EQ(senses.profile_of(guard), ids[9]);
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, thief));
  ASSERT_OK(senses.set_profile(guard, ids[2]));
  stage.turn();
  EXPECT_TRUE(stage.known(guard).at(0).lost);
  ASSERT_OK(senses.set_profile(guard, SenseProfileId::none));
  EXPECT_TRUE(stage.known(guard).empty());
}

TEST(Profiles, BadOnesAreRefusedByName) {
  Stage stage;
  Senses& senses = stage.world.senses();
  const std::pair<SenseProfile, const char*> cases[] = {
      {{.sight_range = -1}, "sight_range"},          {{.lose_range = 10}, "lose_range"},
      {{.cone_degrees = 0}, "cone_degrees"},         {{.muffling = 2}, "muffling"},
      {{.memory = std::nanf("")}, "memory"},         {{.min_reaction_time = 0.3F}, "max_reaction_time"},
      {{.overlook_chance = 1.5F}, "overlook_chance"}};
  for (const auto& [profile, name] : cases) {
    EXPECT_TRUE(fails(senses.add_profile(profile), StatusCode::invalid_argument, name));
  }
  EXPECT_TRUE(
      fails(stage.world.add_agent({.senses = SenseProfileId{1}}), StatusCode::invalid_argument, "profile 1"));
  EXPECT_TRUE(fails(senses.profile(SenseProfileId::none), StatusCode::invalid_argument));
  EXPECT_TRUE(fails(senses.set_profile({}, SenseProfileId::none), StatusCode::stale_handle));
  EXPECT_TRUE(
      fails(World::create({.senses = {.known_things = 9}}), StatusCode::invalid_argument, "known_things"));
}

}  // namespace
}  // namespace throng::test
