// One scene, one hash: on every instruction set, compiler and build type. `./dev portable` runs them all.
#include <set>

#include "base/random.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/schedulers.hpp"
#include "throng/file.hpp"
#include "throng/world.hpp"

namespace throng::test {
namespace {

constexpr std::uint64_t kPinnedHash = 0x36f3307f00cf71d5;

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

// Two sides that overlap in the middle. Only exact arithmetic places them, and each draw is in its
// own statement or in braces, so that the set-up is itself the same everywhere.
void add_skirmish(World& world) {
  const auto bytecode = must(read_file(source_path("tests/portable/skirmish.bt").c_str()));
  const BehaviorId behavior = must(world.minds().add(must(Behavior::from_bytes(bytecode))));
  const SenseProfileId senses[] = {must(world.senses().add_profile(senses_against(0b10))),
                                   must(world.senses().add_profile(senses_against(0b01)))};
  Random random(7);
  for (std::uint32_t index = 0; index < kAgents; ++index) {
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
    ASSERT_OK(world.add_agent(def));
  }
}

void expect_pinned_hash(Isa isa, Scheduler* scheduler) {
  World world = must(World::create({.max_agents = kAgents, .isa = isa, .scheduler = scheduler}));
  ASSERT_EQ(world.isa(), isa);
  add_skirmish(world);
  for (std::uint32_t step = 0; step < kSteps; ++step) ASSERT_OK(world.step(1.0F / 30));

  std::set<std::string_view> states;
  for (const AgentId agent : world.columns().ids) {
    states.insert(world.minds().text_of(world.minds().state(agent)));
  }
  EXPECT_EQ(states, (std::set<std::string_view>{"Fight", "Roam", "Run"})) << "the scene has gone quiet";

  EXPECT_TRUE(world.state_hash() == kPinnedHash)
      << name_of(isa) << " gives 0x" << std::hex << world.state_hash() << ".\n"
      << "If you changed the simulation or its saved state on purpose, and every run here gives this hash, "
         "put it in kPinnedHash and run `./dev portable`. Never pin one hash for each platform.";
}

TEST(PinnedHash, OnEveryInstructionSet) {
  for (const Isa isa : supported_isas()) expect_pinned_hash(isa, nullptr);
}

TEST(PinnedHash, WithTasksInShuffledOrder) {
  ShuffledScheduler scheduler(5);
  for (const Isa isa : supported_isas()) expect_pinned_hash(isa, &scheduler);
}

}  // namespace
}  // namespace throng::test
