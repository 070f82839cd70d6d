// The perceive phase alone, with walking agents in open space, on one thread. The counters take each
// tick's least time over the repeats, which drops the machine's noise and keeps our own spikes.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "base/math.hpp"
#include "base/random.hpp"
#include "throng/world.hpp"

namespace throng {
namespace {

constexpr float kDt = 1.0F / 30;
constexpr std::size_t kTicks = 30;

void require(const Status& status) {
  if (status) return;
  std::fprintf(stderr, "%s\n", status.message());
  std::abort();
}

template <typename T>
T value_of(Result<T> result) {
  require(result.status());
  return *std::move(result);
}

struct Crowd {
  std::uint32_t agents = 10000;
  float area_each = 16;  ///< Square metres.
  SenseProfile senses;
  std::uint32_t intruder_every = 0;  ///< Intruders are of faction 1, and have no senses.
  bool explosion = false;
};

World make_world(const Crowd& crowd) {
  World world = value_of(World::create({.max_agents = crowd.agents}));
  const SenseProfileId senses = value_of(world.senses().add_profile(crowd.senses));
  const float side = std::sqrt(static_cast<float>(crowd.agents) * crowd.area_each);
  Random random(1);
  const auto anywhere = [&] { return Vec3{random.uniform(0, side), 0, random.uniform(0, side)}; };
  for (std::uint32_t i = 0; i < crowd.agents; ++i) {
    const bool intruder = crowd.intruder_every != 0 && i % crowd.intruder_every == 0;
    const AgentId agent = value_of(world.add_agent({.position = anywhere(),
                                                    .faction = static_cast<std::uint8_t>(intruder ? 1 : 0),
                                                    .senses = intruder ? SenseProfileId::none : senses}));
    require(world.move_to(agent, anywhere()));
  }
  for (std::size_t tick = 0; tick < kTicks; ++tick) require(world.step(kDt));
  return world;
}

void perceive(benchmark::State& state, const Crowd& crowd) {
  World world = make_world(crowd);
  if (crowd.explosion) require(world.senses().emit({.kind = "explosion", .range = 1000}).status());
  std::vector<std::byte> start(world.rollback_size());
  require(world.take_rollback(start));
  std::vector<float> least_ms(kTicks, kUnlimited);
  std::size_t tick = 0;
  for ([[maybe_unused]] auto round : state) {
    require(world.step(kDt));
    const float ms = world.stats()[Phase::perceive];
    state.SetIterationTime(ms / 1000);
    least_ms[tick] = std::min(least_ms[tick], ms);
    tick = (tick + 1) % kTicks;
    if (tick == 0) require(world.restore_rollback(start));
  }
  state.counters["worst_us"] = 1000 * *std::max_element(least_ms.begin(), least_ms.end());
  const float mean_ms = std::accumulate(least_ms.begin(), least_ms.end(), 0.0F) / kTicks;
  state.counters["mean_us"] = 1000 * mean_ms;
  state.counters["ns_per_agent"] = 1e6F * mean_ms / static_cast<float>(crowd.agents);
}

void in_ticks(benchmark::internal::Benchmark* benchmark) {
  benchmark->UseManualTime()->Iterations(5 * kTicks)->Unit(benchmark::kMicrosecond);
}

constexpr SenseProfile kGuard = {.factions = 2, .hearing_range = 1000};

BENCHMARK_CAPTURE(perceive, guards_10k, {.senses = kGuard, .intruder_every = 50})->Apply(in_ticks);
BENCHMARK_CAPTURE(perceive, guards_100k, {.agents = 100000, .senses = kGuard, .intruder_every = 50})
    ->Apply(in_ticks);
BENCHMARK_CAPTURE(perceive, explosion_10k, {.senses = kGuard, .intruder_every = 50, .explosion = true})
    ->Apply(in_ticks);
BENCHMARK_CAPTURE(perceive, all_see_all_packed_10k, {.area_each = 0.5F})->Apply(in_ticks);
BENCHMARK_CAPTURE(perceive, all_see_all_packed_40k, {.agents = 40000, .area_each = 0.5F})->Apply(in_ticks);
BENCHMARK_CAPTURE(perceive, no_senses_10k, {.intruder_every = 1})->Apply(in_ticks);
BENCHMARK_CAPTURE(perceive, duel, {.agents = 2})->Apply(in_ticks);

void add_first_profile(benchmark::State& state) {
  for ([[maybe_unused]] auto round : state) {
    World world = value_of(World::create({.max_agents = 2}));
    if (state.range(0) != 0) benchmark::DoNotOptimize(value_of(world.senses().add_profile({})));
  }
}
BENCHMARK(add_first_profile)->ArgName("senses")->Arg(0)->Arg(1)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace throng
