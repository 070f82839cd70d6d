// Orders and searches for many agents at once.
#include "tests/c_api/fixture.hpp"

namespace throng::test {
namespace {

TEST_F(CApi, BulkOrdersLeaveTheStateThatSingleOnesDo) {
  const ThrongVec3 points[] = {{1, 0, 1}, {4, 0, 2}, {7, 0, -1}};
  const auto hash_after = [&](bool in_bulk) {
    remake(defaults(throng_world_def_init));
    const ThrongAgent agents[] = {add_agent({0, 0, 0}), add_agent({3, 0, 0}), add_agent({6, 0, 0})};
    const auto order = [&](const auto& all, const auto& one) {
      if (in_bulk) {
        EXPECT_DONE(all());
      }
      for (size_t i = 0; i < 3 && !in_bulk; ++i) EXPECT_DONE(one(agents[i], points[i]));
      run(10);
    };
    order([&] { return throng_agents_move_to(world, agents, points, 3, nullptr, nullptr, &error); },
          [&](ThrongAgent agent, ThrongVec3 goal) {
            return throng_agent_move_to(world, agent, goal, nullptr, &error);
          });
    order([&] { return throng_agents_steer(world, agents, points, 3, nullptr, &error); },
          [&](ThrongAgent agent, ThrongVec3 way) { return throng_agent_steer(world, agent, way, &error); });
    order([&] { return throng_agents_write_positions(world, agents, points, 3, nullptr, &error); },
          [&](ThrongAgent agent, ThrongVec3 at) {
            return throng_agent_write_position(world, agent, at, &error);
          });
    order([&] { return throng_agents_stop(world, agents, 3, nullptr, &error); },
          [&](ThrongAgent agent, ThrongVec3) { return throng_agent_stop(world, agent, &error); });
    return throng_world_state_hash(world);
  };
  EXPECT_EQ(hash_after(true), hash_after(false));
}

TEST_F(CApi, OneStaleAgentDoesNotStopABulkOrder) {
  const ThrongAgent agents[] = {add_agent({0, 0, 0}), {}, add_agent({6, 0, 0})};
  const ThrongVec3 goals[] = {{0, 0, 2}, {3, 0, 2}, {6, 0, 2}};
  std::vector<ThrongStatus> results(3);
  EXPECT_TRUE(refused(throng_agents_move_to(world, agents, goals, 3, nullptr, results.data(), &error),
                      THRONG_STALE_HANDLE, "agents[1]"));
  EXPECT_EQ(results, (std::vector<ThrongStatus>{THRONG_OK, THRONG_STALE_HANDLE, THRONG_OK}));
  EXPECT_EQ(run(150).size(), 2U);
  EXPECT_TRUE(refused(throng_agents_steer(world, agents, nullptr, 3, nullptr, &error),
                      THRONG_INVALID_ARGUMENT, "velocities is null"));
  EXPECT_DONE(throng_agents_stop(world, nullptr, 0, nullptr, &error));
}

TEST_F(CApi, BulkSearchesFindTheAgentsNear) {
  for (const float x : {0.0F, 1.0F, 2.0F, 30.0F}) add_agent({x, 0, 0});
  ThrongAgentQuery queries[] = {defaults(throng_agent_query_init), defaults(throng_agent_query_init)};
  queries[0].position = {2.2F, 0, 0};
  queries[1].position = {31, 0, 0};
  ThrongAgent found[4];
  std::vector<uint32_t> counts(2);
  ASSERT_DONE(throng_world_find_all(world, queries, 2, found, 2, counts.data(), &error));
  EXPECT_EQ(counts, (std::vector<uint32_t>{3, 1}));
  ASSERT_DONE(throng_world_find_nearest(world, queries, 2, found, 2, counts.data(), &error));
  EXPECT_EQ(counts, (std::vector<uint32_t>{2, 1}));
  EXPECT_EQ((std::vector{found[0].index, found[1].index, found[2].index}), (std::vector<uint32_t>{2, 1, 3}));
  queries[1].radius = -1;
  EXPECT_TRUE(refused(throng_world_find_all(world, queries, 2, found, 2, counts.data(), &error),
                      THRONG_INVALID_ARGUMENT, "radius"));
}

}  // namespace
}  // namespace throng::test
