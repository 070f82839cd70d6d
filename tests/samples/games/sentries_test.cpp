#include "rules/sentries.hpp"

#include "tests/samples/games/story.hpp"

namespace throng::test {
namespace {

constexpr std::size_t kSentry = 0, kPlayer = 1;
constexpr Vec3 kPost = {0, 0, -8};  // It looks along +Z, at a wall 8 m off.
constexpr Vec3 kFarAway = {37, 0, 17};

/// One sentry who has taken up its post, and a player who stands far away.
struct Sentries : ::testing::Test, Story {
  Sentries()
      : Story(recast(sample("sentries"), {{"sentry", kPost}, {"player", kFarAway}},
                     samples::sentries_rules({.route = {kPost}}))) {
    run(1.5);
  }
  void put_player(Vec3 offset) { ASSERT_OK(world().teleport(agent(kPlayer), kPost + offset)); }
  void start_attack() {
    put_player({0, 0, 1.5F});
    ASSERT_TRUE(until(2, [&] { return !emitted("attack").empty(); }));
  }
  float gap() { return distance_between(position(kSentry), position(kPlayer)); }
};

TEST(SentriesScene, IdleGoesToPatrolWhichVisitsEveryPoint) {
  const std::vector<Vec3> route = {{-5, 0, -3}, {5, 0, -3}, {0, 0, 3}};
  Story story(recast(sample("sentries"), {{"sentry", kPost}}, samples::sentries_rules({.route = route})));
  story.run(0.9);
  EXPECT_EQ(story.state(kSentry), "Idle");
  for (const Vec3 point : route) {
    EXPECT_TRUE(story.until(30, [&] { return distance_between(story.position(kSentry), point) < 1.2F; }));
  }
  EXPECT_EQ(story.history(kSentry), "Idle Patrol");
}

TEST_F(Sentries, AnUnseenPlayerAlertsWithin15Metres) {
  put_player({15.2F, 0, 0});
  run(1);
  EXPECT_EQ(state(kSentry), "Patrol");
  put_player({14.8F, 0, 0});
  EXPECT_TRUE(reaches(kSentry, "Alert", 0.3));
  run(2);
  EXPECT_GT(must(world().agent(agent(kSentry))).facing.x, 0.99F);
  put_player(kFarAway - kPost);
  run(3);
  EXPECT_EQ(history(kSentry), "Idle Patrol Alert Patrol");
}

TEST_F(Sentries, APlayerBehindAWallIsNotChasedUntilSeen) {
  put_player({0, 0, 9.5F});
  run(3);
  EXPECT_EQ(history(kSentry), "Idle Patrol Alert");
  EXPECT_TRUE(reaches(kSentry, "Chase", 20)) << "once it has walked round the wall to look";
  EXPECT_GT(position(kSentry).z, -1);
}

TEST_F(Sentries, ASeenPlayerIsChasedWithin10MetresAndAttackedWithin2) {
  put_player({10.2F, 0, 0});
  run(2);
  EXPECT_EQ(state(kSentry), "Alert");
  put_player({9.8F, 0, 0});
  EXPECT_TRUE(reaches(kSentry, "Chase", 0.3));
  EXPECT_TRUE(reaches(kSentry, "Attack", 5));
  EXPECT_NEAR(gap(), 1.9F, 0.1F);
  EXPECT_TRUE(emitted("attack").empty());
  run(2);
  EXPECT_EQ(health(kPlayer), 200 - 3 * 5);
  EXPECT_EQ(history(kSentry), "Idle Patrol Alert Chase Attack");
}

TEST_F(Sentries, Under20HealthItRetreatsAndDoesNotFlipBack) {
  start_attack();
  health(kSentry) = 20;
  run(1);
  EXPECT_EQ(state(kSentry), "Attack");
  health(kSentry) = 19;
  EXPECT_TRUE(reaches(kSentry, "Retreat", 0.04));
  EXPECT_TRUE(until(12, [&] { return gap() > 15; }));
  health(kSentry) = 100;
  ASSERT_OK(world().teleport(agent(kPlayer), position(kSentry) + Vec3{1, 0, 0}));
  run(5);
  EXPECT_EQ(history(kSentry), "Idle Patrol Chase Attack Retreat");
  EXPECT_GT(gap(), 5);
}

TEST_F(Sentries, DeadIsFinal) {
  start_attack();
  health(kSentry) = 0;
  run(0.5);
  const Vec3 grave = position(kSentry);
  health(kSentry) = 100;
  run(5);
  EXPECT_EQ(history(kSentry), "Idle Patrol Chase Attack Dead");
  EXPECT_EQ(position(kSentry), grave);
  EXPECT_EQ(emitted("attack").size(), 1U);
}

TEST_F(Sentries, APlayerWhoTeleportsAwayEndsTheAttack) {
  start_attack();
  put_player(kFarAway - kPost);
  EXPECT_TRUE(reaches(kSentry, "Alert", 0.3));
  run(4);
  EXPECT_EQ(state(kSentry), "Patrol");
  EXPECT_EQ(emitted("attack").size(), 1U);
}

TEST_F(Sentries, APlayerWhoIsRemovedEndsTheAttack) {
  start_attack();
  ASSERT_OK(world().remove_agent(agent(kPlayer)));
  EXPECT_TRUE(reaches(kSentry, "Alert", 0.3));
  run(4);
  EXPECT_EQ(state(kSentry), "Patrol");
  EXPECT_EQ(emitted("attack").size(), 1U);
}

TEST(SentriesScene, ThePlayerFollowsItsCues) {
  const std::vector<samples::PlayerAction> cues = {
      {.at = 0, .walk_to = Vec3{30, 0, 17}},
      {.at = 4, .teleport_to = kPost + Vec3{1, 0, 0}, .damage = 30},
      {.at = 5.2, .leave = true}};
  Story story(recast(sample("sentries"), {{"sentry", kPost}, {"player", kFarAway}},
                     samples::sentries_rules({.route = {kPost}, .player = cues})));
  story.run(3.9);
  EXPECT_LT(story.position(kPlayer).x, 31);
  story.run(2);
  EXPECT_EQ(story.health(kSentry), 10);
  EXPECT_FALSE(story.world().contains(story.agent(kPlayer)));
}

TEST(SentriesScene, ShowsEveryStateAndResumesFromASave) {
  Story story(sample("sentries"));
  story.run(story.simulation.scene().seconds);
  for (const char* state : {"Idle", "Patrol", "Alert", "Chase", "Attack", "Retreat", "Dead"}) {
    EXPECT_FALSE(story.all(EventKind::state_entered, state).empty()) << state;
  }
  EXPECT_FALSE(story.world().contains(story.simulation.agents().back()));
  EXPECT_TRUE(resumes_exactly(sample("sentries"), 20));
}

}  // namespace
}  // namespace throng::test
