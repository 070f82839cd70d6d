#include "rules/asteroids.hpp"

#include "tests/samples/games/story.hpp"

namespace throng::test {
namespace {

constexpr std::size_t kAlien = 0, kShip = 1, kRock = 2;
constexpr float kNear = 11, kFar = 13;  // Weapon range is 12 m.

/// An alien at the origin, with a player along +X and an asteroid along +Z that both hold still.
Story standoff(float to_player, float to_rock) {
  Story story(recast(sample("asteroids"),
                     {{"alien", {}}, {"player", {to_player, 0, 0}}, {"asteroid", {0, 0, to_rock}}},
                     samples::asteroids_rules({.player_damage = 0, .respawn_every = 0})));
  EXPECT_OK(story.world().minds().set(story.agent(kRock), "drift", Vec3{}));
  story.run(0.9);
  return story;
}

void expect_shoots_and_backs_away(Story story, std::size_t target) {
  ASSERT_FALSE(story.emitted("fire").empty());
  EXPECT_EQ(story.emitted("fire")[0].other, story.agent(target));
  const AgentState alien = must(story.world().agent(story.agent(kAlien)));
  EXPECT_LT(target == kShip ? alien.velocity.x : alien.velocity.z, -1.5F);
  EXPECT_GT(target == kShip ? alien.facing.x : alien.facing.z, 0.99F);
  EXPECT_NEAR(target == kShip ? alien.velocity.z : alien.velocity.x, 0, 0.1F);
}

TEST(Asteroids, NearOnlyThePlayerItShootsThatWhileBackingAway) {
  expect_shoots_and_backs_away(standoff(kNear - 1, kFar), kShip);
}

TEST(Asteroids, NearOnlyAnAsteroidItShootsThatWhileBackingAway) {
  expect_shoots_and_backs_away(standoff(kFar, kNear - 1), kRock);
}

TEST(Asteroids, NearBothItTakesTheNearer) {
  expect_shoots_and_backs_away(standoff(7, kNear), kShip);
  expect_shoots_and_backs_away(standoff(kNear, 7), kRock);
}

TEST(Asteroids, NearNeitherItFliesAtThePlayerUntilInWeaponRange) {
  Story story = standoff(30, kFar);
  ASSERT_TRUE(story.until(5, [&] { return !story.emitted("fire").empty(); }));
  EXPECT_NEAR(distance_between(story.position(kAlien), story.position(kShip)), 11.7F, 0.31F);
  EXPECT_NEAR(story.position(kAlien).z, 0, 0.1F);
}

TEST(Asteroids, AnAlienHasInertia) {
  Story story = standoff(30, kFar);
  Vec3 before = must(story.world().agent(story.agent(kAlien))).velocity;
  for (int i = 0; i < 200; ++i) {
    story.step();
    const Vec3 velocity = must(story.world().agent(story.agent(kAlien))).velocity;
    EXPECT_LT(distance_between(velocity, before) * 30, 4.1F);
    before = velocity;
  }
}

TEST(Asteroids, AnAsteroidDriftsAndBounces) {
  Story story(
      recast(sample("asteroids"), {{"asteroid", {8, 0, 0}}}, samples::asteroids_rules({.half_size = 10})));
  ASSERT_OK(story.world().minds().set(story.agent(0), "drift", Vec3{1, 0, 0.5F}));
  story.run(6);
  EXPECT_LT(distance_between(story.position(0), {6, 0, 3}), 0.1F);
}

/// The least space between the agent's edge and another's.
float clearance(const World& world, AgentId agent) {
  float least = kUnlimited;
  for (const AgentId other : samples::members_of(world, kAllFactions)) {
    if (other == agent) continue;
    least = std::min(
        least, distance_between(samples::position_of(world, agent), samples::position_of(world, other)) -
                   world.columns().radius[agent.index] - world.columns().radius[other.index]);
  }
  return least;
}

TEST(Asteroids, NothingSpawnsOnTopOfAnything) {
  Scene scene = sample("asteroids");
  EXPECT_FALSE(scene.has_level());
  for (samples::Group& group : scene.groups) group.region = Bounds{{-18, 0, -18}, {18, 0, 18}};
  scene.rules =
      samples::asteroids_rules({.half_size = 18, .damage = 100, .player_damage = 100, .respawn_every = 0.1});
  Story story(scene);
  std::vector<AgentId> before;
  int spawned = 0;
  for (int tick = 0; tick < 600; ++tick) {
    const std::vector<AgentId> now = samples::members_of(story.world(), kAllFactions);
    for (const AgentId agent : now) {
      if (std::ranges::count(before, agent) != 0) continue;
      ++spawned;
      EXPECT_GE(clearance(story.world(), agent), tick == 0 ? 0 : 1.7F) << tick;
    }
    before = now;
    story.step();
  }
  EXPECT_GT(spawned, 80);
}

TEST(Asteroids, TheSceneHasAFightAndResumesFromASave) {
  Story story(sample("asteroids"));
  story.run(story.simulation.scene().seconds);
  EXPECT_GT(must(story.world().minds().get(story.agent(0), "hits_taken")).as<std::int32_t>(), 0);
  EXPECT_TRUE(std::ranges::any_of(story.simulation.group(2),
                                  [&](AgentId rock) { return !story.world().contains(rock); }));
  EXPECT_TRUE(resumes_exactly(sample("asteroids"), 15));
}

}  // namespace
}  // namespace throng::test
