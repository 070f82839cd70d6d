// Handles, bad input, events, memory and determinism.
#include <algorithm>
#include <limits>
#include <thread>

#include "core/core.hpp"
#include "tests/support/malloc_counter.hpp"
#include "tests/support/schedulers.hpp"
#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

TEST(World, AStaleHandleIsRefusedByEveryCallEvenAfterItsSlotIsReused) {
  World world = open_world();
  const AgentId old = add_walker(world, {}, {5, 0, 0});
  run_for(world, 1);
  ASSERT_OK(world.remove_agent(old));
  const AgentId heir = must(world.add_agent({}));
  ASSERT_EQ(heir.index, old.index);
  EXPECT_EQ(status_of(world, heir), AgentStatus::idle);
  EXPECT_EQ(must(world.agent(heir)).velocity, Vec3{});

  const std::uint64_t before = world.state_hash();
  for (const AgentId bad : {old, AgentId{}, AgentId{999999, 1}}) {
    EXPECT_FALSE(world.contains(bad));
    for (const Status& status :
         {world.remove_agent(bad), world.set_body(bad, {}), world.set_faction(bad, 1), world.move_to(bad, {}),
          world.steer(bad, {}), world.stop(bad), world.face(bad, {}), world.teleport(bad, {}),
          world.write_position(bad, {}), Status(world.agent(bad).status())}) {
      EXPECT_TRUE(fails(status, StatusCode::stale_handle, "handle"));
    }
  }
  EXPECT_EQ(world.state_hash(), before);
}

TEST(World, BadValuesAreNamedAndChangeNothing) {
  World world = open_world(2);
  const AgentId agent = add_walker(world, {}, {5, 0, 0});
  const std::uint64_t before = world.state_hash();
  const auto refused = [](const auto& outcome, const char* words) {
    return fails(outcome, StatusCode::invalid_argument, words);
  };
  for (const Vec3 bad : {Vec3{kNaN, 0, 0}, Vec3{0, kInfinity, 0}, Vec3{0, 0, 100000}}) {
    EXPECT_TRUE(refused(world.add_agent({.position = bad}), "position"));
    EXPECT_TRUE(refused(world.add_agent({.facing = bad}), "facing"));
    EXPECT_TRUE(refused(world.move_to(agent, bad), "goal"));
    EXPECT_TRUE(refused(world.steer(agent, bad), "velocity"));
    EXPECT_TRUE(refused(world.face(agent, bad), "direction"));
    EXPECT_TRUE(refused(world.teleport(agent, bad), "position"));
    EXPECT_TRUE(refused(world.write_position(agent, bad), "position"));
  }
  for (const float bad : {kNaN, -1.0F, kInfinity}) {
    EXPECT_TRUE(refused(world.add_agent({.body = {.radius = bad}}), "radius"));
    EXPECT_TRUE(refused(world.set_body(agent, {.speed = bad}), "speed"));
    EXPECT_TRUE(refused(world.move_to(agent, {}, {.speed_share = bad}), "speed_share"));
    EXPECT_TRUE(refused(world.step(bad), "dt"));
  }
  EXPECT_TRUE(refused(world.set_faction(agent, 32), "faction"));
  EXPECT_EQ(world.state_hash(), before);

  ASSERT_OK(world.add_agent({}));
  EXPECT_TRUE(fails(world.add_agent({}), StatusCode::capacity, "max_agents"));
  EXPECT_TRUE(refused(World::create({.max_agents = kMaxAgents + 1}), "max_agents"));
  EXPECT_TRUE(fails(World::create({.isa = is_supported(Isa::neon) ? Isa::avx2 : Isa::neon}),
                    StatusCode::unsupported));
}

TEST(World, ColumnsFollowAddsAndRemoves) {
  World world = open_world(600);
  Random random(3);
  std::vector<AgentId> alive;
  for (int round = 0; round < 3000; ++round) {
    if (alive.size() < 600 && (alive.empty() || random.below(5) < 3)) {
      const auto faction = static_cast<std::uint8_t>(round % 32);
      alive.push_back(must(world.add_agent(
          {.position = {random.uniform(0, 50), 0, random.uniform(0, 50)}, .faction = faction})));
      EXPECT_EQ(world.columns().faction[alive.back().index], faction);
    } else {
      std::swap(alive[random.below(static_cast<std::uint32_t>(alive.size()))], alive.back());
      ASSERT_OK(world.remove_agent(alive.back()));
      alive.pop_back();
    }
    if (round % 50 == 0) run_for(world, kTick);
  }
  const AgentColumns columns = world.columns();
  EXPECT_EQ(world.agent_count(), alive.size());
  EXPECT_EQ(columns.ids.size() - std::ranges::count(columns.status, AgentStatus::absent), alive.size());
  for (const AgentId agent : alive) {
    EXPECT_EQ(columns.ids[agent.index], agent);
    EXPECT_EQ(columns.x[agent.index], position_of(world, agent).x);
  }
  for (const AgentId agent : alive) ASSERT_OK(world.remove_agent(agent));
  EXPECT_TRUE(run_for(world, 1).empty());
}

TEST(World, EventsComeInOrderOfAgentAndLastOneStep) {
  ShuffledScheduler scheduler(4);
  World world = must(World::create({.max_agents = 700, .scheduler = &scheduler}));
  for (int index = 0; index < 700; ++index) {
    const Vec3 place = {static_cast<float>(index) * 5, 0, 0};
    add_walker(world, place, place);
  }
  ASSERT_OK(world.step(kTick));
  ASSERT_EQ(world.events().size(), 700U);
  for (std::uint32_t index = 0; index < 700; ++index) EXPECT_EQ(world.events()[index].agent.index, index);
  ASSERT_OK(world.step(kTick));
  EXPECT_TRUE(world.events().empty());
}

TEST(World, AnEventThatTheGameMustAnswerTakesThePlaceOfOneThatItNeedNot) {
  World world = must(World::create({.max_agents = 32, .events_per_agent = 1}));
  const AgentId agent = must(world.add_agent({}));
  std::uint32_t number = 0;
  const auto push = [&](EventKind kind, int count) {
    while (count-- > 0)
      WorldAccess::core(world).events.push({.kind = kind, .agent = agent, .detail = number++});
  };
  push(EventKind::emitted, 30);
  push(EventKind::link_entered, 1);
  push(EventKind::noticed, 2);
  push(EventKind::action_started, 2);
  ASSERT_OK(world.step(kTick));
  std::vector<std::uint32_t> last;
  for (const Event& event : world.events().subspan(28)) last.push_back(event.detail);
  EXPECT_EQ(last, (std::vector<std::uint32_t>{28, 30, 33, 34}));
  EXPECT_EQ(world.stats()[Counter::events_dropped], 3U);

  push(EventKind::action_halted, 33);
  ASSERT_OK(world.step(kTick));
  EXPECT_EQ(world.events().back().detail, number - 2);
}

TEST(World, ASchedulerCanBeSwappedBetweenSteps) {
  ShuffledScheduler three(3), hundred(100);
  World world = must(World::create({.max_agents = 1100, .scheduler = &three}));
  World reference = open_world(1100);
  for (World* each : {&world, &reference}) add_mixed_crowd(*each, 1100, 1);
  for (Scheduler* scheduler : std::initializer_list<Scheduler*>{&hundred, nullptr, &three}) {
    world.set_scheduler(scheduler);
    EXPECT_EQ(WorldAccess::core(world).jobs.workers(), scheduler != nullptr ? 3U : 1U);
    EXPECT_EQ(run_for(world, 0.3F), run_for(reference, 0.3F));
  }
  EXPECT_EQ(world.state_hash(), reference.state_hash());
}

std::uint64_t hash_of_run(Isa isa, Scheduler* scheduler, std::uint64_t seed = 1) {
  World world = must(World::create({.max_agents = 4200, .isa = isa, .scheduler = scheduler}));
  add_mixed_crowd(world, 4200, seed);
  std::uint64_t hash = 0;
  for (const bool has_gaps : {false, true}) {
    // Gaps of one, two and three groups, where sets of lanes of different widths part ways.
    for (std::uint32_t slot = 0; has_gaps && slot < 4200; ++slot) {
      if (slot % 208 < 8 * (slot / 208 % 4)) {
        EXPECT_OK(world.remove_agent(world.columns().ids[slot]));
      }
    }
    for (const Event& event : run_for(world, 0.8F)) hash = mix(hash + event.agent.index) + event.detail;
  }
  return hash ^ world.state_hash();
}

TEST(World, GivesTheSameBitsOnEveryInstructionSetAndScheduler) {
  const std::uint64_t expected = hash_of_run(Isa::scalar, nullptr);
  for (const Isa isa : supported_isas()) EXPECT_EQ(hash_of_run(isa, nullptr), expected) << name_of(isa);
  ThreadScheduler two(2);
  ShuffledScheduler seven(7);
  EXPECT_EQ(hash_of_run(Isa::best, &two), expected);
  EXPECT_EQ(hash_of_run(Isa::best, &seven), expected);
  EXPECT_NE(hash_of_run(Isa::best, nullptr, 2), expected);
}

// So many are written past the cache on their way into cell order.
TEST(World, SeventyThousandWalkAsOneAloneDoes) {
  const auto start_of = [](std::uint32_t index) {
    const std::uint32_t place = index * 7919 % 70000, row = place / 280;
    return Vec3{4.0F * (place % 280), 0, 4.0F * row};
  };
  World alone = open_world();
  ASSERT_OK(alone.steer(must(alone.add_agent({})), {1, 0, 0.5F}));
  run_for(alone, 2 * kTick);
  ThreadScheduler scheduler(2);
  for (const Isa isa : supported_isas()) {
    World world = must(World::create({.max_agents = 70000, .isa = isa, .scheduler = &scheduler}));
    for (std::uint32_t index = 0; index < 70000; ++index) {
      const float sign = index % 2 == 0 ? 1 : -1;
      ASSERT_OK(world.steer(must(world.add_agent({.position = start_of(index)})), {sign, 0, 0.5F}));
    }
    run_for(world, 2 * kTick);
    for (std::uint32_t index = 0; index < 70000; ++index) {
      ASSERT_EQ(world.columns().velocity_x[index], alone.columns().velocity_x[0] * (index % 2 == 0 ? 1 : -1));
    }
  }
}

TEST(World, TwoStepAtOnceOnDifferentThreads) {
  std::uint64_t hashes[2] = {};
  std::thread other([&] { hashes[1] = hash_of_run(Isa::best, nullptr, 2); });
  hashes[0] = hash_of_run(Isa::best, nullptr, 1);
  other.join();
  EXPECT_EQ(hashes[0], hash_of_run(Isa::best, nullptr, 1));
  EXPECT_EQ(hashes[1], hash_of_run(Isa::best, nullptr, 2));
}

TEST(World, AStepNeverCallsMalloc) {
  if (!can_count_mallocs()) GTEST_SKIP() << "malloc cannot be replaced in this build";
  const std::uint64_t at_start = malloc_calls();
  SerialScheduler scheduler;
  World world = must(World::create({.max_agents = 1000, .scheduler = &scheduler}));
  add_mixed_crowd(world, 1000, 1);
  const std::uint64_t before = malloc_calls();
  ASSERT_GT(before, at_start);
  bool stepped = true;
  for (int tick = 0; tick < 200; ++tick) stepped = stepped && world.step(kTick).ok();
  EXPECT_EQ(malloc_calls(), before);
  EXPECT_TRUE(stepped);
}

}  // namespace
}  // namespace throng::test
