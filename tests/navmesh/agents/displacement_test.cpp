// Agents that an obstacle lands on.
#include "tests/navmesh/fixtures.hpp"

namespace throng::test {
namespace {

ObstacleId drop_crate(World& world, Vec3 at, float width, float depth) {
  return must(navigation(world)->add_obstacle(
      {.shape = ObstacleShape::box, .position = at, .height = 1, .width = width, .depth = depth}));
}

NavMesh fine(const std::vector<Slab>& slabs) { return bake_slabs(slabs, {.cell = 0.1F}); }

TEST(Displacement, NeverLeadsThroughAWallOrOffALedge) {
  // Beside a strip 2 m wide lies other ground, which is nearer than any that the crate leaves of the strip.
  for (const float y : {0.0F, 0.8F, 2.5F}) {
    World world = world_on(fine({{0, 0, 20, 2, y}, {0, -10, 20, y == 0 ? -0.2F : 0}}));
    const Vec3 start{10.5F, y, 0.4F};
    const AgentId agent = must(world.add_agent({.position = start}));
    drop_crate(world, {10, y, 1}, 6, 2);
    const std::vector<Event> events = run_for(world, 0.5F);
    const Vec3 at = position_of(world, agent);
    EXPECT_LT(length(at - Vec3{13.3F, y, 0.4F}), 0.1F) << y;
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].kind, EventKind::displaced);
    EXPECT_EQ(events[0].agent, agent);
    EXPECT_NEAR(events[0].value, length(at - start), 0.01F);
  }
}

TEST(Displacement, NeverLeadsThroughAnOlderObstacleOrAClosedArea) {
  for (const bool by_obstacle : {true, false}) {
    World world = world_on(fine({{0, 0, 20, 2}, {9.8F, 0, 10.2F, 2, 0, kDoorArea}}));
    const AgentId agent = must(world.add_agent({.position = {9.3F, 0, 1}}));
    if (by_obstacle) drop_crate(world, {10, 0, 1}, 0.2F, 2);
    ASSERT_OK(navigation(world)->set_area_open(kDoorArea, by_obstacle));
    EXPECT_TRUE(run_for(world, 0.2F).empty());
    drop_crate(world, {7.5F, 0, 1}, 5, 2);
    run_for(world, 0.2F);
    EXPECT_NEAR(position_of(world, agent).x, 4.7F, 0.05F);
  }
}

TEST(Displacement, KeepsEachOfACrowdOnItsStoreyAndTellsOfEachMove) {
  const NavMesh mesh = bake_slabs({{0, 0, 20, 20}, {4, 4, 16, 16, 2.2F}, {6, 6, 14, 14, 4.4F}},
                                  {.cell = 0.2F, .tile_size = 5});
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    World world = world_on(mesh, 100, {.tiles_per_step = 1});
    for (const Vec3 at : random_points(mesh, 100, seed))
      ASSERT_OK(world.add_agent({.position = at, .body = {.avoids = 0}}));
    std::vector<Vec3> starts;
    for (const AgentId agent : world.columns().ids) starts.push_back(position_of(world, agent));
    for (std::size_t index = 0; index < 8; ++index) drop_crate(world, starts[index], 3, 2);
    const std::vector<Event> events = run_for(world, 1);
    const NavQuery query = must(NavQuery::create(world));
    for (const AgentId agent : world.columns().ids) {
      const Vec3 at = position_of(world, agent);
      const auto got = [&](EventKind kind) {
        return std::ranges::any_of(
            events, [&](const Event& event) { return event.agent == agent && event.kind == kind; });
      };
      EXPECT_NEAR(at.y, starts[agent.index].y, 0.05F);
      EXPECT_EQ(length(at - starts[agent.index]) > 0.0102F, got(EventKind::displaced));
      EXPECT_EQ(query.nearest(at, 0.02F).ok(), !got(EventKind::trapped));
      EXPECT_TRUE(agent.index >= 8 || got(EventKind::displaced));
    }
  }
}

/// A cupboard with no door, and a hall behind its wall.
class Trapped : public ::testing::Test {
 protected:
  static constexpr Vec3 kStart{1, 0, 1};
  static constexpr Vec3 kGoal{2.5F, 0, 1};

  void SetUp() override {
    agent_ = add_walker(world_, kStart, kGoal);
    crate_ = drop_crate(world_, {1.5F, 0, 1}, 3, 2);
    events_ = run_for(world_, 1);
  }

  const NavMesh mesh_ = fine({{0, 0, 3, 2}, {0, 2.2F, 10, 10}});
  World world_ = world_on(mesh_);
  AgentId agent_;
  ObstacleId crate_;
  std::vector<Event> events_;
};

TEST_F(Trapped, ItStaysWhereItIsAndItsOrderFails) {
  drop_crate(world_, {5, 0, 5}, 1, 1);
  EXPECT_TRUE(run_for(world_, 1).empty());
  EXPECT_EQ(count_of(events_, EventKind::trapped), 1U);
  EXPECT_EQ(count_of(events_, EventKind::unreachable), 1U);
  EXPECT_LT(length(position_of(world_, agent_) - kStart), 0.01F);
}

TEST_F(Trapped, ItWalksAgainOnceItsGroundIsBackAlsoAfterASave) {
  World loaded = world_on(mesh_);
  ASSERT_OK(loaded.load(must(world_.save())));
  for (World* world : {&world_, &loaded}) {
    ASSERT_OK(navigation(*world)->remove_obstacle(crate_));
    rebuild_all_tiles(*world);
    ASSERT_OK(world->move_to(agent_, kGoal));
    walk_out(*world, agent_, 5);
    EXPECT_EQ(status_of(*world, agent_), AgentStatus::arrived);
  }
  EXPECT_EQ(loaded.state_hash(), world_.state_hash());
}

TEST_F(Trapped, TheGameCanPullItOut) {
  ASSERT_OK(world_.write_position(agent_, {5, 0, 5}));
  ASSERT_OK(world_.move_to(agent_, {8, 0, 8}));
  walk_out(world_, agent_, 5);
  EXPECT_EQ(status_of(world_, agent_), AgentStatus::arrived);
}

TEST(Displacement, OneWhoComesOffALinkUnderAnObstacleStaysOnThatSide) {
  World world = world_on(fine({{0, 0, 20, 2}, {0, -10, 20, -0.2F}}));
  ASSERT_OK(
      navigation(world)->add_link({.start = {10.5F, 0, -5}, .end = {10.5F, 0, 0.4F}, .host_run = true}));
  const AgentId agent = add_walker(world, {10.5F, 0, -6}, {18, 0, 1});
  ASSERT_EQ(count_of(run_for(world, 2), EventKind::link_entered), 1U);
  drop_crate(world, {10, 0, 1.5F}, 6, 2);
  rebuild_all_tiles(world);
  ASSERT_OK(navigation(world)->finish_link(agent));
  EXPECT_LT(length(position_of(world, agent) - Vec3{13.3F, 0, 0.4F}), 0.15F);
  EXPECT_EQ(count_of(run_for(world, 6), EventKind::displaced), 1U);
  EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
}

}  // namespace
}  // namespace throng::test
