// Rays of up to 30 m between people on the ground, against Embree's rtcOccluded1.
#include <benchmark/benchmark.h>

#include <ctime>

#include "sight/sight_tile.hpp"
#include "simd/dispatch.hpp"
#include "tests/navmesh/sight/rays.hpp"

namespace throng::test {
namespace {

constexpr std::size_t kRays = 1 << 16;
/// As many as perception hands over at once.
constexpr std::size_t kBatch = 128;
constexpr int kMostLevels = 9;

template <typename Work>
void keep_fastest(double& ns_per_ray, const Work& work) {
  const std::clock_t start = std::clock();
  work();
  ns_per_ray = std::min(ns_per_ray, 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kRays);
}

/// The two take turns, so that a busy machine slows both alike.
void rays(benchmark::State& state) {
  static const std::vector<SightLevel> levels = sight_levels(3, {});
  if (state.range(0) >= std::ssize(levels))
    return state.SkipWithError("set THRONG_TEST_DATA for the other levels");
  const SightLevel& level = levels[state.range(0)];
  const Mesh& mesh = data_of(level.mesh).mesh;
  const std::vector<LevelRay> all = sight_rays(level.mesh, kRays, 30);
  std::vector<std::uint8_t> clear(kRays);
  const double triangles = static_cast<double>(level.geometry.indices.size()) / 3;
  double ours = 1e9;
#ifdef THRONG_EMBREE
  double theirs = 1e9;
  EmbreeScene usual(level.geometry, RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_MEDIUM);
  EmbreeScene best(level.geometry, RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_HIGH);
#endif
  while (state.KeepRunning()) {
#ifdef THRONG_EMBREE
    for (EmbreeScene* scene : {&usual, &best}) {
      keep_fastest(theirs, [&] {
        for (std::size_t index = 0; index < kRays; ++index)
          clear[index] = scene->is_clear(all[index]) ? 1 : 0;
      });
    }
#endif
    keep_fastest(ours, [&] {
      for (std::size_t first = 0; first < kRays; first += kBatch) {
        test_level_rays(mesh, nullptr, resolve(Isa::best), {&all[first], kBatch}, {&clear[first], kBatch});
      }
    });
  }
  std::size_t bytes = 0;
  for (const auto& tile : mesh.tiles) bytes += tile->sight ? tile->sight->bytes() : 0;
  state.SetLabel(level.name);
  state.counters["triangles"] = triangles;
  state.counters["clear"] = static_cast<double>(std::ranges::count(clear, 1)) / kRays;
  state.counters["ns"] = ours;
  state.counters["bytes_each"] = static_cast<double>(bytes) / triangles;
#ifdef THRONG_EMBREE
  state.counters["embree_ns"] = theirs;
  state.counters["embree_bytes_each"] = static_cast<double>(usual.bytes()) / triangles;
  state.counters["times_embree"] = theirs / ours;
#endif
}
BENCHMARK(rays)->DenseRange(0, kMostLevels - 1)->Iterations(10)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::test
