// Baking, loading and carving, on one thread.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include "carve/carved_mesh.hpp"
#include "mesh/navmesh_data.hpp"
#include "throng/import.hpp"

namespace throng {
namespace {

NavMesh bake_town(const std::string& name) {
  Result<NavMesh> mesh =
      load_level((THRONG_SOURCE_DIR "/samples/scenes/" + name + ".obj").c_str(), {.cell = 0.2F});
  if (!mesh) {
    std::fprintf(stderr, "%s\n", mesh.status().message());
    std::abort();
  }
  return *std::move(mesh);
}

const NavMesh& town() {
  static const NavMesh mesh = bake_town("town-10k");
  return mesh;
}

/// Turned crates, each inside a polygon so that none misses the ground.
void drop_crates(CarvedMesh& carved, std::uint32_t count, std::mt19937& random) {
  for (std::uint32_t slot = 0; slot < count; ++slot) {
    const std::span<const Vec3> corners = town().polygon(random() % town().polygon_count()).corners;
    carved.set_obstacle(slot, {.shape = ObstacleShape::box,
                               .position = (corners[0] + corners[1] + corners[2]) * (1.0F / 3),
                               .yaw = static_cast<float>(random() % 100)});
  }
}

void bake(benchmark::State& state, const char* name) {
  while (state.KeepRunning()) state.counters["polygons"] = bake_town(name).polygon_count();
}
BENCHMARK_CAPTURE(bake, town_10k, "town-10k")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(bake, town_100k, "town-100k")->Unit(benchmark::kMillisecond);

void load(benchmark::State& state) {
  const std::vector<std::byte> file = town().to_bytes();
  while (state.KeepRunning()) benchmark::DoNotOptimize(NavMesh::from_bytes(file));
  state.counters["file_bytes"] = static_cast<double>(file.size());
}
BENCHMARK(load)->Unit(benchmark::kMillisecond);

/// Moves every crate, and then rebuilds one tile at a time, as a world with the smallest budget would.
void carve(benchmark::State& state) {
  CarvedMesh carved(data_of(town()).mesh, state.range(0));
  Jobs jobs(nullptr);
  std::mt19937 random(1);
  double tiles = 0;
  while (state.KeepRunning()) {
    drop_crates(carved, state.range(0), random);
    for (; carved.pending() > 0; ++tiles) carved.rebuild(jobs, 1);
  }
  state.counters["each_tile"] = {tiles, benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}
BENCHMARK(carve)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond);

void take_and_restore_rollback(benchmark::State& state) {
  CarvedMesh carved(data_of(town()).mesh, state.range(0));
  Jobs jobs(nullptr);
  std::mt19937 random(1);
  drop_crates(carved, state.range(0), random);
  carved.rebuild(jobs, carved.pending());
  std::vector<std::byte> image(carved.rollback_size());
  while (state.KeepRunning()) {
    carved.take_rollback(image);
    std::span<const std::byte> rest = image;
    benchmark::DoNotOptimize(carved.restore_rollback(rest, jobs));
  }
}
BENCHMARK(take_and_restore_rollback)->Arg(100)->Arg(1000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace throng
