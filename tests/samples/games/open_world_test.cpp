#include "rules/open_world.hpp"

#include "rules/countryside.hpp"
#include "tests/samples/games/story.hpp"
#include "tests/support/schedulers.hpp"
#include "tests/support/scratch.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

constexpr float kSize = 1400;

/// Four villages. The player comes to the one with the bridge, and leaves it behind.
Scene small_country() {
  Scene scene = sample("open-world");
  scene.groups[1].count = 600;
  scene.groups[2].count = 40;
  scene.profiles[scene.groups[0].profile].body.speed = 20;
  scene.seconds = 36;
  scene.rules = samples::open_world_rules({.size = kSize,
                                           .view_distance = 220,
                                           .course = {{220, 0, 400}, {1000, 0, 400}},
                                           .bridge_column = 0,
                                           .bridge_row = 0,
                                           .bridge_built = 2,
                                           .bridge_destroyed = 14});
  return scene;
}

using OpenWorld = Scratch;

TEST_F(OpenWorld, VillagesWakeAndSleepAndTheBridgeComesAndGoes) {
  Story story(small_country());
  const auto [low, high] = samples::Countryside(kSize, 0, 0).bridge();
  const Vec3 middle = samples::Countryside(kSize, 0, 0).on_ground((low + high) * 0.5F);
  const auto has_bridge = [&] { return must(NavQuery::create(story.world())).nearest(middle, 2).ok(); };
  story.run(1.9);
  EXPECT_FALSE(has_bridge());
  story.run(0.2);
  EXPECT_TRUE(has_bridge());
  story.run(12);
  EXPECT_FALSE(has_bridge());
  story.events.clear();
  story.run(21);
  EXPECT_GT(story.all(EventKind::went_dormant, {}).size(), 100U);
  EXPECT_GT(story.all(EventKind::woke, {}).size(), 100U);
  EXPECT_FALSE(navigation(story.world())->is_loaded(middle));
}

TEST_F(OpenWorld, HasOneHashOnThreadsAndAcrossASave) {
  Story unbroken(small_country());
  unbroken.run(10);
  ASSERT_OK(unbroken.simulation.save(path("half.save")));
  ThreadScheduler threads(3);
  Scene scene = small_country();
  scene.world.scheduler = &threads;
  Story resumed(scene);
  ASSERT_OK(resumed.simulation.resume(path("half.save")).status());
  for (Story* story : {&unbroken, &resumed}) story->run(20);
  EXPECT_EQ(unbroken.world().state_hash(), resumed.world().state_hash());
}

}  // namespace
}  // namespace throng::test
