#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/random.hpp"
#include "tests/hard_use/depot.hpp"
#include "tests/support/checks.hpp"
#include "throng/file.hpp"

namespace throng::test {
namespace {

constexpr std::uint32_t kCast = 40;
constexpr const char* kImageVariable = "THRONG_TEST_IMAGE";

/// A hash of the events of some seconds, and of the state after them.
std::uint64_t story_of(World& world) {
  std::uint64_t story = 0;
  for (int step = 0; step < 100; ++step) {
    insist(world.step(0.05F));
    for (const Event& event : world.events())
      story = mix(story + event.agent.index * std::uint64_t{256} + static_cast<std::uint64_t>(event.kind));
  }
  return mix(story + world.state_hash());
}

// The child of this death test is a new run of the program, which finds the image of its parent.
TEST(NewProcessDeathTest, ARollbackImageGoesOnAsTheUnbrokenRun) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  World world = depot_world({.max_agents = kCast});
  fill_depot(world, kCast);
  while (std::ranges::count(world.columns().status, AgentStatus::crossing_link) == 0) {
    ASSERT_OK(world.step(0.05F));
    ASSERT_LT(world.time(), 30);
  }
  ASSERT_OK(world.move_to(world.columns().ids[0], {21, 3, 14}));
  ASSERT_GT(std::ranges::count(world.columns().route, RouteStatus::pending), 0);

  if (std::getenv(kImageVariable) == nullptr) {
    std::vector<std::byte> image(world.rollback_size());
    ASSERT_OK(world.take_rollback(image));
    const std::string path = ::testing::TempDir() + "throng-image-" + std::to_string(getpid());
    ASSERT_OK(write_file(path.c_str(), image));
    setenv(kImageVariable, path.c_str(), 1);
  }
  const auto goes_on_alike = [&] {
    World fresh = depot_world({.max_agents = kCast});
    insist(fresh.restore_rollback(insist(read_file(std::getenv(kImageVariable)))));
    return story_of(fresh) == story_of(world);
  };
  EXPECT_EXIT(_exit(goes_on_alike() ? 0 : 1), ::testing::ExitedWithCode(0), "");
  std::filesystem::remove(std::getenv(kImageVariable));
  unsetenv(kImageVariable);
}

}  // namespace
}  // namespace throng::test
