// Random calls and failed allocations. THRONG_SOAK_SEEDS=N soaks for longer.
#include <cstdlib>
#include <functional>
#include <optional>

#include "agents/mesh_navigator.hpp"
#include "tests/hard_use/depot.hpp"
#include "tests/hard_use/random_calls.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

/// Counts what is outstanding, and refuses one chosen call.
class FailingAllocator final : public Allocator {
 public:
  ~FailingAllocator() { EXPECT_EQ(bytes_, 0) << "leaked"; }

  void* allocate(std::size_t size, std::size_t alignment) override {
    if (calls_to_go_-- == 0) return nullptr;
    bytes_ += size;
    return ::operator new (size, std::align_val_t{alignment});
  }
  void deallocate(void* block, std::size_t size, std::size_t alignment) override {
    bytes_ -= size;
    ::operator delete (block, std::align_val_t{alignment});
  }

  void fail_after(int calls) { calls_to_go_ = calls; }
  /// Returns whether the chosen call came.
  bool stop_failing() { return std::exchange(calls_to_go_, -1) < 0; }

 private:
  std::int64_t calls_to_go_ = -1;
  std::size_t bytes_ = 0;
};

void check_agents(const World& world, const RandomCalls& calls) {
  ASSERT_EQ(first_fault(world), "");
  ASSERT_EQ(world.agent_count(), calls.agents().size());
  for (const AgentId id : calls.agents()) ASSERT_TRUE(world.contains(id));
  for (const AgentId id : calls.removed_agents()) ASSERT_FALSE(world.contains(id));
}

/// Each is on its own mesh as it is carved now, and so clear of every obstacle once no tile is pending.
void check_on_ground(const World& world, const RandomCalls& calls) {
  const DynamicNavMesh& navmesh = static_cast<const MeshNavigator*>(navigation(world))->navmesh;
  for (const AgentId id : calls.agents()) {
    const AgentState state = must(world.agent(id));
    if (state.body.mover == Mover::host || navigation(world)->crossing(id)) continue;
    const Vec3 at = state.position;
    if (static_cast<const MeshNavigator*>(navigation(world))->routes[id.index].poly == kNoPoly) {
      // Dormant, or trapped where it woke.
      const NavGraph& graph = navmesh.graph(navmesh.mesh_for(state.body.radius));
      ASSERT_EQ(state.status == AgentStatus::dormant, is_unloaded(graph.mesh(), flat(at))) << id.index;
      continue;
    }
    ASSERT_TRUE(
        nearest_location(navmesh.graph(navmesh.mesh_for(state.body.radius)), at, {0.01F, 0.3F}).found())
        << "agent " << id.index << ", " << name_of(state.status) << ", at " << at.x << " " << at.y << " "
        << at.z;
  }
}

/// Makes a run of calls, and returns a hash of their statuses, the events and the last state.
std::uint64_t play(World& world, RandomCalls& calls) {
  std::uint64_t story = 0;
  for (int count = 0; count < 150; ++count) {
    const std::optional<std::uint64_t> before =
        count % 16 == 0 ? std::optional(world.state_hash()) : std::nullopt;
    const std::uint64_t tick = world.tick();
    const Status status = calls.call(world);
    if (before && !status) {
      EXPECT_EQ(world.state_hash(), *before) << "a refused call changed the world: " << status.message();
    }
    story = mix(story + static_cast<std::uint64_t>(status.code()));
    if (world.tick() == tick) continue;
    EXPECT_EQ(first_fault(world), "");
    check_on_ground(world, calls);
    for (const Event& event : world.events())
      story = mix(story + event.agent.index * std::uint64_t{256} + static_cast<std::uint64_t>(event.kind));
  }
  return mix(story + world.state_hash());
}

/// Each round is played three times: as it comes, after a rollback, and from a save file in a new world
/// with threads and without SIMD.
void soak(std::uint64_t seed) {
  FailingAllocator memory;
  ThreadScheduler threads(3);
  const std::uint32_t agents = seed % 4 == 1 ? 300 : 30;  // A task takes 256.
  WorldDef def{.max_agents = agents + 12, .seed = seed, .allocator = &memory};
  World world = depot_world(def);
  fill_depot(world, agents);
  def.scheduler = &threads;
  def.isa = Isa::scalar;
  RandomCalls calls(seed, world);
  Random random(~seed);
  for (int round = 0; round < 6 && !::testing::Test::HasFailure(); ++round) {
    SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
    const auto replaced = static_cast<BehaviorId>(1 + random.below(kDepotTrees));
    ASSERT_OK(world.minds().replace(replaced, depot_trees()[random.below(kDepotTrees)]));

    const std::uint64_t start = world.state_hash();
    const std::vector<std::byte> file = must(world.save());
    std::vector<std::byte> image(world.rollback_size());
    ASSERT_OK(world.take_rollback(image));
    RandomCalls calls_after_rollback = calls, calls_after_load = calls;
    const std::uint64_t story = play(world, calls);
    check_agents(world, calls);
    check_on_ground(world, calls);

    ASSERT_OK(world.restore_rollback(image));
    ASSERT_EQ(world.state_hash(), start);
    ASSERT_EQ(play(world, calls_after_rollback), story);

    World loaded = depot_world(def);
    for (std::uint16_t id = 1; id <= kDepotTrees; ++id)
      ASSERT_OK(loaded.minds().replace(BehaviorId{id}, *world.minds().behavior(BehaviorId{id})));
    ASSERT_OK(add_missing_chunks(loaded, file));
    ASSERT_OK(loaded.load(file));
    ASSERT_EQ(loaded.state_hash(), start);
    ASSERT_EQ(play(loaded, calls_after_load), story);
  }
}

TEST(Soak, RandomCallsKeepTheInvariantsAndReplayAfterRollbackAndLoad) {
  const char* wanted = std::getenv("THRONG_SOAK_SEEDS");
  const int seeds = wanted != nullptr ? std::atoi(wanted) : 4;
  ASSERT_GT(seeds, 0);
  for (int seed = 0; seed < seeds && !HasFailure(); ++seed) soak(seed);
}

TEST(Soak, ComingOffALinkDoesNotRepeatAnOldStride) {
  World world = depot_world({.max_agents = 1});
  const LinkDef link{.start = {22, 0, 4}, .end = {28, 0, 4}};
  ASSERT_OK(navigation(world)->add_link(link));
  const AgentId agent = must(world.add_agent({.position = {19, 0, 4}}));
  ASSERT_OK(world.move_to(agent, {30, 0, 6}));
  while (world.events().empty() || world.events()[0].kind != EventKind::link_exited) {
    ASSERT_OK(world.step(0.05F));
    ASSERT_LT(world.time(), 20);
  }
  EXPECT_FLOAT_EQ(must(world.agent(agent)).position.x, link.end.x);
}

constexpr std::uint32_t kFewAgents = 12;

std::uint64_t hash_after_steps(World& world) {
  for (int step = 0; step < 5; ++step) EXPECT_OK(world.step(0.05F));
  EXPECT_EQ(first_fault(world), "");
  return world.state_hash();
}

TEST(FailedAllocation, InCreationGivesAStatusAndLeaksNothing) {
  ShuffledScheduler workers(2);
  for (const bool on_mesh : {false, true}) {
    for (int call = 0;; ++call) {
      FailingAllocator memory;
      memory.fail_after(call);
      const WorldDef def{.max_agents = kFewAgents, .scheduler = &workers, .allocator = &memory};
      const Result<World> world = on_mesh ? create_world(def, depot_navigation()) : World::create(def);
      if (!memory.stop_failing()) {
        EXPECT_OK(world);
        EXPECT_GT(call, 20);
        break;
      }
      ASSERT_TRUE(fails(world, StatusCode::out_of_memory)) << call;
    }
  }
}

class ClearSight final : public SightTester {
  void test(std::span<const SightRay> /*rays*/, std::span<std::uint8_t> clear) override {
    std::fill(clear.begin(), clear.end(), 1);
  }
};

/// Every call but the step that can take memory from a world's allocator, in an order that works.
std::vector<std::function<Status(World&)>> allocating_calls() {
  World source = depot_world({.max_agents = kFewAgents});
  fill_depot(source, kFewAgents);
  hash_after_steps(source);
  static ClearSight sight;
  static constexpr Vec3 kRoute[] = {{1, 0, 1}, {5, 0, 5}};
  return {
      [](World& world) { return world.senses().add_profile({}).status(); },
      [](World& world) { return world.senses().add_profile({.hearing_range = 9}).status(); },
      [](World& world) { return world.minds().declare("gold", ValueType::integer); },
      [](World& world) { return world.minds().set_points(Name("route"), kRoute); },
      [](World& world) { return world.minds().add(depot_trees()[0]).status(); },
      [](World& world) { return world.minds().set_coverage(true); },
      [](World& world) { return world.minds().add(depot_trees()[1]).status(); },
      [](World& world) { return world.minds().add(depot_trees()[1]).status(); },
      [](World& world) { return navigation(world)->add_filter({}).status(); },
      [file = must(source.save())](World& world) { return world.load(file).status(); },
      [](World& world) { return world.minds().set_traced(world.columns().ids[0]); },
      [](World& world) { return world.minds().replace(BehaviorId{3}, depot_trees()[2]); },
      [](World& world) { return world.senses().set_sight_tester(&sight); },
      [](World& world) {
        return navigation(world)->add_obstacle({.position = {5, 0, 12}}).status();
      },
      [](World& world) {
        return navigation(world)->add_link({{1, 0, 1}, {20, 0, 1}}).status();
      },
      [](World& world) {
        return navigation(world)->remove_tiles({{1, 0, 1}, {2, 0, 2}});
      },
      [](World& world) { return navigation(world)->add_chunk(depot_chunks()[4]); },
  };
}

TEST(FailedAllocation, InAnyLaterCallChangesNothingAndTheCallCanBeMadeAgain) {
  const auto calls = allocating_calls();
  std::optional<std::uint64_t> undisturbed;
  int reported = 0;
  // The first pass refuses nothing.
  for (int refused = -1;; ++refused) {
    SCOPED_TRACE("allocation " + std::to_string(refused));
    FailingAllocator memory;
    World world = must(create_world({.max_agents = kFewAgents, .allocator = &memory}, depot_navigation()));
    memory.fail_after(refused);
    int failures = 0;
    for (std::size_t index = 0; index < calls.size(); ++index) {
      const std::uint64_t before = world.state_hash();
      const Status status = calls[index](world);
      if (status) continue;
      ++failures;
      ASSERT_TRUE(fails(status, StatusCode::out_of_memory)) << "call " << index;
      ASSERT_EQ(world.state_hash(), before) << "call " << index;
      ASSERT_OK(calls[index](world)) << "call " << index;
    }
    const bool was_refused = memory.stop_failing() && refused >= 0;
    ASSERT_EQ(failures, was_refused ? 1 : 0);
    reported += failures;
    const std::uint64_t hash = hash_after_steps(world);
    ASSERT_EQ(hash, undisturbed.value_or(hash));
    undisturbed = hash;
    if (refused >= 0 && !was_refused) {
      EXPECT_GT(reported, 20);
      break;
    }
  }
}

#ifndef NDEBUG
TEST(AssertDeathTest, ABrokenPreconditionStopsADebugBuild) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  PolyId room[2] = {};
  PolyList chain(room);
  chain.step_to(7);
  EXPECT_DEATH(static_cast<void>(chain[1]), "index < size_");
}
#endif

}  // namespace
}  // namespace throng::test
