// Off-mesh links.
#include <algorithm>
#include <map>

#include "tests/navmesh/fixtures.hpp"

namespace throng::test {
namespace {

constexpr Vec3 kNearBank{5, 0, 5};
constexpr Vec3 kFarBank{70, 0, 5};
constexpr LinkDef kRope{.start = {14, 0, 5}, .end = {59, 0, 5}, .two_way = false};

const NavMesh& banks() {
  static const NavMesh mesh = bake_slabs({{0, 0, 16, 10}, {57, 0, 75, 10}}, {.cell = 0.2F, .tile_size = 10});
  return mesh;
}

TEST(Links, ALongOneWayLinkWorksInItsDirectionAlsoAfterARebuild) {
  World world = world_on(banks());
  NavQuery query = must(NavQuery::create(world));
  EXPECT_FALSE(must(query.reachable(kNearBank, kFarBank)));
  const LinkId link = must(navigation(world)->add_link(kRope));
  for (const bool rebuilt : {false, true}) {
    if (rebuilt) {
      ASSERT_OK(navigation(world)->add_obstacle({.position = {59, 0, 7.5F}}));
      rebuild_all_tiles(world);
    }
    const Path path = must(query.path(kNearBank, kFarBank));
    EXPECT_NEAR(path.length, 65, 0.1F);
    ASSERT_EQ(path.links.size(), 1U);
    EXPECT_LT(flat_distance(path.corners[path.links[0]], kRope.start), 0.01F);

    const AgentId agent = add_walker(world, kNearBank, kFarBank);
    bool moved_on_link = false;
    const std::vector<Event> events = run_for(world, 50, kTick, [&] {
      const AgentState state = must(world.agent(agent));
      moved_on_link |=
          state.status == AgentStatus::crossing_link && std::abs(state.velocity.x - 1.4F) < 0.01F;
      ASSERT_LT(length(state.velocity), 1.5F);
    });
    ASSERT_EQ(events.size(), 3U);
    EXPECT_EQ(events[0], (Event{.kind = EventKind::link_entered, .agent = agent, .detail = link.index}));
    EXPECT_EQ(events[1].kind, EventKind::link_exited);
    EXPECT_EQ(events[2].kind, EventKind::arrived);
    EXPECT_TRUE(moved_on_link);
    ASSERT_OK(world.move_to(agent, kNearBank));
    EXPECT_EQ(count_of(run_for(world, kTick), EventKind::unreachable), 1U);
    ASSERT_OK(world.remove_agent(agent));
  }
  ASSERT_OK(navigation(world)->add_obstacle({.position = kRope.end}));
  rebuild_all_tiles(world);
  EXPECT_FALSE(must(query.reachable(kNearBank, kFarBank)));
}

TEST(Links, ALadderThatTheHostRunsTakesOneAtATime) {
  World world = world_on(bake_slabs({{0, 0, 14, 12}, {0, 0, 14, 12, 5}}));
  Navigation& ground = *navigation(world);
  ASSERT_OK(ground.add_link({.start = {12, 0, 6}, .end = {12, 5, 6}, .host_run = true, .capacity = 1}));
  for (const float z : {2, 4, 6, 8, 10}) {
    for (const float x : {2, 4}) add_walker(world, {x, 0, z}, {x, 5, z});
  }

  std::map<std::uint32_t, std::vector<EventKind>> history;
  AgentId climber;
  int climbs = 0;
  bool queued = false;
  run_for(world, 120, kTick, [&] {
    for (const Event& event : world.events()) {
      history[event.agent.index].push_back(event.kind);
      if (event.kind != EventKind::link_entered) continue;
      ASSERT_FALSE(climber);
      climber = event.agent;
      ++climbs;
    }
    for (const AgentStatus status : world.columns().status) queued |= status == AgentStatus::waiting_at_link;
    if (!climber) return;
    const Vec3 top = must(ground.crossing(climber)).to;
    const float height = position_of(world, climber).y + 0.05F;
    ASSERT_OK(world.write_position(climber, {top.x, height, top.z}));
    if (climbs == 3 && height > 2) {
      ASSERT_OK(world.remove_agent(std::exchange(climber, {})));
    } else if (height >= top.y) {
      ASSERT_OK(ground.finish_link(std::exchange(climber, {})));
    }
  });
  EXPECT_TRUE(queued);
  std::map<std::vector<EventKind>, int> tally;
  for (const auto& [agent, kinds] : history) ++tally[kinds];
  EXPECT_EQ((tally[{EventKind::link_entered, EventKind::link_exited, EventKind::arrived}]), 9);
  EXPECT_EQ((tally[{EventKind::link_entered, EventKind::link_aborted}]), 1);
}

TEST(Links, BothWaysShareACapacityAndAllGetOver) {
  World world = world_on(bake_slabs({{0, 0, 14, 12}, {17, 0, 31, 12}}));
  ASSERT_OK(navigation(world)->add_link({.start = {13, 0, 6}, .end = {18, 0, 6}, .capacity = 2}));
  for (const float z : {1, 3, 5, 7, 9, 11}) {
    for (const float x : {1, 3}) {
      add_walker(world, {x + 4, 0, z}, {31 - x, 0, z});
      add_walker(world, {27 - x, 0, z}, {x, 0, z});
    }
  }
  const std::vector<Event> events = run_for(world, 150, kTick, [&] {
    ASSERT_LE(std::ranges::count(world.columns().status, AgentStatus::crossing_link), 2);
  });
  EXPECT_EQ(count_of(events, EventKind::link_entered), 24U);
  EXPECT_EQ(count_of(events, EventKind::arrived), 24U);
}

TEST(Links, AShortcutIsFoundThoughTheLandmarksKnowNothingOfIt) {
  World world = world_on(maze());
  LinkDef def{.start = {10, 0, 1}, .end = {90, 0, 97}};
  const LinkId link = must(navigation(world)->add_link(def));
  NavQuery query = must(NavQuery::create(world));
  EXPECT_LT(must(query.path({60, 0, 1}, {40, 0, 97})).length, 230);
  EXPECT_LT(must(query.path({40, 0, 97}, {60, 0, 1})).length, 230);
  ASSERT_OK(navigation(world)->remove_link(link));
  def.extra_cost = 5000;
  ASSERT_OK(navigation(world)->add_link(def));
  EXPECT_TRUE(must(query.path({60, 0, 1}, {40, 0, 97})).links.empty());
  EXPECT_TRUE(fails(navigation(world)->remove_link(link), StatusCode::stale_handle));
}

TEST(Links, RemovingOneTurnsBackWhoIsOnItAndTellsWhoIsComing) {
  World world = world_on(banks());
  const LinkId link = must(navigation(world)->add_link(kRope));
  const AgentId on_it = add_walker(world, {13, 0, 5}, kFarBank);
  const AgentId teleported = add_walker(world, {12, 0, 4}, kFarBank);
  const AgentId coming = add_walker(world, {1, 0, 1}, kFarBank);
  run_for(world, 5);
  ASSERT_OK(world.teleport(teleported, {65, 0, 5}));
  ASSERT_OK(navigation(world)->remove_link(link));
  const std::vector<Event> events = run_for(world, 5);
  EXPECT_EQ(count_of(events, EventKind::link_aborted), 2U);
  EXPECT_LT(flat_distance(position_of(world, on_it), kRope.start), 0.1F);
  EXPECT_EQ(status_of(world, on_it), AgentStatus::unreachable);
  EXPECT_EQ(status_of(world, coming), AgentStatus::unreachable);
  EXPECT_EQ(status_of(world, teleported), AgentStatus::arrived);
  EXPECT_TRUE(fails(navigation(world)->finish_link(on_it), StatusCode::invalid_argument, "not on a link"));
}

TEST(Links, FiltersSizesAndBadDefinitions) {
  World world = world_on(banks(), 4, {.max_links = 2});
  Navigation& ground = *navigation(world);
  const NavQuery query = must(NavQuery::create(world));
  ASSERT_OK(ground.add_link({.start = kRope.start, .end = kRope.end, .max_radius = 0.2F}));
  EXPECT_FALSE(must(query.reachable(kNearBank, kFarBank)));
  EXPECT_TRUE(fails(ground.add_link({.start = kRope.start, .end = {30, 0, 5}}), StatusCode::off_ground));
  EXPECT_TRUE(fails(ground.add_link({.start = kRope.start, .end = kRope.end, .extra_cost = -1}),
                    StatusCode::invalid_argument, "extra_cost"));
  ASSERT_OK(ground.add_link({.start = kRope.start, .end = kRope.end, .area = 9}));
  EXPECT_TRUE(must(query.reachable(kFarBank, kNearBank)));
  ASSERT_OK(ground.set_area_open(9, false));
  EXPECT_FALSE(must(query.reachable(kFarBank, kNearBank)));
  EXPECT_TRUE(fails(ground.add_link(kRope), StatusCode::capacity, "max_links"));
}

}  // namespace
}  // namespace throng::test
