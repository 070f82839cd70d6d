#include "tests/samples/games/story.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

constexpr std::size_t kGuard = 0, kIntruder = 1;

Story in_open_space(Vec3 intruder) {
  Scene scene = recast(sample("guards-10k"), {{"guard", {}}, {"intruder", intruder}}, {});
  scene.level.clear();
  return Story(std::move(scene));
}

TEST(Guards, TwoInAHundredAreIntruders) {
  for (const auto& [name, agents] :
       {std::pair{"guards-1k", 1000U}, {"guards-10k", 10000U}, {"guards-100k", 100000U}}) {
    const Scene scene = sample(name);
    EXPECT_EQ(scene.agent_count(), agents);
    EXPECT_EQ(scene.groups.at(1).size(), agents / 50);
  }
}

TEST(Guards, ChaseWhatTheySeeAndGiveUpThreeSecondsAfterLosingIt) {
  Story story = in_open_space({0, 0, 14});
  // Held on the intruder, since a wandering guard may turn away before its first look.
  ASSERT_OK(story.world().face(story.agent(kGuard), {0, 0, 1}));
  const auto goal = [&] { return must(story.world().agent(story.agent(kGuard))).goal; };
  story.run(1);
  EXPECT_EQ(goal(), (Vec3{0, 0, 14}));
  ASSERT_OK(story.world().teleport(story.agent(kIntruder), {500, 0, 0}));
  story.run(2.7);
  EXPECT_EQ(goal(), (Vec3{0, 0, 14}));
  story.run(0.4);
  EXPECT_NE(goal(), (Vec3{0, 0, 14}));
}

TEST(Guards, OtherwiseWanderWithin20Metres) {
  Story story = in_open_space({5000, 0, 0});
  Vec3 goal;
  int legs = 0;
  for (int tick = 0; tick < 3000; ++tick) {
    const Vec3 from = story.position(kGuard);
    story.step();
    const Vec3 now = must(story.world().agent(story.agent(kGuard))).goal;
    if (std::exchange(goal, now) == now) continue;
    ++legs;
    EXPECT_LE(distance_between(from, now), 20.001F);
  }
  EXPECT_GT(legs, 6);
}

TEST(Guards, TheTownGivesOneHashOnAnyThreadsAndInstructionSet) {
  Scene scene = sample("guards-1k");
  scene.seconds = 5;
  const auto level = std::make_shared<const samples::Level>(must(samples::load_level(scene)));
  const auto hash = [&](Isa isa, Scheduler* scheduler) {
    scene.world.isa = isa;
    scene.world.scheduler = scheduler;
    samples::Simulation simulation = must(samples::Simulation::create(scene, level));
    EXPECT_OK(simulation.run());
    EXPECT_GT(simulation.world().stats()[Counter::sight_rays], 0U);
    return simulation.world().state_hash();
  };
  const std::uint64_t expected = hash(Isa::scalar, nullptr);
  ThreadScheduler threads(2);
  ShuffledScheduler shuffled(7);
  EXPECT_EQ(hash(Isa::best, &threads), expected);
  for (const Isa isa : supported_isas()) EXPECT_EQ(hash(isa, &shuffled), expected) << name_of(isa);
}

}  // namespace
}  // namespace throng::test
