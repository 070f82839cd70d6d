// Rollback images and save files of the kernel's own state.
#include <cstring>

#include "base/stream.hpp"
#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

World busy_world(std::uint32_t max_agents = 300, std::uint32_t count = 300) {
  World world = open_world(max_agents);
  add_mixed_crowd(world, count, 5);
  run_for(world, 1);
  EXPECT_OK(world.remove_agent(world.columns().ids[3]));
  return world;
}

void expect_same_future(World& a, World& b) {
  EXPECT_EQ(must(a.add_agent({})), must(b.add_agent({})));
  const auto events = run_for(a, 3);
  EXPECT_FALSE(events.empty());
  EXPECT_EQ(run_for(b, 3), events);
  EXPECT_EQ(a.state_hash(), b.state_hash());
}

TEST(Rollback, AnotherWorldGoesOnFromTheImage) {
  World world = busy_world();
  std::vector<std::byte> image(world.rollback_size());
  ASSERT_OK(world.take_rollback(image));
  World other = open_world(300);
  add_mixed_crowd(other, 40, 9);
  run_for(other, 1);
  ASSERT_OK(other.restore_rollback(image));
  expect_same_future(world, other);
}

TEST(Rollback, RefusesAShortImageAndAnotherWorlds) {
  World world = busy_world();
  std::vector<std::byte> image(world.rollback_size());
  const auto short_image = std::span(image).first(world.least_rollback_size() - 1);
  EXPECT_TRUE(fails(world.take_rollback(short_image), StatusCode::capacity));
  ASSERT_OK(world.take_rollback(image));
  EXPECT_TRUE(fails(world.restore_rollback(short_image), StatusCode::bad_data));
  EXPECT_TRUE(fails(open_world(400).restore_rollback(image), StatusCode::mismatch));
}

TEST(Rollback, AnImageFollowsTheAgentsAlive) {
  World world = busy_world(8000, 8000);
  const std::size_t full = world.least_rollback_size();
  for (std::uint32_t slot = 40; slot < 7960; ++slot) ASSERT_OK(world.remove_agent(world.columns().ids[slot]));
  const AgentId walker = must(world.add_agent({.position = {500, 0, 0}}));
  ASSERT_OK(world.move_to(walker, {501, 0, 0}));
  run_for(world, 0.1F);
  EXPECT_LT(world.least_rollback_size(), full / 5);
  std::vector<std::byte> image(world.least_rollback_size());
  ASSERT_OK(world.take_rollback(image));
  World other = busy_world(8000, 2000);
  ASSERT_OK(other.restore_rollback(image));
  expect_same_future(world, other);
}

TEST(SaveFile, ALargerWorldGoesOnBitForBit) {
  World world = busy_world();
  World other = busy_world(1000, 500);
  const LoadReport report = must(other.load(must(world.save())));
  EXPECT_FALSE(report.level_changed || report.behavior_changed);
  expect_same_future(world, other);
  EXPECT_TRUE(fails(open_world(100).load(must(world.save())), StatusCode::capacity, "max_agents"));
}

TEST(SaveFile, AlteredBytesWithAGoodChecksumAreRefusedOrHarmless) {
  const auto original = must(busy_world(16, 16).save());
  Random random(1);
  int refusals = 0;
  for (int round = 0; round < 1500; ++round) {
    auto bytes = original;
    const auto body = std::span(bytes).first(bytes.size() - 8);
    const auto value = static_cast<std::byte>(round % 2 == 0 ? 0x7F : random.bits());
    body[random.below(static_cast<std::uint32_t>(body.size()))] = value;
    const std::uint64_t checksum = hash_bytes(body);
    std::memcpy(bytes.data() + body.size(), &checksum, sizeof checksum);

    World world = open_world(16);
    add_walker(world, {}, {1, 0, 1});
    const std::uint64_t before = world.state_hash();
    if (!world.load(bytes)) {
      ++refusals;
      ASSERT_EQ(world.state_hash(), before);
    }
    run_for(world, 0.1F);
    for (const AgentId agent : world.columns().ids)
      ASSERT_TRUE(!agent || in_range(position_of(world, agent)));
  }
  EXPECT_GT(refusals, 100);
}

}  // namespace
}  // namespace throng::test
