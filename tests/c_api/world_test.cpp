// Agents, orders, senses, bulk reads and snapshots through the C API.
#include <algorithm>
#include <array>

#include "tests/c_api/fixture.hpp"
#include "tests/support/checks.hpp"
#include "throng/world.hpp"

namespace throng::test {
namespace {

TEST_F(CApi, AnAgentHoldsItsPlaceAndTheCrowdIsMapped) {
  const ThrongAgent agent = add_agent({0.6F, 0, 0.6F});
  EXPECT_TRUE(refused(throng_agent_set_congestion_weight(world, agent, 11, &error), THRONG_INVALID_ARGUMENT,
                      "congestion weight"));
  ASSERT_DONE(throng_agent_set_congestion_weight(world, agent, 0, &error));
  ThrongMoveOptions options = defaults(throng_move_options_init);
  options.hold = 1;
  ASSERT_DONE(throng_agent_move_to(world, agent, {0.6F, 0, 0.6F}, &options, &error));
  run(5);
  ASSERT_DONE(throng_agent_write_position(world, agent, {3, 0, 0.6F}, &error));
  run(180);
  float density = 0;
  ThrongVec3 flow{};
  ASSERT_DONE(throng_world_crowd_at(world, {0.6F, 0, 0.6F}, &density, &flow, &error));
  EXPECT_NEAR(density, 0.18, 0.05);  // One body in a cell of 1.2 m.
}

TEST_F(CApi, AHoldupNamesTheAgentInTheWay) {
  const ThrongAgent first = add_agent({});
  const ThrongAgent second = add_agent({3, 0, 0});
  for (const ThrongAgent agent : {first, second})
    ASSERT_DONE(throng_agent_move_to(world, agent, {}, nullptr, &error));
  run(120);
  ThrongHoldup holdup{.size = sizeof holdup};
  for (int step = 0; step < 60; ++step) {  // In some of which it sleeps.
    run(1);
    ASSERT_DONE(throng_agent_holdup(world, second, &holdup, &error));
    ASSERT_EQ(holdup.kind, THRONG_HOLDUP_AGENT);
    ASSERT_EQ(holdup.agent.index, first.index);
  }
}

TEST_F(CApi, OrdersMoveAnAgent) {
  const ThrongAgent agent = add_agent({});
  ThrongMoveOptions options = defaults(throng_move_options_init);
  options.speed_share = 0.5F;
  ASSERT_DONE(throng_agent_move_to(world, agent, {2, 0, 0}, &options, &error));
  run(30);
  EXPECT_NEAR(state_of(agent).velocity.x, 0.7, 0.01);
  EXPECT_EQ(state_of(agent).route, THRONG_ROUTE_COMPLETE);
  EXPECT_EQ(state_of(agent).goal.x, 2);
  const std::vector<ThrongEvent> arrivals = run(90);
  ASSERT_EQ(arrivals.size(), 1U);
  EXPECT_EQ(arrivals[0].agent.generation, agent.generation);
  EXPECT_EQ(arrivals[0].detail, THRONG_AGENT_ARRIVED);

  ASSERT_DONE(throng_agent_steer(world, agent, {0, 0, -1}, &error));
  ASSERT_DONE(throng_agent_face(world, agent, {-1, 0, 0}, &error));
  run(30);
  EXPECT_NEAR(state_of(agent).wanted_velocity.z, -1, 0.01);
  EXPECT_NEAR(state_of(agent).facing.x, -1, 0.01);
  ASSERT_DONE(throng_agent_stop(world, agent, &error));
  EXPECT_EQ(state_of(agent).status, THRONG_AGENT_IDLE);

  ASSERT_DONE(throng_agent_teleport(world, agent, {7, 0, 8}, &error));
  EXPECT_EQ(state_of(agent).position.z, 8);
  ASSERT_DONE(throng_agent_write_position(world, agent, {7, 0, 9}, &error));
  ASSERT_DONE(throng_agent_set_faction(world, agent, 5, &error));
  run(1);
  EXPECT_NEAR(state_of(agent).position.z, 9, 0.01);
  EXPECT_EQ(state_of(agent).faction, 5);
  EXPECT_EQ(throng_world_tick(world), 151U);

  ASSERT_DONE(throng_agent_remove(world, agent, &error));
  EXPECT_FALSE(throng_agent_exists(world, agent));
  EXPECT_EQ(throng_agent_stop(world, agent, &error), THRONG_STALE_HANDLE);
}

TEST_F(CApi, TiersOfAnOlderSizeAreReadOneByOne) {
  struct OlderTier {
    uint32_t size;
    float beyond;
  };
  const OlderTier tiers[] = {{sizeof(OlderTier), 5}, {sizeof(OlderTier), 20}};
  const ThrongVec3 camera{30, 0, 0};
  const ThrongAgent far = add_agent({}), pinned = add_agent({0, 0, 3});
  ASSERT_DONE(throng_world_set_tiers(world, reinterpret_cast<const ThrongTier*>(tiers), 2, &error));
  ASSERT_DONE(throng_world_set_points_of_interest(world, &camera, 1, &error));
  ASSERT_DONE(throng_agent_pin_tier(world, pinned, 1, &error));
  run(1);
  EXPECT_EQ(state_of(far).tier, 2);
  EXPECT_EQ(state_of(pinned).tier, 1);

  EXPECT_FALSE(state_of(far).is_distant);

  ThrongTier distant = defaults(throng_tier_init);
  distant.beyond = 10;
  distant.move_every = 8;
  ASSERT_DONE(throng_world_set_tiers(world, &distant, 1, &error));
  run(1);
  EXPECT_TRUE(state_of(far).is_distant);

  ThrongTier bad = defaults(throng_tier_init);
  bad.sense_every = 0;
  EXPECT_EQ(throng_world_set_tiers(world, &bad, 1, &error), THRONG_INVALID_ARGUMENT);
  EXPECT_NE(std::string(error.message).find("sense_every"), std::string::npos);
  const OlderTier uneven[] = {{sizeof(OlderTier), 5}, {sizeof(ThrongTier), 20}};
  EXPECT_EQ(throng_world_set_tiers(world, reinterpret_cast<const ThrongTier*>(uneven), 2, &error),
            THRONG_INVALID_ARGUMENT);
  EXPECT_EQ(throng_world_set_tiers(world, nullptr, 1, &error), THRONG_INVALID_ARGUMENT);
}

/// Every field is off its default, so one that is dropped or crossed changes the hash.
TEST_F(CApi, DrivesAWorldToTheSameBitsAsCpp) {
  int batches = 0;
  const ThrongScheduler scheduler = threaded_scheduler(&batches);
  remake({sizeof(ThrongWorldDef), 600, 7, 5, 0.02F, 4, 3, 40, 90, 2, THRONG_ISA_SCALAR, &scheduler, nullptr});
  World twin = must(World::create({600, 5, 7, 0.02F, 4, {3, 40, 90}, {2}}));

  const ThrongSenseProfile profile{sizeof profile, 6, 5,    9,     11,   170,   3,    false, 12,
                                   0.5F,           2, 0.4F, 0.05F, 0.1F, 0.06F, 0.3F, 0.7F,  4};
  uint16_t senses = 0;
  ASSERT_DONE(throng_sense_profile_add(world, &profile, &senses, &error));
  const SenseProfileId twin_senses = must(twin.senses().add_profile(
      {6, 5, 9, 11, 170, 3, false, 12, 0.5F, 2, 0.4F, 0.05F, 0.1F, 0.06F, 0.3F, 0.7F, 4}));

  const ThrongBody body{sizeof body, 0.4F, 1.5F, 2, 5, 3, 0.2F, 1.25F, 3, 6, THRONG_MOVER_CROWD};
  const ThrongMoveOptions options{sizeof options, 0.8F, 0.6F, true};
  for (int index = 0; index < 600; ++index) {
    const auto [row, column] = std::div(index, 25);
    const auto x = static_cast<float>(column), z = static_cast<float>(row);
    const auto faction = static_cast<uint8_t>(index % 3);
    const ThrongAgentDef def{sizeof def, {x, 1, z}, {1, 0, 0}, faction, 0, senses, 0, &body};
    ThrongAgent agent{};
    ASSERT_DONE(throng_agent_add(world, &def, &agent, &error));
    ASSERT_DONE(throng_agent_move_to(world, agent, {z, 1, x}, &options, &error));
    const AgentId other = must(twin.add_agent(
        {{x, 1, z}, {1, 0, 0}, {0.4F, 1.5F, 2, 5, 3, 0.2F, 1.25F, 3, 6}, faction, twin_senses}));
    ASSERT_OK(twin.move_to(other, {z, 1, x}, {0.8F, 0.6F, true}));
  }
  const ThrongStimulusDef flare{sizeof flare, throng_name("flare"), {3, 1}, {5, 1, 6}, 8, 9, 2, true, false,
                                true};
  ASSERT_DONE(throng_stimulus_emit(world, &flare, nullptr, &error));
  ASSERT_OK(twin.senses().emit({"flare", {3, 1}, 2, {5, 1, 6}, true, false, 8, 9, true}));

  run(10);
  for (int step = 0; step < 10; ++step) ASSERT_OK(twin.step(1.0F / 30));
  EXPECT_EQ(throng_world_state_hash(world), twin.state_hash());
  EXPECT_EQ(throng_world_time(world), twin.time());
  EXPECT_GT(batches, 0);

  uint32_t agents = 0;
  float milliseconds = -1;
  EXPECT_DONE(throng_world_counter(world, "agents", &agents, &error));
  EXPECT_EQ(agents, twin.stats()[Counter::agents]);
  EXPECT_DONE(throng_world_milliseconds(world, "avoid", &milliseconds, &error));
  EXPECT_GE(milliseconds, 0);
  EXPECT_TRUE(refused(throng_world_counter(world, "agent", &agents, &error), THRONG_INVALID_ARGUMENT,
                      "no counter \"agent\""));
}

TEST_F(CApi, BulkReadsFillFieldsOfTheHostsStructs) {
  const std::array agents{add_agent({0, 1, 0}), add_agent({10, 2, 0}), add_agent({20, 3, 0})};
  ASSERT_DONE(throng_agent_remove(world, agents[1], &error));
  ASSERT_DONE(throng_agent_steer(world, agents[2], {0.6F, 0, -0.8F}, &error));
  run(3);

  struct Row {
    ThrongAgent agent;
    ThrongVec3 position, velocity, wanted, facing;
    float radius, height;
    uint8_t faction = 9, status, route = 9, mine = 42;
  };
  std::array<Row, 3> rows{};
  ASSERT_EQ(throng_world_slot_count(world), rows.size());
  Row& top = rows[0];
  ThrongColumn column = THRONG_COLUMN_AGENT;
  for (void* field :
       std::initializer_list<void*>{&top.agent, &top.position, &top.velocity, &top.wanted, &top.facing,
                                    &top.radius, &top.height, &top.faction, &top.status, &top.route}) {
    ASSERT_DONE(throng_world_read(world, column++, 0, 3, field, sizeof(Row), &error));
  }
  const ThrongAgentState state = state_of(agents[2]);
  const auto parts = [](ThrongVec3 v) { return std::array{v.x, v.y, v.z}; };
  EXPECT_EQ(rows[1].agent.generation, 0U);
  EXPECT_EQ(rows[2].agent.index, 2U);
  EXPECT_EQ(parts(rows[2].position), parts(state.position));
  EXPECT_EQ(parts(rows[2].velocity), parts(state.velocity));
  EXPECT_EQ(parts(rows[2].wanted), parts(state.wanted_velocity));
  EXPECT_EQ(parts(rows[2].facing), parts(state.facing));
  EXPECT_EQ(std::pair(rows[2].radius, rows[2].height), std::pair(0.3F, 1.8F));
  EXPECT_EQ((std::array{rows[2].faction, rows[2].status, rows[2].route, rows[2].mine}),
            (std::array<uint8_t, 4>{0, THRONG_AGENT_STEERED, THRONG_ROUTE_NONE, 42}));

  std::array<ThrongAgentStatus, 2> packed{};
  const auto read = [&](ThrongColumn which, uint32_t first, size_t stride) {
    return throng_world_read(world, which, first, 2, packed.data(), stride, &error);
  };
  ASSERT_DONE(read(THRONG_COLUMN_STATUS, 1, 0));
  EXPECT_EQ(packed, (std::array<ThrongAgentStatus, 2>{THRONG_AGENT_ABSENT, THRONG_AGENT_STEERED}));
  EXPECT_TRUE(refused(read(THRONG_COLUMN_STATUS, 2, 0), THRONG_INVALID_ARGUMENT, "slot_count is 3"));
  EXPECT_TRUE(refused(read(THRONG_COLUMN_STATUS, UINT32_MAX, 0), THRONG_INVALID_ARGUMENT, "slot_count"));
  EXPECT_TRUE(refused(read(THRONG_COLUMN_POSITION, 0, 8), THRONG_INVALID_ARGUMENT, "take 12 bytes"));
  EXPECT_TRUE(refused(read(column, 0, 0), THRONG_INVALID_ARGUMENT, "column is 10"));
}

TEST_F(CApi, AgentsSenseThroughTheHostsRaysAndHearStimuli) {
  ThrongSenseProfile profile = defaults(throng_sense_profile_init);
  profile.hearing_range = 30;
  uint16_t senses = 0;
  ASSERT_DONE(throng_sense_profile_add(world, &profile, &senses, &error));
  const ThrongAgent guard = add_agent({});
  const ThrongAgent thief = add_agent({0, 0, 5});
  ASSERT_DONE(throng_agent_set_senses(world, guard, senses, &error));

  ThrongSightRay last{};
  const ThrongSightTest fog = [](void* user, const ThrongSightRay* rays, uint8_t* clear, size_t count) {
    std::fill_n(clear, count, 0);
    if (count > 0) *static_cast<ThrongSightRay*>(user) = rays[0];
  };
  ASSERT_DONE(throng_world_set_sight_test(world, fog, &last, &error));
  EXPECT_TRUE(run(20, THRONG_EVENT_NOTICED).empty());
  EXPECT_EQ(last.to.z, 5);
  EXPECT_EQ(last.target.index, thief.index);
  ASSERT_DONE(throng_world_set_sight_test(world, nullptr, nullptr, &error));
  EXPECT_EQ(run(20, THRONG_EVENT_NOTICED).size(), 1U);

  ThrongStimulusDef def = defaults(throng_stimulus_def_init);
  def.kind = throng_name("alarm");
  def.lifetime = 100;
  ThrongStimulus alarm{};
  ASSERT_DONE(throng_stimulus_emit(world, &def, &alarm, &error));
  ASSERT_DONE(throng_stimulus_move(world, alarm, {-9, 0, 0}, &error));
  run(20);
  std::array<ThrongKnownThing, 4> known{};
  EXPECT_EQ(throng_agent_knowledge(world, guard, known.data(), 1), 0U) << "it has no size";
  struct {
    uint32_t size;
    ThrongName kind;
  } older[2] = {{8}};
  EXPECT_EQ(throng_agent_knowledge(world, guard, reinterpret_cast<ThrongKnownThing*>(older), 2), 2U);
  EXPECT_EQ(older[1].kind, def.kind);
  known[0].size = sizeof known[0];
  EXPECT_EQ(throng_agent_knowledge(world, guard, known.data(), 1), 1U);
  EXPECT_EQ(known[1].kind, 0U);
  ASSERT_EQ(throng_agent_knowledge(world, guard, known.data(), known.size()), 2U);
  EXPECT_TRUE(known[0].seen && known[0].source.index == thief.index && known[0].confidence == 1);
  EXPECT_TRUE(known[1].heard && !known[1].seen && known[1].kind == def.kind && known[1].position.x == -9);
  EXPECT_DONE(throng_stimulus_remove(world, alarm, &error));
  EXPECT_EQ(throng_stimulus_remove(world, alarm, &error), THRONG_STALE_HANDLE);

  ThrongVec3 aim{};
  ASSERT_DONE(throng_agent_aim(world, guard, {0, 0, 5}, &aim, &error));
  EXPECT_NEAR(aim.z, 1, 1e-5);
}

TEST_F(CApi, BothKindsOfSnapshotReplayAlike) {
  const uint16_t wander = add_behavior("<Wander/>");
  for (const float x : {0.0F, 1.0F, 2.0F}) add_agent({x, 0, 0}, wander);
  run(10);
  std::vector<char> image(throng_world_rollback_size(world));
  EXPECT_EQ(throng_world_take_rollback(world, image.data(), 8, &error), THRONG_CAPACITY);
  ASSERT_DONE(throng_world_take_rollback(world, image.data(), image.size(), &error));
  ThrongBuffer* file = nullptr;
  ASSERT_DONE(throng_world_save(world, &file, &error));
  const auto hash_after_more = [&] {
    run(20);
    return throng_world_state_hash(world);
  };
  const uint64_t unbroken = hash_after_more();
  EXPECT_NE(hash_after_more(), unbroken);

  ASSERT_DONE(throng_world_restore_rollback(world, image.data(), image.size(), &error));
  EXPECT_EQ(hash_after_more(), unbroken);

  uint32_t changes = 99;
  const auto load = [&](size_t size) {
    return throng_world_load(world, throng_buffer_data(file), size, &changes, &error);
  };
  EXPECT_EQ(load(throng_buffer_size(file) - 1), THRONG_BAD_DATA);
  EXPECT_DONE(load(throng_buffer_size(file)));
  EXPECT_EQ(changes, 0U);
  EXPECT_EQ(hash_after_more(), unbroken);

  remake(defaults(throng_world_def_init));
  add_behavior("<Stop/>");
  EXPECT_DONE(load(throng_buffer_size(file)));
  EXPECT_EQ(changes, THRONG_BEHAVIOR_CHANGED);
  throng_buffer_destroy(file);
}

}  // namespace
}  // namespace throng::test
