// The leaves that read knowledge or give others something to sense.

#include "tests/kernel/behavior/leaves/playground.hpp"
#include "tests/navmesh/fixtures.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

constexpr SenseProfile kAllRound = {.sight_range = 30, .cone_degrees = 360};

TEST(Sees, GivesTheNearestThatItsPortsAllow) {
  Playground ground;
  const auto asks = [&](const std::string& ports) {
    return ground.actor(
        ground.looping("<Sees " + ports + R"( target="{who}" position="{where}" distance="{far}"/>)"),
        {static_cast<float>(ground.world.agent_count()) - 2, 0, 0});
  };
  const AgentId near = ground.dummy({0, 0, 5}, 1), far = ground.dummy({0, 0, 9}, 2);
  const AgentId any = asks(""), by_faction = asks(R"(faction="2")"), by_agent = asks(R"(agent="{wanted}")");
  const AgentId too_far = asks(R"(within="4")"), by_kind = asks(R"(kind="flare")");
  ASSERT_OK(ground.world.minds().set(by_agent, "wanted", far));
  ground.run(0.3F);
  EXPECT_EQ(ground.result(any), Outcome::success);
  EXPECT_EQ(ground.entry<AgentId>(any, "who"), near);
  EXPECT_EQ(ground.entry<Vec3>(any, "where"), (Vec3{0, 0, 5}));
  EXPECT_EQ(ground.entry<float>(any, "far"), 5);
  EXPECT_EQ(ground.entry<AgentId>(by_faction, "who"), far);
  EXPECT_EQ(ground.entry<AgentId>(by_agent, "who"), far);
  EXPECT_EQ(ground.result(too_far), Outcome::failure);
  EXPECT_EQ(ground.result(by_kind), Outcome::failure);

  ASSERT_OK(
      ground.world.senses().emit({.kind = "flare", .position = {4, 0, 3}, .visible = true, .lifetime = 1}));
  ground.run(0.3F);
  EXPECT_EQ(ground.entry<float>(by_kind, "far"), 3);
  EXPECT_EQ(ground.entry<AgentId>(any, "who"), near);
}

TEST(Sees, StopsAtTheNavmeshsWallsButNotAtTheirMargins) {
  Playground ground(kTwoRooms);
  const AgentId guard = ground.actor(ground.looping("<Sees/>"), {5, 0, 2}, kAllRound);
  const AgentId player = ground.dummy({11.05F, 0, 2}, 1, Mover::host);
  ground.run(0.3F);
  EXPECT_EQ(ground.result(guard), Outcome::failure);
  ASSERT_OK(ground.world.write_position(player, {9.75F, 0, 2}));
  ground.run(0.3F);
  EXPECT_EQ(ground.result(guard), Outcome::success);
}

TEST(Conditions, EachTakeOnlyTheirOwnSense) {
  Playground ground;
  const SenseProfile senses = {.hearing_range = 50, .proximity_range = 8};
  const AgentId sees = ground.actor(ground.looping("<Sees/>"), {0, 0, 0}, senses);
  const AgentId feels = ground.actor(ground.looping("<Feels/>"), {1, 0, 0}, senses);
  const AgentId hears = ground.actor(ground.looping(R"(<Hears confidence="{sure}"/>)"), {2, 0, 0}, senses);
  const AgentId deaf_to_it = ground.actor(ground.looping(R"(<Hears kind="other"/>)"), {3, 0, 0}, senses);
  ground.dummy({0, 0, -4});
  ground.run(0.3F);
  EXPECT_EQ(ground.result(sees), Outcome::failure);
  EXPECT_EQ(ground.result(feels), Outcome::success);
  EXPECT_EQ(ground.result(hears), Outcome::failure);
  ASSERT_OK(ground.world.senses().emit({.kind = "hum", .position = {2, 0, 5}, .range = 10, .lifetime = 9}));
  ground.run(0.3F);
  EXPECT_NEAR(ground.entry<float>(hears, "sure"), 0.5F, 0.01F);
  EXPECT_EQ(ground.result(deaf_to_it), Outcome::failure);
}

TEST(Conditions, FailInAWorldWithoutSenses) {
  Playground ground;
  const BehaviorId tree = ground.looping(
      R"(<EmitStimulus kind="x"/><Fallback><Sees/><Hears/><Feels/><Remembers/><Chase/><Flee/><Face/></Fallback>)");
  const AgentId agent = must(ground.world.add_agent({.behavior = tree}));
  EXPECT_EQ(ground.finish(agent, 1), Outcome::failure);
}

TEST(Remembers, LastsForItsMaxAgeOrTheMemory) {
  Playground ground;
  const AgentId brief = ground.actor(ground.looping(R"(<Remembers max_age="1"/>)"));
  const AgentId whole =
      ground.actor(ground.looping(R"(<Remembers age="{age}" position="{where}"/>)"), {1, 0, 0});
  const AgentId thief = ground.dummy({0, 0, 5});
  ground.run(0.3F);
  ASSERT_OK(ground.world.teleport(thief, {0, 0, -5}));
  ground.run(0.7F);
  EXPECT_EQ(ground.result(brief), Outcome::success);
  ground.run(0.4F);
  EXPECT_EQ(ground.result(brief), Outcome::failure);
  ground.run(3);
  EXPECT_NEAR(ground.entry<float>(whole, "age"), 4.25F, 0.15F);
  EXPECT_EQ(ground.entry<Vec3>(whole, "where"), (Vec3{0, 0, 5}));
  ground.run(1.3F);
  EXPECT_EQ(ground.result(whole), Outcome::failure);
}

TEST(EmitStimulus, ReachesOthersButNotItself) {
  Playground ground;
  const SenseProfile ears = {.hearing_range = 50};
  const AgentId crier = ground.actor(ground.once(R"(<EmitStimulus kind="cry" range="10"/>)"), {}, ears);
  const AgentId near = ground.actor(BehaviorId::none, {9, 0, 0}, ears);
  ground.actor(BehaviorId::none, {11, 0, 0}, ears);
  ground.actor(ground.once(R"(<EmitStimulus kind="cry" range="0"/>)"), {50, 0, 0});
  ground.run(0.4F);
  ASSERT_EQ(ground.count(EventKind::noticed), 1);
  EXPECT_EQ(ground.events[0], (Event{EventKind::noticed, near, crier, "cry"}));
  EXPECT_EQ(ground.node_errors, 1U);
}

TEST(EmitStimulus, GivesTheSameBitsOnAnyThreadsAndAcrossASave) {
  const auto play = [](Scheduler* scheduler, bool reload) {
    Playground ground({}, {.max_agents = 1000, .senses = {.max_stimuli = 100}, .scheduler = scheduler});
    const BehaviorId gossip =
        ground.looping(R"(<Hears/><EmitStimulus kind="rumour" range="4"/><Sleep msec="900"/>)");
    const SenseProfileId ears = must(ground.world.senses().add_profile({.factions = 0, .hearing_range = 9}));
    for (int i = 0; i < 1000; ++i) {
      const Vec3 position = {static_cast<float>(i % 31), 0, static_cast<float>(i % 37)};
      EXPECT_OK(ground.world.add_agent({.position = position, .senses = ears, .behavior = gossip}));
    }
    EXPECT_OK(ground.world.senses().emit({.kind = "rumour", .range = 9}));
    std::uint32_t dropped = 0;
    for (int i = 0; i < 40; ++i) {
      ground.step();
      dropped += ground.world.stats()[Counter::stimuli_dropped];
      if (reload) {
        EXPECT_OK(ground.world.load(must(ground.world.save())));
      }
    }
    EXPECT_GT(dropped, 0U) << "which are dropped must not depend on threads either";
    return ground.world.state_hash();
  };
  ThreadScheduler threads(3);
  EXPECT_EQ(play(&threads, false), play(nullptr, false));
  EXPECT_EQ(play(nullptr, true), play(nullptr, false));
}

TEST(Chase, CatchesAMovingTarget) {
  Playground ground;
  const AgentId thief = ground.dummy({0, 0, 6});
  const AgentId guard =
      ground.actor(ground.once(R"(<Sleep msec="300"/><Chase within="1.5" target="{who}"/>)"));
  ASSERT_OK(ground.world.move_to(thief, {30, 0, 20}, {.speed_share = 0.5F}));
  ASSERT_EQ(ground.finish(guard, 15), Outcome::success);
  EXPECT_LT(ground.distance(guard, ground.state(thief).position), 1.8F);
  EXPECT_EQ(ground.entry<AgentId>(guard, "who"), thief);
}

TEST(Chase, GoesToTheLastKnownPositionAndFailsOnForgetting) {
  Playground ground(kTwoRooms);
  const AgentId thief = ground.dummy({5, 0, 6});
  const AgentId guard = ground.actor(ground.once(R"(<Sleep msec="300"/><Chase/>)"), {5, 0, 1});
  ground.run(0.5F);
  ASSERT_OK(ground.world.teleport(thief, {15, 0, 1}));
  EXPECT_EQ(ground.finish(guard, 4.5F), Outcome::running);
  EXPECT_LT(ground.distance(guard, {5, 0, 6}), 1);
  EXPECT_EQ(ground.finish(guard, 1), Outcome::failure);
}

TEST(Chase, FromAfarGoesOnRoundTheCornerWhereItLostItsQuarry) {
  Playground ground({{{0, 0}, {20, 3}}, {{17, 0}, {20, 20}}});
  ground.dummy({18.5F, 0, 8});
  const AgentId guard =
      ground.actor(ground.once(R"(<Sleep msec="300"/><Chase within="10"/>)"), {18.5F, 0, 19.5F},
                   {.sight_range = 30, .cone_degrees = 360, .memory = 60});
  ground.run(0.4F);
  ASSERT_OK(ground.world.teleport(guard, {1, 0, 1.5F}));
  EXPECT_EQ(ground.finish(guard, 15), Outcome::success);
  EXPECT_GT(ground.state(guard).position.x, 15);
}

// With an output, it looks at every agent on every tick.
TEST(Chase, PassesOverOnlyThoseWhoNeedNothing) {
  const auto play = [](const std::string& ports) {
    Playground ground(kTwoRooms);
    const AgentId thief = ground.dummy({5, 0, 6});
    const BehaviorId tree = ground.looping(R"(<Chase within="0.8" )" + ports + "/>");
    std::vector<AgentId> pack;
    pack.reserve(40);
    for (int index = 0; index < 40; ++index)
      pack.push_back(ground.actor(tree, in_rows({1, 0, 1}, index, 10, 0.8F), kAllRound));
    std::vector<Vec3> places;
    for (const Vec3 goal : {Vec3{5, 0, 7}, Vec3{15, 0, 1}, Vec3{2, 0, 2}}) {
      EXPECT_TRUE(ground.world.move_to(thief, goal).ok());
      ground.run(15);
      for (const AgentId agent : pack) places.push_back(ground.state(agent).position);
    }
    return places;
  };
  EXPECT_EQ(play(""), play(R"(distance="{far}")"));
}

TEST(Chase, FollowsASoundRoundAWall) {
  Playground ground(kTwoRooms);
  const AgentId guard = ground.actor(ground.once(R"(<Sleep msec="300"/><Chase kind="radio"/>)"), {8, 0, 2},
                                     {.hearing_range = 50});
  ASSERT_OK(ground.world.senses().emit({.kind = "radio", .position = {13, 1.5F, 2}, .lifetime = kUnlimited}));
  EXPECT_EQ(ground.finish(guard, 15), Outcome::success);
  EXPECT_GT(ground.state(guard).position.x, 11);
}

TEST(Chase, GoesOnWhenTheWayToAStillTargetOpens) {
  Playground ground(kTwoRooms);
  Navigation& nav = *navigation(ground.world);
  const ObstacleId door = must(nav.add_obstacle({.position = {10.5F, 0, 9}, .radius = 1.5F}));
  ground.dummy({13, 0, 2});
  const AgentId guard =
      ground.actor(ground.once(R"(<Sleep msec="300"/><Chase/>)"), {8, 0, 2}, {.proximity_range = 30});
  EXPECT_EQ(ground.finish(guard, 5), Outcome::running);
  EXPECT_LT(ground.distance(guard, {9.6F, 0, 2}), 1);
  ASSERT_OK(nav.remove_obstacle(door));
  EXPECT_EQ(ground.finish(guard, 15), Outcome::success);
}

TEST(Flee, RunsStraightAwayInOpenSpaceAndStops) {
  Playground ground;
  ground.dummy({0, 0, 2});
  const AgentId coward = ground.actor(ground.once(R"(<Sleep msec="300"/><Flee distance="12"/>)"));
  EXPECT_EQ(ground.finish(coward, 8), Outcome::success) << "though it forgets the threat after 5 s";
  ground.run(1);
  EXPECT_LT(ground.distance(coward, {0, 0, -10}), 0.3F);
}

TEST(Flee, GetsAlongAWallAndOutOfACorner) {
  const std::pair<Vec3, const char*> traps[] = {
      {{15, 0, 0.5F}, "15;0;3"}, {{0.5F, 0, 0.5F}, "3;0;3"}, {{29.5F, 0, 29.5F}, "29.5;0;29.5"}};
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Playground ground({Floor{{0, 0}, {30, 30}}}, {.max_agents = 8, .seed = seed});
    std::vector<AgentId> cowards;
    for (const auto& [start, threat] : traps) {
      cowards.push_back(
          ground.actor(ground.once(std::string(R"(<Flee distance="12" from=")") + threat + "\"/>"), start));
    }
    ground.run(16);
    for (const AgentId coward : cowards)
      EXPECT_EQ(ground.result(coward), Outcome::success) << seed << " " << coward.index;
  }
}

TEST(Flee, LeavesADeadEndPastTheThreat) {
  Playground ground({Floor{{0, 0}, {3, 40}}});
  const AgentId coward = ground.actor(ground.once(R"(<Flee distance="15" from="1.5;0;4"/>)"), {1.5F, 0, 1});
  EXPECT_EQ(ground.finish(coward, 30), Outcome::success);
}

TEST(Flee, KeepsMovingWhereThereIsNoEscape) {
  Playground ground({Floor{{0, 0}, {5, 5}}});
  const AgentId coward = ground.actor(ground.once(R"(<Flee from="2;0;2"/>)"), {4, 0, 4});
  float walked = 0;
  for (int i = 0; i < 300; ++i) {
    ground.step();
    walked += length(ground.state(coward).velocity) * Playground::kDt;
  }
  EXPECT_EQ(ground.result(coward), Outcome::running);
  EXPECT_GT(walked, 5);
}

TEST(Face, TurnsAndThenLetsTheFacingGo) {
  Playground ground;
  const AgentId agent = ground.actor(ground.once(R"(<Face position="-5;0;0"/>)"));
  ASSERT_EQ(ground.finish(agent, 1), Outcome::success);
  ground.run(0.5F);
  EXPECT_LT(ground.state(agent).facing.x, -0.99F);
  ASSERT_OK(ground.world.move_to(agent, {9, 0, 0}));
  ground.run(2);
  EXPECT_GT(ground.state(agent).facing.x, 0.99F);
}

TEST(Face, CanHoldOnATargetWhileWalkingElsewhere) {
  Playground ground;
  ground.dummy({0, 0, 5});
  const AgentId agent = ground.actor(
      ground.once(R"(<Sleep msec="300"/><Parallel><Face hold="true"/><MoveTo goal="5;0;0"/></Parallel>)"));
  const AgentId exact = ground.actor(ground.once(R"(<Face direction="1;0;-1" tolerance="0"/>)"), {-9, 0, 0});
  EXPECT_EQ(ground.finish(agent, 6), Outcome::running);
  EXPECT_NEAR(ground.state(agent).facing.x, -0.707F, 0.03F);
  EXPECT_EQ(ground.result(exact), Outcome::success);
}

}  // namespace
}  // namespace throng::test
