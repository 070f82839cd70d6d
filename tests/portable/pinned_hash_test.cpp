// One hash for a scene: on every instruction set, compiler, system and build type. `./dev portable` runs them
// all.
#include <set>

#include "base/random.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/schedulers.hpp"
#include "throng/file.hpp"
#include "throng/nav_query.hpp"
#include "throng/navigation.hpp"

namespace throng::test {
namespace {

constexpr std::uint64_t kOpenSpaceHash = 0xf77c31b09c391949, kHillsHash = 0x41bd10d4d715f389;

constexpr std::uint32_t kAgents = 701;  // Several tasks, and a last batch that is not full.
constexpr std::uint32_t kSteps = 90;

SenseProfile senses_against(std::uint32_t enemies) {
  return {.factions = enemies,
          .sight_range = 6,
          .lose_range = 8,
          .cone_degrees = 110,
          .hearing_range = 6,
          .proximity_range = 1,
          .memory = 1,
          .overlook_chance = 0.2F,
          .position_error = 0.5F};
}

// 96 m of hills, cut in two by a wall with two doors at z = 24, and baked with level sight into tiles of 24
// m.
const NavMesh& hills() {
  static const NavMesh mesh = must(NavMesh::load(source_path("tests/portable/hills.navmesh").c_str()));
  return mesh;
}

Vec3 on_hills(Vec3 point) {
  static const NavQuery query = must(NavQuery::create(hills()));
  return must(query.nearest(point, 8));
}

// Two sides that overlap in the middle. Only exact arithmetic places them, and each draw is in its
// own statement or in braces, so that the set-up is itself the same everywhere.
void add_skirmish(World& world, std::uint32_t count) {
  const auto bytecode = must(read_file(source_path("tests/portable/skirmish.bt").c_str()));
  const BehaviorId behavior = must(world.minds().add(must(Behavior::from_bytes(bytecode))));
  const SenseProfileId senses[] = {must(world.senses().add_profile(senses_against(0b10))),
                                   must(world.senses().add_profile(senses_against(0b01)))};
  Random random(7);
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint8_t side = index % 2;
    const float forward = side == 0 ? 1.0F : -1.0F;
    AgentDef def{.position = {forward * random.uniform(-22, 3), 0, random.uniform(-16, 16)},
                 .facing = {forward, 0, random.uniform(-1, 1)},
                 .faction = side,
                 .senses = senses[side],
                 .behavior = behavior};
    def.body.radius = index % 97 == 3 ? 1.2F : random.uniform(0.2F, 0.4F);
    def.body.speed = random.uniform(1, 4);
    def.body.priority = random.uniform(0.5F, 2);
    def.body.mover = index % 61 == 5 ? Mover::immovable : Mover::crowd;
    if (navigation(world) != nullptr) def.position = on_hills(def.position);
    ASSERT_OK(world.add_agent(def));
  }
}

void expect_hash(const World& world, std::uint64_t pinned) {
  EXPECT_TRUE(world.state_hash() == pinned)
      << name_of(world.isa()) << " gives 0x" << std::hex << world.state_hash() << ".\n"
      << "If you changed the simulation or its saved state on purpose, and every run here gives this hash, "
         "pin it and run `./dev portable`. Never pin one hash for each platform.";
}

void run_in_open_space(Isa isa, Scheduler* scheduler) {
  World world = must(World::create({.max_agents = kAgents, .isa = isa, .scheduler = scheduler}));
  ASSERT_EQ(world.isa(), isa);
  add_skirmish(world, kAgents);
  for (std::uint32_t step = 0; step < kSteps; ++step) ASSERT_OK(world.step(1.0F / 30));

  std::set<std::string_view> states;
  for (const AgentId agent : world.columns().ids) {
    states.insert(world.minds().text_of(world.minds().state(agent)));
  }
  EXPECT_EQ(states, (std::set<std::string_view>{"Fight", "Roam", "Run"})) << "the scene has gone quiet";
  expect_hash(world, kOpenSpaceHash);
}

// A skirmish under level sight, a stream through the doors, a crate that swings into one of them, and a
// quarter of the ground that goes and comes back.
void run_on_hills(Isa isa, Scheduler* scheduler) {
  const Bounds south{{-47, 0, -47}, {47, 0, -1}}, north{{-47, 0, 1}, {47, 0, 47}};
  World world = must(create_world({.max_agents = kAgents, .isa = isa, .scheduler = scheduler},
                                  {.meshes = {must(hills().without_tiles())}}));
  Navigation& ground = *navigation(world);
  const NavChunk southern = must(NavChunk::cut(hills(), south));
  ASSERT_OK(ground.add_chunk(southern));
  ASSERT_OK(ground.add_chunk(must(NavChunk::cut(hills(), north))));

  add_skirmish(world, 150);
  Random random(11);
  for (std::uint32_t index = 0; index < 300; ++index) {
    const Vec3 start{random.uniform(-16, 0), 0, random.uniform(12, 23)};
    const AgentId agent =
        must(world.add_agent({.position = on_hills(start), .body = {.speed = 3}, .faction = 2}));
    ASSERT_OK(world.move_to(agent, on_hills({start.x, 0, start.z + 22})));
  }
  const Vec3 door = on_hills({8, 0, 22});
  const ObstacleId crate = must(ground.add_obstacle({.shape = ObstacleShape::box, .position = door}));

  std::set<EventKind> happened;
  std::set<AgentStatus> statuses;
  for (std::uint32_t step = 0; step < 300; ++step) {
    const float swing = static_cast<float>(step % 60) / 20;
    if (step % 4 == 0) {
      ASSERT_OK(ground.move_obstacle(crate, door - Vec3{swing, 0.5F, 0}, swing));
    }
    if (step == 100) {
      ASSERT_OK(ground.remove_tiles({south.low, {-1, 0, -1}}));
    }
    if (step == 140) {
      ASSERT_OK(ground.add_chunk(southern));
    }
    ASSERT_OK(world.step(1.0F / 30));
    for (const Event& event : world.events()) happened.insert(event.kind);
    statuses.insert(world.columns().status.begin(), world.columns().status.end());
  }
  for (const EventKind kind :
       {EventKind::noticed, EventKind::arrived, EventKind::went_dormant, EventKind::woke})
    EXPECT_TRUE(happened.contains(kind)) << "the scene has gone quiet: nobody " << name_of(kind);
  EXPECT_TRUE(statuses.contains(AgentStatus::queueing)) << "there is no traffic";
  expect_hash(world, kHillsHash);
}

TEST(PinnedHash, InOpenSpaceOnEveryInstructionSetAndInAnyOrder) {
  ShuffledScheduler scheduler(5);
  for (const Isa isa : supported_isas()) run_in_open_space(isa, nullptr);
  run_in_open_space(supported_isas().back(), &scheduler);
}

TEST(PinnedHash, OnHillsOnEveryInstructionSetAndInAnyOrder) {
  ShuffledScheduler scheduler(5);
  for (const Isa isa : supported_isas()) run_on_hills(isa, nullptr);
  run_on_hills(supported_isas().back(), &scheduler);
}

}  // namespace
}  // namespace throng::test
