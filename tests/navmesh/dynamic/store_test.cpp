// The same bits on any threads and instruction set, and after a save or a rollback.
#include <cstring>

#include "api/make_navmesh.hpp"
#include "base/arena.hpp"
#include "base/stream.hpp"
#include "tests/navmesh/fixtures.hpp"
#include "tests/support/malloc_counter.hpp"
#include "tests/support/schedulers.hpp"
#include "throng/file.hpp"

namespace throng::test {
namespace {

/// Small enough that orders wait, searches pause in slots and corridors are cut.
const NavigationDef kTight{
    .search_budget = 400, .quick_search_nodes = 150, .corridor_polygons = 30, .tiles_per_step = 1};
constexpr std::uint32_t kAgents = 600;

World busy_town(const WorldDef& def = {}, std::uint32_t agents = kAgents) {
  World world = world_on(town(), agents, kTight, def);
  EXPECT_OK(navigation(world)->add_link({.start = {32, 0, 46}, .end = {57, 0, 46}, .capacity = 2}));
  EXPECT_OK(navigation(world)->add_link({.start = {74, 0, 60}, .end = {74, 0, 85}, .two_way = false}));
  add_walker(world, {32, 0, 46}, {60, 0, 46});
  add_roamers(world, agents - 1);
  return world;
}

/// Steps with orders, obstacles and switches that depend only on the tick. Returns a hash of all it saw.
std::uint64_t play(World& world, int ticks) {
  static const std::vector<Vec3> points = random_points(town(), 512, 8);
  Navigation& ground = *navigation(world);
  std::uint64_t hash = 0;
  for (; ticks > 0; --ticks) {
    const auto tick = static_cast<std::uint32_t>(world.tick());
    const std::span<const AgentId> agents = world.columns().ids;
    const Vec3 point = points[tick % points.size()];
    EXPECT_OK(world.move_to(agents[1 + tick * 7 % (agents.size() - 1)], point));
    EXPECT_OK(world.move_to(agents[3], {4 + 0.1F * static_cast<float>(tick), 0, 4}));
    if (tick % 9 == 4) {
      EXPECT_OK(ground.add_obstacle({.position = point, .radius = 2}));
    }
    if (tick % 27 == 26) {
      EXPECT_OK(ground.remove_obstacle({0, tick / 27 + 1}));
    }
    if (tick % 31 == 30) {
      EXPECT_OK(ground.set_area_open(7, !ground.is_area_open(7)));
    }
    EXPECT_OK(world.step(kTick));
    for (const Event& event : world.events())
      hash = mix(hash + event.agent.index * 64 + static_cast<int>(event.kind));
  }
  return mix(hash + world.state_hash());
}

std::vector<std::byte> rollback_of(const World& world) {
  std::vector<std::byte> image(world.rollback_size());
  EXPECT_OK(world.take_rollback(image));
  return image;
}

World world_with_links(const NavMesh& mesh, const std::vector<MeshLink>& links) {
  Jobs jobs(nullptr);
  return world_on(make_navmesh({data_of(mesh).mesh, links}, jobs));
}

TEST(Store, AnyThreadsTaskOrderAndInstructionSetGiveOneHash) {
  const auto hash_with = [](const WorldDef& def) {
    World world = busy_town(def);
    return play(world, 100);
  };
  const std::uint64_t hash = hash_with({});
  ThreadScheduler two(2);
  ThreadScheduler seven(7);
  ShuffledScheduler shuffled(5);
  for (Scheduler* scheduler : std::initializer_list<Scheduler*>{&two, &seven, &shuffled}) {
    EXPECT_EQ(hash_with({.scheduler = scheduler}), hash);
  }
  for (const Isa isa : supported_isas()) EXPECT_EQ(hash_with({.isa = isa}), hash) << name_of(isa);
}

TEST(Store, SavesAndRollbacksGoOnBitForBit) {
  World world = busy_town();
  for (const int lead_in : {3, 11, 12, 13, 14, 15, 16}) {
    play(world, lead_in);
    ASSERT_GT(world.stats()[Counter::routes_pending], 0U);
    ASSERT_GT(std::ranges::count(world.columns().status, AgentStatus::crossing_link), 0);
    const std::vector<std::byte> file = must(world.save());
    const std::vector<std::byte> image = rollback_of(world);
    const std::uint64_t then = world.state_hash();
    const std::uint64_t later = play(world, 25);

    World loaded = world_on(town(), kAgents, kTight);
    EXPECT_FALSE(must(loaded.load(file)).level_changed);
    EXPECT_EQ(loaded.state_hash(), then);
    EXPECT_EQ(play(loaded, 25), later);

    World twin = world_on(town(), kAgents, kTight);
    for (World* each : {&twin, &loaded, &world}) {
      ASSERT_OK(each->restore_rollback(image));
      EXPECT_EQ(play(*each, 25), later);
    }
    ASSERT_OK(world.load(file));
  }
  EXPECT_TRUE(
      fails(world_on(plain(), kAgents, kTight).restore_rollback(rollback_of(world)), StatusCode::mismatch));
}

TEST(Store, OnAnotherLevelAgentsArePlacedAndRoutedAgain) {
  World before = world_on(two_doors());
  const AgentId agent = add_walker(before, {-11, 0, 0}, {8, 0, 0});
  ASSERT_OK(navigation(before)->add_obstacle({.position = {0, 0, 0}, .radius = 3}));
  run_for(before, 1);
  World unbounded = open_world();
  add_walker(unbounded, {-11, 0, 0}, {8, 0, 0});

  for (const World* source : {&before, &unbounded}) {
    World after = world_on(bake_slabs({{-6, -8, 10, 8, 0.5F}}));
    EXPECT_TRUE(must(after.load(must(source->save()))).level_changed);
    EXPECT_GT(position_of(after, agent).x, -6);
    EXPECT_EQ(navigation(after)->obstacle_count(), source == &before ? 1U : 0U);
    EXPECT_EQ(walk_out(after, agent, 30).metres > 14.5F, source == &before);
    EXPECT_EQ(status_of(after, agent), AgentStatus::arrived);
  }
}

TEST(Store, APatchedMeshBringsItsOwnLinksAndTheGameKeepsItsOwn) {
  const NavMesh islands = bake_slabs({{0, 0, 8, 8}, {20, 0, 28, 8}, {40, 0, 48, 8}, {60, 0, 68, 8}});
  constexpr Vec3 kHome{4, 0, 4}, kOld{24, 0, 4}, kNew{44, 0, 4}, kOwn{64, 0, 4};
  World before = world_with_links(islands, {{kHome, kOld}});
  const LinkId own = must(navigation(before)->add_link({kHome, kOwn}));
  World after = world_with_links(islands, {{kHome, kNew}, {kNew, kHome}});
  for (int loads = 0; loads < 2; ++loads) {
    EXPECT_EQ(must(after.load(must((loads == 0 ? before : after).save()))).level_changed, loads == 0);
    const NavQuery query = must(NavQuery::create(after));
    EXPECT_FALSE(must(query.reachable(kHome, kOld)));
    EXPECT_TRUE(must(query.reachable(kHome, kNew)) && must(query.reachable(kNew, kHome)));
    EXPECT_TRUE(must(query.reachable(kHome, kOwn)));
  }
  EXPECT_OK(navigation(after)->remove_link(own));

  World bare = world_on(islands, 64, {.max_links = 0});
  EXPECT_TRUE(fails(bare.load(must(before.save())), StatusCode::capacity, "max_links"));
  EXPECT_OK(bare.load(must(after.save())));
}

TEST(Store, AFileOfVersion1KeepsItsLinksObstaclesStimuliAndTiers) {
  const NavMesh corner = must(NavMesh::load(source_path("tests/samples/data/stored.navmesh").c_str()));
  World world = world_with_links(corner, {{{2, 0, 2}, {2, 0, 8}}});
  ASSERT_OK(world.senses().add_profile({.hearing_range = 30}));
  Navigation& ground = *navigation(world);
  const std::string path = source_path("tests/navmesh/dynamic/furnished-v1.save");
  EXPECT_FALSE(must(world.load(must(read_file(path.c_str())))).level_changed);
  EXPECT_FALSE(ground.is_area_open(7));
  EXPECT_EQ(ground.obstacle_count(), 1U);
  EXPECT_OK(ground.remove_link({0, 1}));
  EXPECT_OK(ground.remove_link({1, 1}));
  EXPECT_EQ(world.senses().stimulus_count(), 1U);
  const AgentId agent = world.columns().ids[0];
  KnownThing known[1];
  ASSERT_EQ(world.senses().knowledge(agent, known), 1U);
  EXPECT_EQ(known[0].kind, Name("siren"));
  EXPECT_EQ(must(world.agent(agent)).tier, 1U);
  walk_out(world, agent, 20);
  EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
}

TEST(Store, AnImageOfAnotherDefinitionIsRefused) {
  const std::vector<std::byte> image = rollback_of(must(World::create({.max_agents = 32})));
  EXPECT_OK(must(World::create({.max_agents = 32})).restore_rollback(image));
  for (const WorldDef& def : {WorldDef{.max_agents = 25},
                              {.max_agents = 32, .max_substep_seconds = 0.02F},
                              {.max_agents = 32, .max_substeps = 2}}) {
    EXPECT_TRUE(fails(must(World::create(def)).restore_rollback(image), StatusCode::mismatch));
  }
}

TEST(Store, TheEventsOfAnAbandonedStepAreGone) {
  World world = world_on(plain());
  const AgentId agent = add_walker(world, {4, 0, 4}, {5, 0, 4});
  const std::vector<std::byte> file = must(world.save()), image = rollback_of(world);
  World larger = world_on(plain(), 100);
  add_roamers(larger, 100);
  for (const bool loads : {false, true}) {
    walk_out(world, agent, 10);
    EXPECT_TRUE(fails(world.load(must(larger.save())), StatusCode::capacity));
    ASSERT_FALSE(world.events().empty());
    ASSERT_OK(loads ? world.load(file).status() : world.restore_rollback(image));
    EXPECT_TRUE(world.events().empty());
  }
}

TEST(Store, ASaveThatNeedsMoreRoomNamesTheSettingAndChangesNothing) {
  World source = busy_town({}, 20);
  play(source, 10);
  World world = world_on(town(), 20, {.max_obstacles = 0});
  const AgentId agent = add_walker(world, {4, 0, 4}, {32, 0, 32});
  const std::uint64_t hash = world.state_hash();
  EXPECT_TRUE(fails(world.load(must(source.save())), StatusCode::capacity, "max_obstacles"));
  EXPECT_EQ(world.state_hash(), hash);
  EXPECT_TRUE(must(must(NavQuery::create(world)).path({32, 0, 46}, {60, 0, 46})).links.empty());
  walk_out(world, agent, 60);
  EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
}

TEST(Store, ADamagedSaveIsRefusedOrRunsSafely) {
  World source = busy_town({}, 12);
  play(source, 6);
  const std::vector<std::byte> file = must(source.save());
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  const std::size_t first = text.find("NAVI");
  const std::size_t routes = text.find("NAVR");
  std::uint32_t routes_size = 0;
  std::memcpy(&routes_size, &file[routes + 4], sizeof routes_size);

  World world = world_on(town(), 12, kTight);
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    std::vector<std::byte> damaged = file;
    const std::size_t at = first + random.below(routes + 8 + routes_size - first);
    damaged[at] = static_cast<std::byte>(round % 2 == 0 ? random.bits() : random.below(5));
    const std::uint64_t checksum = hash_bytes(std::span(damaged).first(damaged.size() - 8));
    std::memcpy(&damaged[damaged.size() - 8], &checksum, sizeof checksum);
    if (world.load(damaged)) {
      run_for(world, 4 * kTick);
      for (const float x : world.columns().x) ASSERT_LE(std::abs(x), kMaxCoordinate);
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, 150);
  EXPECT_LT(refused, 1400);
}

TEST(Store, AFailedAllocationAtAnyPointGivesAStatus) {
  struct Rationed final : Allocator {
    void* allocate(std::size_t size, std::size_t alignment) override {
      return left-- > 0 ? default_allocator().allocate(size, alignment) : nullptr;
    }
    void deallocate(void* block, std::size_t size, std::size_t alignment) override {
      default_allocator().deallocate(block, size, alignment);
    }
    int left = 0;
  } allocator;
  for (int ration = 0;; ++ration) {
    allocator.left = ration;
    Result<World> world = create_world({.max_agents = 2, .allocator = &allocator}, {.meshes = {plain()}});
    if (!world) {
      ASSERT_TRUE(fails(world, StatusCode::out_of_memory));
      continue;
    }
    // The searches cannot grow with the carved mesh now. The agent walks on, and the tiles wait.
    for (const Vec3 at : random_points(plain(), 150))
      ASSERT_OK(navigation(*world)->add_obstacle({.position = at}));
    const std::uint32_t pending = navigation(*world)->pending_tiles();
    const AgentId agent = add_walker(*world, {1, 0, 1}, {59, 0, 59});
    for (int tick = 0; tick < 30; ++tick)
      ASSERT_TRUE(fails(world->step(kTick), StatusCode::out_of_memory, "tiles stay pending"));
    EXPECT_EQ(navigation(*world)->pending_tiles(), pending);
    EXPECT_GT(must(world->agent(agent)).position.x, 1.3F);
    allocator.left = 1000;
    rebuild_all_tiles(*world);
    walk_out(*world, agent, 100);
    EXPECT_EQ(status_of(*world, agent), AgentStatus::arrived);
    break;
  }
}

TEST(Store, StepsWithoutARebuildAllocateNothing) {
  if (!can_count_mallocs()) GTEST_SKIP();
  World world = busy_town();
  play(world, 20);
  rebuild_all_tiles(world);
  const std::vector<Vec3> goals = random_points(town(), 200);
  const std::uint64_t before = malloc_calls();
  bool all_ok = true;
  for (std::size_t tick = 0; tick < goals.size(); ++tick) {
    all_ok &= world.move_to(world.columns().ids[tick], goals[tick]).ok() && world.step(kTick).ok();
  }
  EXPECT_EQ(malloc_calls(), before);
  EXPECT_TRUE(all_ok);
}

}  // namespace
}  // namespace throng::test
