// The range, cone and faction test in SIMD over columns, against scalar code over an array of structs.
// Both use one grid, and must find the same agents.

#include <benchmark/benchmark.h>

#include <vector>

#include "base/random.hpp"
#include "perception/target_index.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kAgents = 10000;
constexpr float kSide = 400;  // Metres, as in the town of 10,000.

struct Target {
  Vec3 position;
  std::uint32_t slot;
  std::uint32_t faction_bit;
};

struct Town {
  Town() {
    Random random(1);
    std::vector<Vec3> positions;
    std::vector<Tag> tags;
    for (std::uint32_t slot = 0; slot < kAgents; ++slot) {
      positions.push_back({random.uniform(0, kSide), 0, random.uniform(0, kSide)});
      tags.push_back(make_tag(slot, slot % 2));
      ids.push_back({slot, 1});
      probes.push_back({.position = positions.back(),
                        .range = 15,
                        .facing = direction_of(random.uniform(-kPi, kPi)),
                        .cone = cone_limit(120),
                        .factions = 2U - slot % 2,
                        .except = tags.back()});
    }
    layer = index.add_layer(tags, 15, [&](std::uint32_t slot) { return positions[slot]; });
    for (const Tag tag : std::span(layer.tag, layer.count)) {
      targets.push_back({positions[index_in_tag(tag)], index_in_tag(tag), 1U << tag % kFactionCount});
    }
  }

  Arena arena{default_allocator()};
  TargetIndex index{arena, kAgents};
  Layer layer{};
  std::vector<Target> targets;  ///< In the layer's order.
  std::vector<AgentId> ids;
  std::vector<Probe> probes;
};

/// Each test ends the work on a target as soon as it fails, and none needs a square root.
std::uint32_t find_all_in_structs(const Town& town, const Probe& probe, std::span<AgentId> found) {
  std::uint32_t count = 0;
  const auto scan = [&](std::uint32_t begin, std::uint32_t end) {
    for (const Target& target : std::span(town.targets).subspan(begin, end - begin)) {
      const Vec3 offset = target.position - probe.position;
      if (!probe.covers(offset, probe.range) || (target.faction_bit & probe.factions) == 0) continue;
      if (target.slot != index_in_tag(probe.except)) found[count++] = town.ids[target.slot];
    }
  };
  const Layer& layer = town.layer;
  const std::uint32_t wrap = layer.side - 1;
  const std::uint32_t left = layer.cell_of(probe.position.x - probe.range) & wrap;
  const std::uint32_t right = layer.cell_of(probe.position.x + probe.range) & wrap;
  const std::uint32_t bottom = layer.cell_of(probe.position.z + probe.range);
  for (std::uint32_t row = layer.cell_of(probe.position.z - probe.range); row <= bottom; ++row) {
    const std::uint32_t* start = layer.cell_start + (row & wrap) * layer.side;
    scan(start[left], start[left <= right ? right + 1 : layer.side]);
    if (left > right) scan(start[0], start[right + 1]);
  }
  return count;
}

template <typename Find>
std::uint64_t look_round(const Town& town, const Find& find) {
  AgentId found[256];
  std::uint64_t digest = 0;
  for (const Probe& probe : town.probes) {
    const std::uint32_t count = find(probe, found);
    digest = digest * 31 + count + (count > 0 ? found[count - 1].index : 0);
  }
  return digest;
}

template <typename Find>
void measure(benchmark::State& state, const Town& town, const Find& find) {
  const auto reference = [&](const Probe& probe, std::span<AgentId> found) {
    return find_all_in_structs(town, probe, found);
  };
  if (look_round(town, find) != look_round(town, reference)) state.SkipWithError("the two disagree");
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(look_round(town, find));
  state.counters["per_agent"] = {kAgents,
                                 benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void cone_structs(benchmark::State& state) {
  const Town town;
  measure(state, town, [&](const Probe& probe, std::span<AgentId> found) {
    return find_all_in_structs(town, probe, found);
  });
}
BENCHMARK(cone_structs)->Unit(benchmark::kMicrosecond);

void cone_columns(benchmark::State& state, Isa wanted) {
  if (!is_supported(wanted)) return state.SkipWithError("this CPU lacks the instruction set");
  const Town town;
  const Isa isa = resolve(wanted);
  state.SetLabel(name_of(isa));
  measure(state, town, [&](const Probe& probe, std::span<AgentId> found) {
    return THRONG_KERNEL(isa, find_all)(town.layer, probe, town.ids.data(), found);
  });
}
BENCHMARK_CAPTURE(cone_columns, best, Isa::best)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(cone_columns, sse2, Isa::sse2)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(cone_columns, scalar, Isa::scalar)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace throng
