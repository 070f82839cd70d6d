// Settled agents skip avoidance, and whatever should disturb them still does.
#include <functional>

#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

constexpr std::uint32_t kSide = 24;
constexpr std::uint32_t kSleepers = kSide * kSide;

/// Shoulder to shoulder, from the origin.
World sleeping_crowd() {
  World world = open_world(kSleepers + 1);
  for (std::uint32_t row = 0; row < kSide; ++row) {
    for (std::uint32_t column = 0; column < kSide; ++column)
      EXPECT_OK(world.add_agent({.position = {0.7F * column, 0, 0.7F * row}}));
  }
  run_for(world, 1);
  EXPECT_EQ(world.stats()[Counter::agents_asleep], kSleepers);
  return world;
}

TEST(Sleep, AWalkerWakesOnlyThoseNearItAndTheyMakeWay) {
  World world = sleeping_crowd();
  const AgentId walker = add_walker(world, {-3, 0, 0.9F}, {20, 0, 0.9F});
  ASSERT_OK(world.set_congestion_weight(walker, 0));  // Or it would go round.
  const AgentId first_in_way = world.columns().ids[kSide];
  std::uint32_t fewest = kSleepers;
  run_for(world, 4, kTick, [&] { fewest = std::min(fewest, world.stats()[Counter::agents_asleep]); });
  EXPECT_LT(fewest, kSleepers - 8);
  EXPECT_GT(fewest, kSleepers / 4);
  EXPECT_GT(flat_distance(position_of(world, first_in_way), {0, 0, 0.7F}), 0.1F);

  run_for(world, 50);
  EXPECT_EQ(status_of(world, walker), AgentStatus::arrived);
  EXPECT_EQ(world.stats()[Counter::agents_asleep], kSleepers + 1);
}

TEST(Sleep, EveryDisturbanceIsFeltInTheNextStep) {
  constexpr Vec3 kOnFirst{0.1F, 0, 0.1F};
  const std::vector<std::function<Status(World&, AgentId)>> disturbances = {
      [&](World& world, AgentId) { return world.add_agent({.position = kOnFirst}).status(); },
      [&](World& world, AgentId) { return world.teleport(world.columns().ids.back(), kOnFirst); },
      [&](World& world, AgentId) { return world.write_position(world.columns().ids.back(), kOnFirst); },
      [](World& world, AgentId) { return world.set_body(world.columns().ids[1], {.radius = 0.6F}); },
      [](World& world, AgentId first) {
        return world.steer(first, {-1, 0, 0});
      },
      [](World& world, AgentId first) {
        return world.move_to(first, {-5, 0, 0});
      }};
  for (const auto& disturb : disturbances) {
    World world = sleeping_crowd();
    const AgentId first = world.columns().ids[0];
    ASSERT_OK(disturb(world, first));
    run_for(world, kTick);
    EXPECT_GT(flat_distance(position_of(world, first), {}), 1e-3F) << &disturb - disturbances.data();
  }
}

TEST(Sleep, AHostMovedAgentThatStartsOffPushesSleepersAside) {
  World world = sleeping_crowd();
  const AgentId player = must(world.add_agent({.position = {-1, 0, 0}, .body = {.mover = Mover::host}}));
  run_for(world, 1);
  ASSERT_EQ(world.stats()[Counter::agents_asleep], kSleepers + 1);
  for (int step = 1; step <= 30; ++step) {
    ASSERT_OK(world.write_position(player, {step / 30.0F - 1, 0, 0}));
    run_for(world, kTick);
  }
  EXPECT_GT(flat_distance(position_of(world, world.columns().ids[0]), {}), 0.5F);
}

TEST(Sleep, ASleeperStillTurnsWhenTold) {
  World world = sleeping_crowd();
  const AgentId agent = world.columns().ids[100];
  ASSERT_OK(world.face(agent, {1, 0, 0}));
  run_for(world, 1);
  EXPECT_NEAR(must(world.agent(agent)).facing.x, 1, 1e-3);
}

}  // namespace
}  // namespace throng::test
