#include "rules/stealth.hpp"

#include <map>

#include "tests/samples/games/story.hpp"

namespace throng::test {
namespace {

constexpr std::size_t kGuards = 4, kLookout = 0, kIntruder = kGuards;

bool is_clear(World& world, Vec3 from, Vec3 to) {
  const SightRay ray = {from, to};
  std::uint8_t clear = 0;
  EXPECT_OK(world.senses().test_rays({&ray, 1}, {&clear, 1}));
  return clear != 0;
}

TEST(Stealth, AGuardGrowsSuspiciousAndTellsTheOthersWhoHideFlankSearchAndGiveUp) {
  Story story(sample("stealth"));
  const std::vector<Vec3> posts = story.simulation.positions();
  const Vec3 lair = posts[kIntruder];
  // Where each guard was when it last left each state.
  std::map<std::string, Vec3> left[kGuards];
  while (!story.simulation.finished()) {
    for (std::size_t guard = 0; guard < kGuards; ++guard)
      left[guard][story.state(guard)] = story.position(guard);
    story.step();
  }
  EXPECT_EQ(story.history(kLookout), "Watch Suspicious Investigate Alarm Cover Flank Search GiveUp Watch");
  EXPECT_LT(distance_between(left[kLookout]["Investigate"], lair),
            distance_between(posts[kLookout], lair) - 2);
  EXPECT_EQ(story.all(EventKind::told, Name()).size(), kGuards - 1);
  for (std::size_t guard = 0; guard < kGuards; ++guard) {
    SCOPED_TRACE(guard);
    EXPECT_TRUE(guard == kLookout || story.history(guard) == "Watch Cover Flank Search GiveUp Watch")
        << story.history(guard);
    const Vec3 cover = left[guard]["Cover"], flank = left[guard]["Flank"], eyes = {0, 1.6F, 0};
    EXPECT_FALSE(is_clear(story.world(), lair + eyes, cover + Vec3{0, 0.9F, 0}));
    EXPECT_NEAR(distance_between(flank, lair), 6, 1.1F);
    EXPECT_TRUE(is_clear(story.world(), lair + eyes, flank + eyes));
    EXPECT_GT(distance_between(left[guard]["Search"], flank), 1);
    EXPECT_LT(distance_between(story.position(guard), posts[guard]), 0.5F);
    for (std::size_t other = 0; other < guard; ++other)
      EXPECT_GT(distance_between(left[other]["Flank"], flank), 1.5F);
  }
  EXPECT_TRUE(resumes_exactly(sample("stealth"), 16));
}

/// Whether a guard notices an intruder who keeps still.
bool notices(const Part& guard, Vec3 intruder, bool crouches) {
  Story story(recast(sample("stealth"), {guard, {"intruder", intruder}},
                     samples::stealth_rules({{.crouch = crouches}})));
  return story.until(1.5, [&] {
    return must(story.world().senses().explain_sight(story.agent(0), story.agent(1))).awareness > 0;
  });
}

TEST(Stealth, LowCoverWindowsAndTheBalconyDecideWhoIsSeen) {
  const Part in_the_yard = {"guard", {0, 0, -1}, {0, 0, -1}},
             on_the_balcony = {"guard", {0, 3.2F, 1.4F}, {0, 0, -1}};
  EXPECT_TRUE(notices(in_the_yard, {0, 0, -7}, false));
  EXPECT_FALSE(notices(in_the_yard, {0, 0, -7}, true));
  EXPECT_TRUE(notices(on_the_balcony, {0, 0, -5.5F}, true));
  EXPECT_FALSE(notices(on_the_balcony, {0, 0, 0.5F}, false)) << "right below it";
  EXPECT_TRUE(notices({"guard", {4.7F, 0, 6}, {0, 0, -1}}, {4.7F, 0, -2}, false)) << "through a window";
  EXPECT_FALSE(notices({"guard", {2.3F, 0, 6}, {0, 0, -1}}, {2.3F, 0, -2}, false));
}

TEST(Stealth, AGuardWhoFindsNothingGivesUpAndTellsNobody) {
  Scene scene = sample("stealth");
  scene.rules = samples::stealth_rules({{.at = 2, .leave = true}});
  Story story(std::move(scene));
  story.run(40);
  EXPECT_EQ(story.history(kLookout), "Watch Suspicious Investigate GiveUp Watch");
  EXPECT_EQ(story.history(1), "Watch");
}

}  // namespace
}  // namespace throng::test
