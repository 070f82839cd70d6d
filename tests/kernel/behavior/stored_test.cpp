// Bytecode files, save files and rollback images.
#include <cstring>

#include "base/random.hpp"
#include "base/stream.hpp"
#include "tests/kernel/behavior/trees.hpp"
#include "tests/support/schedulers.hpp"
#include "throng/file.hpp"

namespace throng::test {
namespace {

constexpr float kStep = 1.0F / 30;
constexpr std::uint32_t kAgents = 300;

Behavior soldier() {
  return must(
      load_behavior(source_path("tests/kernel/behavior/data/soldier.xml"), {}, {.stub_unknown = true}));
}
Behavior sleeper(int milliseconds = 400) {
  return must(compile_tree("<Sequence><EmitEvent event='yawn'/><Sleep msec='" + std::to_string(milliseconds) +
                           "'/></Sequence>"));
}

World world_with(const std::vector<Behavior>& behaviors, Isa isa = Isa::best,
                 Scheduler* scheduler = nullptr) {
  World world =
      must(World::create({.max_agents = kAgents, .events_per_agent = 8, .isa = isa, .scheduler = scheduler}));
  for (const Behavior& behavior : behaviors) must(world.minds().add(behavior));
  return world;
}

void populate(World& world, std::uint32_t count) {
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto behavior = static_cast<BehaviorId>(index % (world.minds().behavior_count() + 1));
    must(world.add_agent({.position = {float(index), 0, 0}, .behavior = behavior}));
  }
}

/// Plays the game: ends some host actions and posts events. Returns the events that it saw.
std::vector<Event> play_on(World& world, int ticks) {
  std::vector<Event> seen;
  for (int tick = 0; tick < ticks; ++tick) {
    EXPECT_OK(world.step(kStep));
    seen.insert(seen.end(), world.events().begin(), world.events().end());
    for (const Event& event : world.events()) {
      if (event.kind != EventKind::action_started || (event.agent.index + world.tick()) % 3 == 0) continue;
      static_cast<void>(world.minds().finish_action(event.agent, event.detail, world.tick() % 2 == 0));
    }
    for (const AgentId agent : world.columns().ids) {
      if (agent && (agent.index + world.tick()) % 17 == 0)
        static_cast<void>(world.minds().post(agent, "hit"));
    }
  }
  return seen;
}

/// Changes one byte and mends the checksum, so that the damage reaches the loader.
std::vector<std::byte> damaged(std::vector<std::byte> bytes, std::size_t place, Random& random) {
  bytes[place] =
      random.below(2) == 0 ? std::byte(random.below(40)) : bytes[place] ^ std::byte(1 << random.below(8));
  const std::uint64_t sum = hash_bytes(std::span(bytes).first(bytes.size() - 8));
  std::memcpy(&bytes[bytes.size() - 8], &sum, sizeof sum);
  return bytes;
}

TEST(Bytecode, Version1FilesStillOpenAndActLikeTheirSource) {
  const Behavior stored = must(load_behavior(source_path("tests/kernel/behavior/data/soldier-v1.bt")));
  EXPECT_EQ(stored.name(), "Soldier");
  EXPECT_EQ(stored.node(1).line, soldier().node(1).line);
  World old = world_with({stored});
  World fresh = world_with({soldier()});
  populate(old, 20);
  populate(fresh, 20);
  const std::vector<Event> events = play_on(old, 100);
  EXPECT_GT(events.size(), 200U);
  EXPECT_TRUE(events == play_on(fresh, 100));
}

/// Its script is: v := vector(3, 0, abs(-4)); v /= length(v); r := max(0, min(distance(v, v * 3), 9))
Behavior with_functions() {
  return must(load_behavior(source_path("tests/kernel/behavior/data/vectors-v2.bt")));
}

TEST(Bytecode, Version2FilesStillOpen) {
  World world = world_with({with_functions()});
  const AgentId agent = must(world.add_agent({.behavior = BehaviorId{1}}));
  play_on(world, 1);
  EXPECT_EQ(must(world.minds().get(agent, "v")), Value(Vec3{0.6F, 0, 0.8F}));
  EXPECT_FLOAT_EQ(must(world.minds().get(agent, "r")).as<float>(), 2);
}

void expect_damage_refused_or_harmless(const Behavior& whole) {
  const std::vector<std::byte> bytes = whole.to_bytes();
  EXPECT_EQ(must(Behavior::from_bytes(bytes)).to_bytes(), bytes);
  EXPECT_TRUE(fails(Behavior::from_bytes(std::span(bytes).first(bytes.size() - 1)), StatusCode::bad_data,
                    "checksum"));
  Random random(1);
  int refused = 0;
  int ran = 0;
  for (std::size_t round = 0; round < 2 * (bytes.size() - 8); ++round) {
    const Result<Behavior> behavior = Behavior::from_bytes(damaged(bytes, round / 2, random));
    refused += behavior.ok() ? 0 : 1;
    if (!behavior) continue;
    EXPECT_TRUE(round % 8 != 0 || !(disassemble(*behavior) + to_dot(*behavior)).empty());
    World world = must(World::create({.max_agents = 4}));
    if (!world.minds().add(*behavior)) continue;
    populate(world, 4);
    play_on(world, 20);
    ++ran;
  }
  EXPECT_GT(refused, 500);
  EXPECT_GT(ran, 500);
}

TEST(Bytecode, DamageIsRefusedOrHarmless) {
  expect_damage_refused_or_harmless(soldier());
  expect_damage_refused_or_harmless(with_functions());
}

TEST(Bytecode, OutlivesALeafThatGainsAndReordersPorts) {
  static constexpr PortDef kOld[] = {{"a", ValueType::integer},
                                     {"sum", ValueType::integer, nullptr, "", PortDirection::out}};
  static constexpr PortDef kNew[] = {kOld[1], {"b", ValueType::integer, "40"}, kOld[0]};
  static constexpr PortDef kStricter[] = {kOld[0], kOld[1], {"c", ValueType::integer}};
  const auto tick = [](LeafCall& call) {
    call.set(0, 0, call.get<std::int32_t>(1, 0) + call.get<std::int32_t>(2, 0));
  };
  NodeCatalog catalog;
  ASSERT_OK(catalog.add(LeafDef{.name = "Add", .ports = kOld}));
  const Behavior behavior = must(compile_tree(R"(<Add a="2" sum="{sum}"/>)", catalog));

  World world = world_with({});
  ASSERT_OK(world.minds().add_leaf({.name = "Add", .ports = kNew, .tick = tick}));
  const AgentId agent = must(world.add_agent({.behavior = must(world.minds().add(behavior))}));
  play_on(world, 1);
  EXPECT_EQ(must(world.minds().get(agent, "sum")), Value(42));

  World stricter = world_with({});
  ASSERT_OK(stricter.minds().add_leaf({.name = "Add", .ports = kStricter, .tick = tick}));
  EXPECT_TRUE(fails(stricter.minds().add(behavior), StatusCode::mismatch, "needs port \"c\""));
}

TEST(Snapshots, GoOnBitForBitOnAnyThreadsAndInstructionSet) {
  World world = world_with({soldier(), sleeper()});
  populate(world, kAgents);
  play_on(world, 25);
  ASSERT_OK(world.remove_agent(world.columns().ids[4]));
  const std::vector<std::byte> file = must(world.save());
  std::vector<std::byte> image(world.rollback_size());
  ASSERT_OK(world.take_rollback(image));
  const std::vector<Event> events = play_on(world, 40);

  ShuffledScheduler scheduler(3);
  for (const Isa isa : supported_isas()) {
    World other = world_with({soldier(), sleeper()}, isa, &scheduler);
    populate(other, 100);
    play_on(other, 7);
    EXPECT_FALSE(must(other.load(file)).behavior_changed);
    EXPECT_TRUE(play_on(other, 40) == events);
    EXPECT_EQ(other.state_hash(), world.state_hash());
    ASSERT_OK(other.restore_rollback(image));
    EXPECT_TRUE(play_on(other, 40) == events);
    EXPECT_EQ(other.state_hash(), world.state_hash());
  }
  EXPECT_TRUE(fails(world_with({soldier(), sleeper(500)}).restore_rollback(image), StatusCode::mismatch));
}

TEST(Snapshots, OnlyChangedBehaviorsStartAgain) {
  World world = world_with({soldier(), sleeper()});
  populate(world, 3);
  play_on(world, 5);
  const AgentId fighter = world.columns().ids[1];
  const std::vector<std::byte> file = must(world.save());

  World reordered = world_with({sleeper(), soldier()});
  EXPECT_FALSE(must(reordered.load(file)).behavior_changed);
  EXPECT_EQ(reordered.minds().behavior_of(fighter), BehaviorId(2));

  World patched = world_with({soldier(), sleeper(500)});
  EXPECT_TRUE(must(patched.load(file)).behavior_changed);
  EXPECT_EQ(patched.minds().state(fighter), world.minds().state(fighter));
  EXPECT_EQ(must(patched.minds().get(fighter, "health")), must(world.minds().get(fighter, "health")));
  play_on(patched, 1);
  EXPECT_TRUE(events_of(patched).ends_with("emitted yawn"));

  World bare = world_with({});
  EXPECT_TRUE(must(bare.load(file)).behavior_changed);
  EXPECT_EQ(bare.minds().behavior_of(fighter), BehaviorId::none);
}

TEST(Snapshots, DamagedMindsAreRefusedOrHarmless) {
  World world = world_with({soldier()});
  populate(world, 4);
  play_on(world, 16);
  const std::vector<std::byte> file = must(world.save());
  const std::size_t first =
      std::string_view(reinterpret_cast<const char*>(file.data()), file.size()).rfind("BLKB");
  Random random(2);
  int refused = 0;
  for (std::size_t round = 0; round < 4 * (file.size() - 8 - first); ++round) {
    const std::uint64_t before = world.state_hash();
    if (world.load(damaged(file, first + round / 4, random))) {
      play_on(world, 6);
    } else {
      ++refused;
      ASSERT_EQ(world.state_hash(), before);
    }
  }
  EXPECT_GT(refused, 50);
}

/// Far larger than the trees for which every agent has room. It emits an event at each of its timers.
Behavior boss(int timers) {
  std::string body;
  for (int timer = 0; timer < timers; ++timer)
    body += "<Cooldown msec='900'><Sleep msec='50'/></Cooldown><EmitEvent event='tick' value='" +
            std::to_string(timer) + "'/>";
  return must(compile_tree("<Sequence>" + body + "</Sequence>"));
}

TEST(LargeTrees, CostMemoryOnlyWhereTheyAreUsed) {
  const auto bytes = [](int timers) {
    World world = must(World::create({.max_agents = 10000}));
    const BehaviorId small = must(world.minds().add(boss(2))), large = must(world.minds().add(boss(timers)));
    for (int index = 0; index < 10000; ++index)
      must(world.add_agent(
          {.position = {float(index % 100), 0, float(index) / 100}, .behavior = index == 1 ? large : small}));
    EXPECT_OK(world.step(kStep));
    return static_cast<double>(world.stats().bytes);
  };
  EXPECT_LT(bytes(500) / bytes(3), 1.1);
}

TEST(LargeTrees, KeepTheirPlaceThroughGrowthRollbacksAndLoads) {
  const std::vector<Behavior> behaviors = {sleeper(), boss(20), boss(60)};
  World world = world_with(behaviors), alone = world_with(behaviors);
  const AgentId first = must(world.add_agent({.behavior = BehaviorId{2}}));
  must(alone.add_agent({.behavior = BehaviorId{2}}));
  const auto ticks_of_first = [&](World& some, int steps) {
    std::vector<float> values;
    for (const Event& event : play_on(some, steps)) {
      if (event.agent == first) values.push_back(event.value);
    }
    return values;
  };
  EXPECT_EQ(ticks_of_first(world, 9), ticks_of_first(alone, 9));
  std::vector<std::byte> early(world.rollback_size());
  ASSERT_OK(world.take_rollback(early));
  const std::uint64_t early_hash = world.state_hash();
  populate(world, 200);  // The first group's page grows.
  EXPECT_EQ(ticks_of_first(world, 9), ticks_of_first(alone, 9));

  std::vector<std::byte> image(world.rollback_size());
  ASSERT_OK(world.take_rollback(image));
  const std::vector<std::byte> save = must(world.save());
  play_on(world, 20);
  World restored = world_with(behaviors), loaded = world_with(behaviors);
  ASSERT_OK(restored.restore_rollback(image));
  ASSERT_OK(loaded.load(save));
  for (World* other : {&restored, &loaded}) {
    play_on(*other, 20);
    EXPECT_EQ(other->state_hash(), world.state_hash());
  }

  ASSERT_OK(world.restore_rollback(early));
  EXPECT_EQ(world.state_hash(), early_hash);
  populate(world, 200);
  play_on(world, 9);
  play_on(world, 20);
  EXPECT_EQ(world.state_hash(), loaded.state_hash());
  ASSERT_OK(world.minds().replace(BehaviorId{1}, boss(90)));
  EXPECT_FALSE(play_on(world, 5).empty());
}

}  // namespace
}  // namespace throng::test
