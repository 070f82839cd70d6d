// The same bits whatever the threads, the instruction set, or a stop on the way.

#include <cstring>

#include "base/random.hpp"
#include "base/stream.hpp"
#include "tests/kernel/perception/stage.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

constexpr SenseProfile kFallible = {.lose_range = 18,
                                    .hearing_range = 30,
                                    .muffling = 0.5F,
                                    .proximity_range = 2,
                                    .memory = 1,
                                    .time_to_notice = 0.3F,
                                    .overlook_chance = 0.2F,
                                    .position_error = 0.4F};

constexpr SenseProfile kGraded = {.hearing_range = 10,
                                  .target_points = 3,
                                  .vertical_cone_degrees = 50,
                                  .awareness_gain = 2,
                                  .muffled_confidence = 0.5F};

/// A crowd that mills about among walls and noises, with too few rays.
struct Bustle : Stage {
  explicit Bustle(Isa isa = Isa::best, Scheduler* scheduler = nullptr, std::uint32_t agents = 700)
      : Stage({.senses = {.rays_per_step = 400}, .isa = isa, .scheduler = scheduler}) {
    const SenseProfileId profiles[] = {profile(kFallible), profile({.factions = kEnemies}), profile(kGraded),
                                       SenseProfileId::none};
    wall({0, -30}, {0, 20});
    wall({-25, 5}, {30, 8});
    Random random(1);
    for (std::uint32_t i = 0; i < agents; ++i) {
      const AgentId agent =
          must(world.add_agent({.position = {random.uniform(-40, 40), 0, random.uniform(-40, 40)},
                                .faction = static_cast<std::uint8_t>(i % 4),
                                .senses = profiles[i / 4 % 4]}));
      EXPECT_OK(world.senses().set_visibility(agent, random.uniform(0.5F, 1)));
      EXPECT_OK(world.move_to(agent, {random.uniform(-40, 40), 0, random.uniform(-40, 40)}));
    }
  }

  void play(int steps) {
    events.clear();
    for (int i = 0; i < steps; ++i) {
      Random random(world.tick());
      EXPECT_OK(world.senses().emit({.kind = random.below(2) == 0 ? "shot" : "shout",
                                     .position = {random.uniform(-40, 40), 0, random.uniform(-40, 40)},
                                     .visible = true,
                                     .lifetime = random.uniform(0, 0.3F)}));
      const AgentId speaker = world.columns().ids[random.below(100) % world.columns().ids.size()];
      for (const KnownThing& thing : known(speaker)) EXPECT_OK(world.senses().tell_nearby(speaker, thing, 8));
      step();
    }
  }
};

TEST(Determinism, HoldsForEveryInstructionSetAndScheduler) {
  Bustle reference(Isa::scalar);
  reference.play(60);
  EXPECT_GT(reference.count(EventKind::forgotten), 100);
  EXPECT_GT(reference.world.stats()[Counter::senses_deferred], 0U);
  ShuffledScheduler shuffled(7);
  ThreadScheduler threads(2);
  for (const Isa isa : supported_isas()) {
    for (Scheduler* scheduler : std::initializer_list<Scheduler*>{&shuffled, &threads}) {
      Bustle other(isa, scheduler);
      other.play(60);
      EXPECT_EQ(other.world.state_hash(), reference.world.state_hash()) << name_of(isa);
      EXPECT_EQ(other.events, reference.events) << name_of(isa);
    }
  }
}

TEST(Determinism, ASaveFileAndARollbackImageGoOnAlike) {
  Bustle unbroken;
  unbroken.play(25);
  const std::vector<std::byte> file = must(unbroken.world.save());
  std::vector<std::byte> image(unbroken.world.rollback_size());
  ASSERT_OK(unbroken.world.take_rollback(image));
  unbroken.play(35);

  Bustle loaded(Isa::scalar, nullptr, 900), restored(Isa::best, nullptr, 10);
  loaded.play(7);
  ASSERT_OK(loaded.world.load(file));
  AgentQuery query;
  std::uint32_t count = 0;
  ASSERT_OK(restored.world.senses().find_all({&query, 1}, {}, {&count, 1}));
  ASSERT_OK(restored.world.restore_rollback(image));
  for (Bustle* other : {&loaded, &restored}) {
    other->play(35);
    EXPECT_EQ(other->world.state_hash(), unbroken.world.state_hash());
    EXPECT_EQ(other->events, unbroken.events);
  }
}

TEST(Saves, NeedTheProfilesThatTheyUse) {
  Stage saved, without, different;
  saved.watcher(SenseProfile{});
  EXPECT_TRUE(fails(without.world.load(must(saved.world.save())), StatusCode::mismatch, "sense profile 1"));
  different.profile({.memory = 1});
  std::vector<std::byte> image(saved.world.rollback_size());
  ASSERT_OK(saved.world.take_rollback(image));
  EXPECT_TRUE(fails(different.world.restore_rollback(image), StatusCode::mismatch));
}

TEST(Saves, WithAnyByteOfTheSensesDamagedAreRefusedOrSafe) {
  Bustle bustle(Isa::best, nullptr, 12);
  bustle.play(20);
  const std::vector<std::byte> file = must(bustle.world.save());
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  const std::size_t end = file.size() - sizeof(std::uint64_t);
  int refused = 0, accepted = 0;
  for (std::size_t place = text.find("STIM"); place < end; ++place) {
    std::vector<std::byte> damaged = file;
    damaged[place] ^= std::byte{0xFF};
    const std::uint64_t checksum = hash_bytes(std::span(damaged).first(end));
    std::memcpy(&damaged[end], &checksum, sizeof checksum);
    if (!bustle.world.load(damaged)) {
      ++refused;
      continue;
    }
    ++accepted;
    bustle.turn();
  }
  EXPECT_GT(refused, 50);
  EXPECT_GT(accepted, 50);
}

/// Counts its blocks, and fails once `left` of them are given.
struct RationedAllocator final : Allocator {
  void* allocate(std::size_t size, std::size_t alignment) override {
    return left-- > 0 ? ::operator new (size, std::align_val_t{alignment}) : nullptr;
  }
  void deallocate(void* block, std::size_t /*size*/, std::size_t alignment) override {
    ::operator delete (block, std::align_val_t{alignment});
  }
  int left = 1 << 20;
};

TEST(Memory, AFailedAllocationLeavesTheWorldAsItWas) {
  RationedAllocator allocator;
  Stage stage({.allocator = &allocator});
  const std::size_t image_size = stage.world.rollback_size();
  int given = 0;
  for (;; ++given) {
    allocator.left = given;
    const Result<SenseProfileId> profile = stage.world.senses().add_profile({});
    if (profile) break;
    ASSERT_TRUE(fails(profile, StatusCode::out_of_memory));
    ASSERT_EQ(stage.world.rollback_size(), image_size);
  }
  EXPECT_GT(given, 5);
  EXPECT_TRUE(fails(stage.world.senses().set_sight_tester(&stage.walls), StatusCode::out_of_memory));
  const AgentId guard = stage.watcher(SenseProfileId{1});
  const AgentId thief = stage.target({0, 0, 3});
  stage.turn();
  EXPECT_TRUE(stage.sees(guard, thief));
}

TEST(Memory, SensesTakeAtMost210BytesAnAgent) {
  Stage stage({.max_agents = 10000});
  stage.step();
  const std::size_t before = stage.world.stats().bytes;
  stage.profile({});
  stage.step();
  EXPECT_LE(stage.world.stats().bytes - before, 210U * 10000);
}

}  // namespace
}  // namespace throng::test
