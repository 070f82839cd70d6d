// The viewer without its window.
#include "viewer/session.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/checks.hpp"
#include "viewer/coloring.hpp"
#include "viewer/picking.hpp"
#include "viewer/sightings.hpp"

namespace throng::samples {
namespace {

using test::must;

constexpr std::size_t kPlenty = std::size_t{1} << 30;

Simulation start(const std::string& scene) {
  return must(Simulation::create(must(read_scene(test::source_path(scene)))));
}
Simulation sentries() { return start("samples/scenes/sentries.json"); }

TEST(Session, EveryTickComesBackAsItWasEditsAndAll) {
  Session session(sentries(), kPlenty);
  std::vector<std::uint64_t> hashes;
  for (int tick = 0; tick < 200; ++tick) {
    if (tick == 20) session.send({-10, 0, -5});
    if (tick == 47 || tick == 130) session.toggle_obstacle({0, 0, 7}, 3);
    if (tick == 60) session.make_noise({0, 0, 5}, 20);
    hashes.push_back(session.world().state_hash());
    session.step();
  }
  for (std::uint64_t turn = 0; turn < hashes.size(); ++turn) {
    const std::uint64_t tick = turn * 77 % hashes.size();
    session.seek(tick);
    ASSERT_EQ(session.tick(), tick);
    ASSERT_EQ(session.world().state_hash(), hashes[tick]) << "tick " << tick;
    ASSERT_EQ(session.edits().obstacles.size(), tick >= 47 && tick < 130 ? 1U : 0U);
  }
}

TEST(Session, MarksForASecondThoseWhomAnObstacleMoved) {
  Session session(sentries(), kPlenty);
  const AgentId sentry = session.world().columns().ids[0];
  session.toggle_obstacle(must(session.world().agent(sentry)).position, 1);
  session.skip(10);
  ASSERT_EQ(session.displacements().size(), 1U);
  EXPECT_EQ(session.displacements()[0].second.agent, sentry);
  session.skip(60);
  EXPECT_TRUE(session.displacements().empty());
}

TEST(Session, SaysWhyTheInspectedAgentDoesNotSeeOthers) {
  Session session(sentries(), kPlenty);
  EXPECT_TRUE(sightings(session).empty());
  const AgentColumns agents = session.world().columns();
  session.select({agents.ids[0]});
  ASSERT_FALSE(sightings(session).empty());
  EXPECT_NE(agents.faction[sightings(session)[0].target.index], agents.faction[0]);
  session.select({agents.ids[0], agents.ids[1]});
  ASSERT_EQ(sightings(session).size(), 1U);
  EXPECT_EQ(reason_for(sightings(session)[0].report), "faction ignored");
  EXPECT_EQ(reason_for({.verdict = SightVerdict::blocked, .blocker = SightBlocker::navmesh_edge}),
            "blocked by navmesh edge");
}

TEST(Session, PlayingOnDropsWhatWasRewound) {
  Session session(sentries(), kPlenty);
  session.skip(40);
  session.toggle_obstacle({0, 0, 7}, 3);
  session.skip(-30);
  EXPECT_EQ(session.last_tick(), 40U);
  session.step();
  EXPECT_EQ(session.last_tick(), 11U);
  session.skip(40);
  session.seek(45);
  EXPECT_TRUE(session.edits().obstacles.empty());
}

TEST(Session, HistoryKeepsWithinItsMemory) {
  const std::size_t limit = sentries().world().rollback_size() * 7 / 2;
  Session session(sentries(), limit);
  session.skip(300);
  EXPECT_LE(session.history().bytes(), limit);
  session.seek(0);
  EXPECT_EQ(session.tick(), 240U);
}

TEST(Session, WithNoRoomForAnImageItStepsAndSaysWhatToRaise) {
  Session session(sentries(), 0);
  session.skip(5);
  session.skip(-1);
  EXPECT_EQ(session.tick(), 5U);
  EXPECT_TRUE(session.notice().is_error);
  EXPECT_NE(session.notice().text.find("--rewind-mb"), std::string::npos);
}

TEST(Session, AnOrderOutranksTheBehaviorUntilItIsDone) {
  Session session(sentries(), kPlenty);
  session.skip(60);
  const AgentId sentry = session.simulation().agents()[2];
  session.select({sentry});
  session.send({25, 0, 12});
  while (!session.edits().errands.empty() && session.tick() < 1000) session.step();
  const Vec3 at = must(session.world().agent(sentry)).position;
  EXPECT_LT(std::hypot(at.x - 25, at.z - 12), 0.5F);
  session.skip(60);
  EXPECT_EQ(session.world().minds().state(sentry), Name("Patrol"));
}

TEST(Session, SwitchesAndInspectionChangeNoBits) {
  Session plain(sentries(), kPlenty), switched(sentries(), kPlenty);
  switched.set_threads(1);
  switched.set_isa(Isa::scalar);
  switched.select({switched.simulation().agents()[0]});
  plain.skip(200);
  switched.skip(200);
  EXPECT_EQ(switched.world().isa(), Isa::scalar);
  EXPECT_EQ(switched.world().state_hash(), plain.world().state_hash());
}

TEST(Session, OpenSpaceRefusesObstacles) {
  Session session(start("samples/scenes/asteroids.json"), kPlenty);
  session.toggle_obstacle({}, 3);
  EXPECT_TRUE(session.notice().is_error);
  EXPECT_TRUE(session.edits().obstacles.empty());
}

TEST(Coloring, EachModeCountsEveryAgentOnce) {
  Session session(sentries(), kPlenty);
  session.skip(60);
  for (const ColorBy mode :
       {ColorBy::state, ColorBy::status, ColorBy::speed, ColorBy::group, ColorBy::tier}) {
    std::uint32_t count = 0;
    for (const Coloring::Key& key : color_agents(session.simulation(), mode).legend) count += key.count;
    EXPECT_EQ(count, 5U);
  }
  const Coloring states = color_agents(session.simulation(), ColorBy::state);
  const auto patrol = std::ranges::find(states.legend, "Patrol", &Coloring::Key::label);
  ASSERT_NE(patrol, states.legend.end());
  EXPECT_EQ(patrol->count, 4U);
  EXPECT_EQ(states.colors[0], patrol->color);
}

TEST(Picking, FindsWhatTheCameraShowsFromAnySide) {
  const Simulation simulation = sentries();
  Camera camera;
  camera.area = {200, 0, 900, 700};
  camera.frame(simulation.level().meshes[0].bounds());
  const Vec3 wall_top{3, 2.5F, 0};
  for (int turn = 0; turn < 10; ++turn) {
    camera.orbit({110, 5});
    const Pixel pixel = camera.project(wall_top).value_or(Camera::Sighting{}).at;
    camera.zoom(0.97F, {650, 350});
    camera.zoom(1 / 0.97F, {650, 350});
    const Vec3 miss = pick_ground(simulation.level(), camera, pixel).value_or(Vec3{}) - wall_top;
    EXPECT_LT(dot(miss, miss), 1e-3F);
    EXPECT_FALSE(pick_agent(simulation.world(), camera, pixel));
    const Pixel sentry = camera.project(simulation.positions()[1]).value_or(Camera::Sighting{}).at;
    EXPECT_EQ(pick_agent(simulation.world(), camera, sentry), simulation.agents()[1]);
  }
}

}  // namespace
}  // namespace throng::samples
