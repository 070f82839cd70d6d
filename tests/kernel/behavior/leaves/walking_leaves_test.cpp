// The leaves that walk to places.

#include "tests/kernel/behavior/leaves/playground.hpp"

namespace throng::test {
namespace {

TEST(MoveTo, WalksRoundAWall) {
  Playground ground(kTwoRooms);
  const AgentId agent = ground.actor(ground.once(R"(<MoveTo goal="13;0;2"/>)"), {8, 0, 2});
  EXPECT_EQ(ground.finish(agent, 15), Outcome::success);
  EXPECT_LT(ground.distance(agent, {13, 0, 2}), 0.2F);
  EXPECT_EQ(ground.count(EventKind::arrived), 1);
}

TEST(MoveTo, FailsShortOfAnUnreachableGoal) {
  Playground ground(kSealedRooms);
  const AgentId stays = ground.actor(ground.once(R"(<MoveTo goal="15;0;2"/>)"), {2, 0, 2});
  const AgentId tries =
      ground.actor(ground.once(R"(<MoveTo goal="15;0;8" accept_nearest="true"/>)"), {2, 0, 8});
  EXPECT_EQ(ground.finish(stays, 1), Outcome::failure);
  EXPECT_EQ(ground.finish(tries, 10), Outcome::failure);
  EXPECT_LT(ground.distance(stays, {2, 0, 2}), 0.1F);
  EXPECT_GT(ground.state(tries).position.x, 9);
}

TEST(MoveTo, FollowsItsEntryAndKeepsToItsSpeed) {
  Playground ground;
  const AgentId agent = ground.actor(ground.once(R"(<MoveTo goal="{goal}" speed="0.5" within="1"/>)"));
  ASSERT_OK(ground.world.minds().set(agent, "goal", Vec3{0, 0, 20}));
  ground.run(2);
  EXPECT_NEAR(length(ground.state(agent).velocity), 0.7F, 0.01F);
  for (int i = 0; i < 300 && ground.result(agent) == Outcome::running; ++i) {
    ASSERT_OK(ground.world.minds().set(agent, "goal", Vec3{4, 0, 0.001F * static_cast<float>(i)}));
    ground.step();
  }
  EXPECT_EQ(ground.result(agent), Outcome::success);
  EXPECT_NEAR(ground.distance(agent, {4, 0, 0}), 1, 0.2F);
}

TEST(MoveTo, FailsWhenTheGameTakesOver) {
  Playground ground;
  const AgentId agent = ground.actor(ground.once(R"(<MoveTo goal="0;0;20"/>)"));
  ground.run(1);
  ASSERT_OK(ground.world.move_to(agent, {1, 0, 1}));
  EXPECT_EQ(ground.finish(agent, 1), Outcome::failure);
}

TEST(Walking, FailsOnBadValuesAndForAgentsThatCannotWalk) {
  for (const char* node :
       {R"(<MoveTo goal="0;0;9" speed="0"/>)", R"(<Wander method="drunkenly"/>)", R"(<Wander range="0"/>)",
        R"(<Patrol points="missing"/>)", R"(<Flee from="1;0;0" speed="2"/>)"}) {
    Playground ground;
    EXPECT_EQ(ground.finish(ground.actor(ground.once(node)), 1), Outcome::failure) << node;
    EXPECT_EQ(ground.node_errors, 1U) << node;
  }
  Playground ground;
  const BehaviorId tree = ground.once(
      R"(<Fallback><MoveTo goal="0;0;9"/><Wander/><Patrol points="route"/><Flee from="1;0;0"/></Fallback>)");
  const Vec3 route[] = {{5, 0, 5}};
  ASSERT_OK(ground.world.minds().set_points("route", route));
  const AgentId statue =
      must(ground.world.add_agent({.body = {.mover = Mover::immovable}, .behavior = tree}));
  EXPECT_EQ(ground.finish(statue, 1), Outcome::failure);
}

TEST(Stop, EndsAnOrderFromAnywhere) {
  Playground ground;
  const AgentId agent = ground.actor(ground.once(R"(<Sleep msec="1000"/><Stop/>)"));
  ASSERT_OK(ground.world.move_to(agent, {0, 0, 20}));
  ground.run(3);
  EXPECT_EQ(ground.state(agent).status, AgentStatus::idle);
  EXPECT_NEAR(ground.state(agent).position.z, 1.4F, 0.2F);
}

/// The waypoints that it heads for, in order, until it ends or the time is up.
std::vector<int> patrol(Playground& ground, const std::string& ports, const std::vector<Vec3>& route,
                        float seconds) {
  EXPECT_OK(ground.world.minds().set_points("route", route));
  const AgentId agent =
      ground.actor(ground.once(R"(<Patrol points="route" waypoint="{at}" )" + ports + "/>"), {5, 0, 1});
  std::vector<int> order;
  while (ground.world.time() < seconds && ground.result(agent) == Outcome::running) {
    ground.step();
    const int at = ground.entry<std::int32_t>(agent, "at");
    if (order.empty() || order.back() != at) order.push_back(at);
  }
  return order;
}

const std::vector<Vec3> kTriangle = {{1, 0, 2}, {5, 0, 2}, {5, 0, 5}};

TEST(Patrol, LoopsFromTheNearestPoint) {
  Playground ground;
  EXPECT_EQ(patrol(ground, R"(laps="2")", kTriangle, 30), (std::vector{1, 2, 0, 1, 2, 0}));
  EXPECT_EQ(ground.result(ground.world.columns().ids[0]), Outcome::success);
}

TEST(Patrol, CanTurnAtTheEndsAndPause) {
  Playground brisk, slow;
  EXPECT_EQ(patrol(brisk, R"(laps="1" back_and_forth="true")", kTriangle, 30), (std::vector{1, 2, 1, 0}));
  patrol(slow, R"(laps="1" back_and_forth="true" pause="2")", kTriangle, 30);
  EXPECT_NEAR(slow.world.time() - brisk.world.time(), 8, 1);
}

TEST(Patrol, SkipsWhatItCannotReachAndFailsIfThatIsAll) {
  Playground some(kSealedRooms), none(kSealedRooms);
  EXPECT_EQ(patrol(some, R"(laps="1")", {{5, 0, 2}, {15, 0, 2}, {5, 0, 5}}, 20), (std::vector{0, 1, 2}));
  EXPECT_EQ(some.count(EventKind::arrived), 2);
  patrol(none, "", {{15, 0, 2}, {15, 0, 5}}, 1);
  EXPECT_EQ(none.result(none.world.columns().ids[0]), Outcome::failure);
}

TEST(Patrol, StandsAtASinglePoint) {
  Playground ground;
  patrol(ground, "", {{5, 0, 3}}, 10);
  EXPECT_EQ(ground.count(EventKind::arrived), 1);
}

TEST(Wander, WalksToAReachablePointByEveryMethod) {
  for (const std::string method : {"circle", "anywhere", "random-path", "within-cost", "breadth-first"}) {
    Playground ground(kSealedRooms);
    const Vec3 start = {5, 0, 5};
    const AgentId agent =
        ground.actor(ground.once(R"(<Wander range="3" goal="{goal}" method=")" + method + "\"/>"), start);
    ASSERT_EQ(ground.finish(agent, 10), Outcome::success) << method;
    const auto goal = ground.entry<Vec3>(agent, "goal");
    EXPECT_LT(ground.distance(agent, goal), 0.35F) << method;
    EXPECT_LT(goal.x, 10) << method;
    if (method == "circle" || method == "within-cost") {
      EXPECT_LE(length(flat(goal - start)), 3.01F);
    }
  }
}

TEST(Wander, ACrowdSetsOffOverSeveralTicks) {
  Playground ground({}, {.max_agents = 1280});
  const BehaviorId tree =
      ground.looping(R"(<Wander method="random-path" range="20" away="1;0;0" goal="{goal}"/>)");
  for (int i = 0; i < 1280; ++i) {  // Far enough apart that none nudges another off the line.
    ASSERT_OK(ground.world.add_agent({.position = {0, 0, static_cast<float>(i * 5)}, .behavior = tree}));
  }
  for (int tick = 1; tick <= 16; ++tick) {
    ground.step();
    EXPECT_EQ(std::ranges::count(ground.world.columns().status, AgentStatus::idle), 1280 - 80 * tick);
  }
  for (const Vec3 goal : ground.world.minds().column<Vec3>("goal")) EXPECT_LE(goal.x, 0);
}

TEST(Wander, AndPatrolLeaveAnOrderFromBeforeTheyStarted) {
  for (const char* node : {"<Wander/>", R"(<Patrol points="0,0,9; 0,0,-9"/>)"}) {
    Playground ground;
    const AgentId agent = ground.actor(ground.looping(node));
    ASSERT_OK(ground.world.move_to(agent, {5, 0, 0}));
    ground.run(3);
    EXPECT_EQ(ground.state(agent).goal, (Vec3{5, 0, 0})) << node;
    ground.run(2);
    EXPECT_NE(ground.state(agent).goal, (Vec3{5, 0, 0})) << node;
  }
}

TEST(Wander, YieldsToTheGamesOrderAndThenGoesOn) {
  Playground ground;
  const AgentId agent = ground.actor(ground.once(R"(<Wander method="random-path" range="20"/>)"));
  ground.run(0.5F);
  ASSERT_OK(ground.world.move_to(agent, {3, 0, 0}));
  ground.run(5);
  EXPECT_EQ(ground.count(EventKind::arrived), 1);
  EXPECT_EQ(ground.result(agent), Outcome::running);
  EXPECT_EQ(ground.state(agent).status, AgentStatus::walking);
}

}  // namespace
}  // namespace throng::test
