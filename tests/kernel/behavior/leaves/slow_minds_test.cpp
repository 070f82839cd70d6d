// Level of detail for thinking and sensing.
#include "tests/kernel/behavior/leaves/playground.hpp"

namespace throng::test {
namespace {

constexpr std::uint32_t kAgents = 512;

/// Everyone is beyond the tier's distance.
void put_all_in(World& world, Tier tier) {
  const Vec3 far_off{0, 0, -900};
  tier.beyond = 10;
  ASSERT_OK(world.set_tiers({&tier, 1}));
  ASSERT_OK(world.set_points_of_interest({&far_off, 1}));
}

void add_watchers(Playground& ground, BehaviorId behavior, const SenseProfile& profile) {
  const SenseProfileId senses = must(ground.world.senses().add_profile(profile));
  for (std::uint32_t index = 0; index < kAgents; ++index)
    ASSERT_OK(
        ground.world.add_agent({.position = {2.0F * index, 0, 0}, .senses = senses, .behavior = behavior}));
}

TEST(SlowMinds, EachThinksAtItsTiersRateAndTheWorkIsSpread) {
  Playground ground({}, {.max_agents = kAgents});
  add_watchers(ground, ground.looping(R"(<Script code="thoughts := thoughts + 1"/>)"), {.factions = 0});
  put_all_in(ground.world, {.think_every = 4});
  const AgentId boss = ground.world.columns().ids[70];
  ASSERT_OK(ground.world.pin_tier(boss, 0));
  for (int step = 0; step < 40; ++step) {
    ground.step();
    ASSERT_NEAR(ground.world.stats()[Counter::agents_thought], kAgents / 4.0, 1);
  }
  for (const AgentId agent : ground.world.columns().ids)
    ASSERT_EQ(ground.entry<float>(agent, "thoughts"), agent == boss ? 40 : 10);
}

TEST(SlowMinds, WanderersSetOffAsSoonAsAtTheFullRate) {
  Playground ground({}, {.max_agents = kAgents});
  add_watchers(ground, ground.once(R"(<Wander range="500"/>)"), {.factions = 0});
  put_all_in(ground.world, {.think_every = 8});
  for (int step = 0; step < 16; ++step) ground.step();
  EXPECT_EQ(std::ranges::count(ground.world.columns().route, RouteStatus::none), 0);
}

TEST(SlowMinds, APauseLastsAsLongAsAtTheFullRate) {
  for (const std::uint32_t every : {1, 6}) {
    Playground ground;
    const AgentId agent = ground.actor(ground.once(R"(<Patrol points="0;0;0" pause="3" laps="1"/>)"));
    put_all_in(ground.world, {.think_every = every});
    EXPECT_EQ(ground.finish(agent, 20), Outcome::success);
    EXPECT_NEAR(ground.world.time(), 3.2, 0.4);
  }
}

TEST(SlowMinds, PostedEventsKeepTheirOrderAndOutliveAStateThatEndedUnseen) {
  for (const std::uint32_t every : {1, 32}) {
    Playground ground;
    const AgentId agent = ground.actor(ground.add(R"(<StateMachine>
        <Transition to="Attack" on="attack"/><Transition to="Flee" on="flee"/>
        <State name="Reload"><Transition to="Ready" after="SUCCESS"/><Sleep msec="100"/></State>
        <State name="Ready"><Transition to="Gone" on="go"/></State>
        <State name="Gone"/><State name="Attack"/><State name="Flee"/></StateMachine>)"));
    Minds& minds = ground.world.minds();
    ground.step();
    put_all_in(ground.world, {.think_every = every});
    ground.run(0.4F);
    ASSERT_OK(minds.post(agent, "go"));
    ground.run(2.2F);
    EXPECT_EQ(minds.state(agent), Name("Gone")) << every;
    for (const char* event : {"flee", "attack"}) {
      ASSERT_OK(minds.post(agent, Name(event)));
      ground.run(0.1F);
    }
    ground.run(3);
    EXPECT_EQ(minds.state(agent), Name("Attack")) << every;
  }
}

TEST(SlowMinds, ATimeoutFailsOnlyWhatHasNotEnded) {
  for (const std::uint32_t every : {1, 16}) {
    Playground ground;
    const AgentId quick = ground.actor(ground.once(R"(<Timeout msec="200"><Sleep msec="50"/></Timeout>)"));
    const AgentId late =
        ground.actor(ground.once(R"(<Timeout msec="200"><Sleep msec="900"/></Timeout>)"), {5, 0, 0});
    const AgentId within_a_turn =
        ground.actor(ground.once(R"(<Timeout msec="200"><Sleep msec="400"/></Timeout>)"), {10, 0, 0});
    put_all_in(ground.world, {.think_every = every});
    ground.run(3);
    EXPECT_EQ(ground.result(within_a_turn), every == 1 ? Outcome::failure : Outcome::success);
    EXPECT_EQ(ground.result(quick), Outcome::success) << every;
    EXPECT_EQ(ground.result(late), Outcome::failure) << every;
  }
}

TEST(SlowMinds, OneThatSensesAndThinksSeldomMissesNoSound) {
  Playground ground({}, {.max_agents = kAgents});
  add_watchers(
      ground,
      ground.once("<RetryUntilSuccessful num_attempts=\"-1\"><Hears kind=\"shot\"/></RetryUntilSuccessful>"),
      {.factions = 0, .hearing_range = 5000});
  put_all_in(ground.world, {.think_every = 32, .sense_every = 2});
  ground.run(2);
  ASSERT_OK(ground.world.senses().emit({.kind = Name("shot"), .range = 5000}));
  ground.run(0.6F);
  for (const AgentId agent : ground.world.columns().ids) ASSERT_EQ(ground.result(agent), Outcome::success);
}

TEST(SlowMinds, TurnsToSenseAreSkippedEvenlyAndComeBackAtOnce) {
  for (const float reaction : {0.0F, 0.2F}) {
    Playground ground({}, {.max_agents = kAgents});
    add_watchers(ground, BehaviorId::none,
                 {.factions = 0, .min_reaction_time = reaction, .max_reaction_time = reaction});
    const double full_rate = kAgents / std::max(reaction * 30.0, 1.0);
    std::uint32_t most = 0;
    const auto turns_a_step = [&](int steps) {
      double total = 0;
      for (int step = 0; step < steps; ++step) {
        ground.step();
        total += ground.world.stats()[Counter::agents_sensed];
        most = std::max(most, ground.world.stats()[Counter::agents_sensed]);
      }
      return total / steps;
    };
    put_all_in(ground.world, {.sense_every = 8});
    EXPECT_NEAR(turns_a_step(96), full_rate / 8, full_rate / 80);
    EXPECT_LT(most, full_rate / 3);
    ASSERT_OK(ground.world.set_points_of_interest({}));
    EXPECT_NEAR(turns_a_step(6), full_rate, full_rate / 10);
  }
}

}  // namespace
}  // namespace throng::test
