#include "rules/respawns.hpp"

#include "tests/samples/games/story.hpp"
#include "tests/support/scratch.hpp"

namespace throng::test {
namespace {

Scene small_town() {
  Scene scene = sample("respawns-10k");
  scene.level = source_path("samples/scenes/town-1k.obj");
  scene.groups[1].count = 300;
  scene.groups[2].count = 20;
  scene.rules = samples::respawns_rules({"guard", 0.05F});
  return scene;
}

using Respawns = Scratch;

TEST_F(Respawns, ThePlayerWalksAndOnlyGuardsAreReplaced) {
  Story story(small_town());
  const Vec3 start = story.position(0);
  story.run(2);
  EXPECT_GT(distance_between(start, story.position(0)), 2);
  const auto gone = [&](std::size_t group) {
    return std::ranges::count_if(story.simulation.group(group),
                                 [&](AgentId agent) { return !story.world().contains(agent); });
  };
  EXPECT_NEAR(gone(1), 30, 3);  // One may be replaced twice.
  EXPECT_EQ(gone(2), 0);
  EXPECT_EQ(story.world().agent_count(), 321U);
  EXPECT_GT(story.all(EventKind::noticed, {}).size(), 10U);
}

TEST_F(Respawns, ResumesAsItWouldHaveGoneOn) {
  Story unbroken(small_town()), resumed(small_town());
  unbroken.run(2);
  ASSERT_OK(unbroken.simulation.save(path("half.save")));
  ASSERT_OK(resumed.simulation.resume(path("half.save")).status());
  for (Story* story : {&unbroken, &resumed}) story->run(2);
  EXPECT_EQ(resumed.world().state_hash(), unbroken.world().state_hash());
}

TEST_F(Respawns, NeedsAPlayer) {
  Scene scene = small_town();
  scene.groups.erase(scene.groups.begin());
  EXPECT_TRUE(fails(samples::Simulation::create(scene), StatusCode::invalid_argument, "host-moved"));
}

}  // namespace
}  // namespace throng::test
