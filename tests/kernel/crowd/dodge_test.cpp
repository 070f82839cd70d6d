// Agents hold their dodges between turns, and still keep clear of each other.
#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

/// The deepest overlap of any two, as a share of their contact. All have the default radius.
float deepest_overlap(const World& world) {
  const AgentColumns agents = world.columns();
  float least = kUnlimited;
  for (std::size_t a = 0; a < world.agent_count(); ++a) {
    for (std::size_t b = 0; b < a; ++b)
      least = std::min(least, length(Vec2{agents.x[a] - agents.x[b], agents.z[a] - agents.z[b]}));
  }
  return 1 - least / (2 * Body{}.radius);
}

TEST(Dodge, WalkersAndRunnersCrossASquareAtAnyRate) {
  for (const float rate : {10.0F, 20.0F, 30.0F, 60.0F, 144.0F}) {
    SCOPED_TRACE(rate);
    World world = open_world(100);
    Random random(static_cast<std::uint64_t>(rate));
    const auto place = [](std::uint32_t index) {
      const std::uint32_t row = index / 10;
      return Vec3{3.0F * (index % 10), 0, 3.0F * row};
    };
    for (std::uint32_t index = 0; index < 100; ++index) {
      const AgentId agent =
          must(world.add_agent({.position = place(index), .body = {.speed = random.uniform(1, 4)}}));
      ASSERT_OK(world.move_to(agent, place((index * 37 + 55) % 100)));
    }
    float deepest = 0;
    const auto events =
        run_for(world, 50, 1 / rate, [&] { deepest = std::max(deepest, deepest_overlap(world)); });
    EXPECT_EQ(count_of(events, EventKind::arrived), 100U);
    EXPECT_LT(deepest, 0.2F);
  }
}

TEST(Dodge, AWalkerThatIsPutOnAnotherPartsFromItInTheNextStep) {
  for (int steps = 1; steps <= 4; ++steps) {  // Wherever that falls between its turns.
    World world = open_world();
    const AgentId post = must(world.add_agent({.position = {20, 0, 0}, .body = {.mover = Mover::immovable}}));
    const AgentId walker = add_walker(world, {}, {0, 0, 50});
    run_for(world, 1 + steps * kTick);
    ASSERT_OK(world.write_position(walker, position_of(world, post) + Vec3{0.3F, 0, 0}));
    run_for(world, kTick);
    EXPECT_GT(position_of(world, walker).x, 20.32F) << steps;
  }
}

TEST(Dodge, AWalkAloneIsTheSameInEverySlot) {
  World world = open_world(256);
  for (int index = 0; index < 256; ++index) add_walker(world, {0, 4.0F * index, 0}, {7, 4.0F * index, 3});
  run_for(world, 7, kTick, [&] {
    const AgentColumns agents = world.columns();
    ASSERT_EQ(std::ranges::count(agents.x, agents.x[0]), 256);
  });
}

}  // namespace
}  // namespace throng::test
