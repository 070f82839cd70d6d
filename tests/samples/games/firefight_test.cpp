#include "rules/firefight.hpp"

#include <set>

#include "tests/samples/games/story.hpp"

namespace throng::test {
namespace {

constexpr Vec3 kEast = {1, 0, 0}, kWest = {-1, 0, 0};

Story fight(const std::vector<Part>& parts, const samples::FirefightDef& def = {}, std::uint64_t seed = 1) {
  Scene scene = recast(sample("firefight"), parts, samples::firefight_rules(def));
  scene.world.seed = seed;
  return Story(std::move(scene));
}

void make_noise(Story& story, Name kind, Vec3 position, float range,
                std::uint8_t faction = samples::kNeutral) {
  ASSERT_OK(
      story.world().senses().emit({.kind = kind, .faction = faction, .position = position, .range = range}));
}

TEST(Firefight, SoldiersWhoSeeEachOtherAttackAreHitAndDie) {
  Story story = fight({{"friend", {-2, 0, 0}, kEast}, {"enemy", {2, 0, 0}, kWest}});
  story.health(0) = 1000;
  ASSERT_TRUE(story.reaches(1, "Dead", 40));
  EXPECT_TRUE(story.history(1).starts_with("Idle Attack Hit")) << story.history(1);
  EXPECT_TRUE(story.reaches(0, "Idle", 3)) << "nobody shoots a corpse";
  story.events.clear();
  story.run(3);
  EXPECT_TRUE(story.emitted("fire").empty());
  EXPECT_EQ(story.state(1), "Dead");
}

TEST(Firefight, AnEnemyShotDrawsASoldierAndAFriendlyOneDoesNot) {
  for (const std::uint8_t shooter : {0, 1}) {
    Story story = fight({{"friend", {-25, 0, 0}, kWest}});
    make_noise(story, "shot", {20, 0, 0}, 50, shooter);
    story.run(5);
    EXPECT_EQ(story.position(0).x > -19, shooter == 1);
  }
}

TEST(Firefight, AMissLandsAsAnImpactThatMakesAnIdleSoldierFlee) {
  Story story = fight({{"friend", {-12, 0, 0}, kEast}, {"enemy", {12, 0, 0}, kEast}}, {.bullet_damage = 0});
  Body rooted = must(story.world().agent(story.agent(1))).body;
  rooted.speed = rooted.radius = 0.01F;
  rooted.turn_rate = 0.001F;
  ASSERT_OK(story.world().set_body(story.agent(1), rooted));
  EXPECT_TRUE(story.reaches(1, "Flee", 3));
  EXPECT_FALSE(story.all(EventKind::noticed, "impact").empty());
}

TEST(Firefight, AnExplosionScattersThoseWhoHearIt) {
  Story story = fight({{"friend", {-20, 0, 0}}, {"friend", {20, 0, 0}}});
  const Vec3 centre = {-18, 0, 0};
  make_noise(story, "explosion", centre, 10);
  ASSERT_TRUE(story.reaches(0, "Flee", 0.3));
  ASSERT_TRUE(story.reaches(0, "Idle", 6));
  EXPECT_GT(distance_between(story.position(0), centre), 7.5F);
  EXPECT_EQ(story.history(1), "Idle");
}

TEST(Firefight, TheFirstToSeeARocketShoutsAndThoseWhoHeardDoNotRepeatIt) {
  std::vector<Part> parts = {{"enemy rocketeer", {12, 0, 0}, kWest}, {"friend", {-14, 0, 0}, kWest}};
  for (int i = 0; i < 8; ++i)
    parts.push_back({"friend", {-10 - 0.3F * static_cast<float>(i), 0, static_cast<float>(i) - 3.5F}, kEast});
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Story story = fight(parts, {.bullet_damage = 0}, seed);
    // Unhurt and unmoved, so that it gets its rocket off.
    Body small = must(story.world().agent(story.agent(0))).body;
    small.radius = 0.01F;
    ASSERT_OK(story.world().set_body(story.agent(0), small));
    ASSERT_TRUE(story.until(5, [&] { return !story.all(EventKind::noticed, "rocket").empty(); }));
    const std::vector<Event> first_to_see = story.all(EventKind::noticed, "rocket");
    const std::size_t shouts_at_once = story.emitted("shout").size();
    story.run(1.5);

    EXPECT_GE(shouts_at_once, 1U);
    EXPECT_EQ(story.emitted("shout").size(), shouts_at_once) << "nobody shouts in a later step";
    EXPECT_GT(story.all(EventKind::noticed, "rocket").size(), first_to_see.size()) << "though more see it";
    std::set<std::uint32_t> warned;
    for (const Event& heard : story.all(EventKind::noticed, "warning")) {
      EXPECT_EQ(heard.other, first_to_see[0].agent);
      warned.insert(heard.agent.index);
    }
    for (std::uint32_t index = 1; index < parts.size(); ++index) {
      EXPECT_NE(warned.contains(index), story.agent(index) == first_to_see[0].agent) << index;
      EXPECT_NE(story.history(index).find("Flee"), std::string::npos) << index;
    }
  }
}

TEST(Firefight, ARocketWoundsThoseWhoDoNotSeeItComing) {
  Story story = fight({{"enemy rocketeer", {12, 0, 0}, kWest}, {"friend", {-10, 0, 0}, kWest}});
  ASSERT_OK(story.world().minds().assign(story.agent(1), BehaviorId::none));
  ASSERT_TRUE(story.until(3, [&] { return !story.emitted("launch").empty(); }));
  EXPECT_LT(story.health(1), 10);
  story.run(0.3);
  EXPECT_EQ(story.all(EventKind::noticed, "explosion").size(), 1U);
}

TEST(Firefight, FriendsNearTheTransportBoardItOnceItHasLanded) {
  const Vec3 landing = {-25, 0, 0};
  const samples::FirefightDef def = {
      .landing = landing, .lands_at = 3, .flight = 2, .waits = 8, .call_range = 15};
  Story story = fight({{"transport", {-30, 20, 0}},
                       {"friend", {-20, 0, 3}},
                       {"friend", {-28, 0, -7}},
                       {"friend", {25, 0, 0}}},
                      def);
  story.run(3);
  EXPECT_TRUE(story.all(EventKind::state_entered, "Board").empty());
  story.run(6);
  EXPECT_EQ(story.position(0), landing);
  EXPECT_FALSE(story.world().contains(story.agent(1)));
  EXPECT_FALSE(story.world().contains(story.agent(2)));
  EXPECT_EQ(must(story.world().minds().get(story.agent(0), "passengers")), Value(2));
  EXPECT_EQ(story.history(3), "Idle");
  story.run(5);
  EXPECT_EQ(story.position(0).y, 20);

  Story hostile = fight({{"transport", {-30, 20, 0}}, {"enemy", {-20, 0, 3}}}, def);
  hostile.run(10);
  EXPECT_EQ(hostile.history(1), "Idle");
}

TEST(Firefight, TheSceneShowsItAllAndResumesFromASave) {
  Story story(sample("firefight"));
  story.run(story.simulation.scene().seconds);
  for (const char* state : {"Idle", "Attack", "Flee", "Hit", "Board", "Dead"}) {
    EXPECT_FALSE(story.all(EventKind::state_entered, state).empty()) << state;
  }
  for (const char* kind : {"shot", "impact", "explosion", "rocket", "warning", "transport"}) {
    EXPECT_FALSE(story.all(EventKind::noticed, kind).empty()) << kind;
  }
  EXPECT_FALSE(story.emitted("board").empty());
  EXPECT_TRUE(resumes_exactly(sample("firefight"), 10));
}

}  // namespace
}  // namespace throng::test
