#include "tests/kernel/testing/yard.hpp"
#include "throng/testing/rig.hpp"
#include "throng/testing/walk.hpp"

namespace throng::testing {
namespace {

using test::fails;
using test::finds;
using test::is_quiet;
using test::must;

TEST(Rig, ScriptsLeavesAndCountsTicksAndHalts) {
  Rig rig;
  ASSERT_OK(rig.script("Sees", "FFS"));
  ASSERT_OK(rig.script("Patrol", "R"));
  ASSERT_OK(
      rig.load_xml(R"(<ReactiveFallback><Sees within="3"/><Patrol points="route"/></ReactiveFallback>)"));
  EXPECT_EQ(must(rig.tick(2)), Outcome::running);
  EXPECT_EQ(must(rig.tick()), Outcome::success);
  EXPECT_EQ(rig.ticks_of("Sees"), 3U);
  EXPECT_EQ(rig.ticks_of("Patrol"), 2U);
  EXPECT_EQ(rig.halts_of("Patrol"), 1U);
  ASSERT_OK(rig.script("Sees", "F"));
  EXPECT_EQ(must(rig.tick()), Outcome::running);
}

TEST(Rig, TicksOneOfTheGamesLeavesOnASetBlackboard) {
  static constexpr PortDef kPorts[] = {{"ammo", ValueType::integer, nullptr, "", PortDirection::in_out}};
  const auto fire = [](LeafCall& call) {
    const auto ammo = call.get<std::int32_t>(0, 0);
    call.finish(0, ammo > 0);
    call.set(0, 0, std::max(0, ammo - 1));
  };
  Rig rig;
  ASSERT_OK(rig.add_leaf({.name = "Fire", .kind = LeafKind::instant_action, .ports = kPorts, .tick = fire}));
  ASSERT_OK(rig.load_xml(R"(<Fire ammo="{ammo}"/>)"));
  ASSERT_OK(rig.set("ammo", 2));
  EXPECT_EQ(must(rig.tick()), Outcome::success);
  EXPECT_EQ(must(rig.get("ammo")), Value(1));
  EXPECT_EQ(must(rig.tick(2)), Outcome::failure);
}

TEST(Rig, RefusesMisuse) {
  Rig rig;
  EXPECT_TRUE(fails(rig.tick(), StatusCode::invalid_argument, "load one first"));
  EXPECT_TRUE(finds(rig.check_coverage(), "load one first"));
  EXPECT_TRUE(fails(rig.script("Walk", "RX"), StatusCode::invalid_argument, "R, S and F"));
  EXPECT_TRUE(fails(rig.load_xml("<Walk/>"), StatusCode::bad_data, "Walk"));
  ASSERT_OK(rig.load_xml("<AlwaysSuccess/>"));
  EXPECT_TRUE(fails(rig.script("Walk", "R"), StatusCode::invalid_argument, "before loading"));
  EXPECT_TRUE(finds(rig.check_transitions({{{"A", "B"}}}), "no StateMachine"));
}

TEST(Rig, ChecksTransitionTablesAndTheirCoverage) {
  Rig rig;
  ASSERT_OK(rig.script("Sees", "F"));
  ASSERT_OK(rig.load_xml(R"(<StateMachine initial="Idle">
      <Transition to="Dead" on="killed"/>
      <State name="Idle"><Transition to="Chase"><Sees/></Transition></State>
      <State name="Chase"><Transition to="Idle" if="stamina &lt; 1.0"/><Stop/></State>
      <State name="Dead" terminal="true"/>
    </StateMachine>)"));
  const TransitionCase first[] = {
      {.from = "Idle", .to = "Chase", .scripts = {{"Sees", "FFS"}}, .ticks = 3},
      {.from = "Idle", .to = "Idle", .ticks = 30},
      {.from = "Chase", .to = "Chase", .entries = {{"stamina", 5}}},
      {.from = "Chase", .to = "Dead", .entries = {{"stamina", 5}}, .event = "killed"}};
  EXPECT_TRUE(is_quiet(rig.check_transitions(first)));
  EXPECT_TRUE(finds(rig.check_coverage(), ":4: the transition from Chase to Idle was never taken"));
  EXPECT_EQ(rig.check_coverage().failures.size(), 1U);

  const TransitionCase wrong[] = {{.from = "Chase", .to = "Dead"}, {.from = "Asleep", .to = "Idle"}};
  const Verdict verdict = rig.check_transitions(wrong);
  EXPECT_TRUE(finds(verdict, "row 0: from Chase it came to be in Idle, not Dead"));
  EXPECT_TRUE(finds(verdict, "Asleep"));
  EXPECT_TRUE(is_quiet(rig.check_coverage()));
  ASSERT_OK(rig.tick());
  EXPECT_EQ(rig.state(), "Idle");
}

class Walking : public ::testing::Test {
 protected:
  static constexpr Vec3 kGoal{-5, 0, 8};
  static constexpr Vec3 kMidway{-5, 0, 0};

  Status drop_crate(Vec3 at) {
    return navigation(world)->add_obstacle({.position = at, .radius = 1.5F}).status();
  }

  World world = test::yard_world();
  AgentId agent = must(world.add_agent({.position = {-5, 0, -8}}));
};

TEST_F(Walking, ReachesItsGoalInTime) {
  const Walk walk(world, agent, kGoal, {.seed = 3});
  EXPECT_TRUE(is_quiet(walk.arrives_within(13)));
  EXPECT_TRUE(is_quiet(walk.walks_at_most(16.1F)));
  EXPECT_TRUE(finds(walk.arrives_within(10), "seed 3: arrived after 11."));
  EXPECT_TRUE(finds(walk.walks_at_most(15), "walked 1"));
  EXPECT_TRUE(finds(walk.keeps_clear_of(kMidway, 1.5F), "keeps_clear_of: agent 0, tick 14"));
  EXPECT_TRUE(finds(walk.ends_as(AgentStatus::unreachable), "it ended as arrived"));
}

TEST_F(Walking, GoesRoundAnObstacle) {
  ASSERT_OK(drop_crate(kMidway));
  const Walk walk(world, agent, kGoal);
  EXPECT_TRUE(is_quiet(walk.arrives_within(14)));
  EXPECT_TRUE(is_quiet(walk.keeps_clear_of(kMidway, 1.5F)));
}

TEST_F(Walking, GoesRoundAnObstacleThatAppears) {
  const Walk walk(world, agent, kGoal,
                  {.game = [&](World& game) { return game.tick() == 90 ? drop_crate(kMidway) : Status{}; }});
  EXPECT_TRUE(is_quiet(walk.arrives_within(14)));
  EXPECT_TRUE(is_quiet(walk.keeps_clear_of(kMidway, 1.5F)));
}

TEST_F(Walking, ToAGoalInsideAnObstacle) {
  ASSERT_OK(drop_crate(kMidway));
  test::run_for(world, 0.2F);
  EXPECT_TRUE(is_quiet(Walk(world, agent, kMidway).ends_as(AgentStatus::unreachable)));
  const Walk nearest(world, agent, kMidway, {.options = {.accept_nearest = true}});
  EXPECT_TRUE(is_quiet(nearest.ends_as(AgentStatus::stopped_short)));
  EXPECT_TRUE(finds(nearest.arrives_within(60), "stopped_short"));
}

TEST_F(Walking, AFailedCallFailsEveryCheck) {
  ASSERT_OK(world.remove_agent(agent));
  EXPECT_TRUE(finds(Walk(world, agent, kGoal).keeps_clear_of(kMidway, 1), "keeps_clear_of"));
}

}  // namespace
}  // namespace throng::testing
