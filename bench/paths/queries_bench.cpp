// What the host's queries cost in the town, and what a small world costs to make and to step.
#include <benchmark/benchmark.h>

#include <vector>

#include "throng/import.hpp"
#include "throng/nav_query.hpp"

namespace throng {
namespace {

const NavMesh& town() {
  static const NavMesh mesh = *load_level(THRONG_SOURCE_DIR "/samples/scenes/town-10k.obj", {.cell = 0.2F});
  return mesh;
}

const NavMesh& small_level() {
  static const NavMesh mesh = *load_level(THRONG_SOURCE_DIR "/samples/scenes/door.obj");
  return mesh;
}

/// Runs ask(query, from, to) over random points.
template <typename Ask>
void over_the_town(benchmark::State& state, const Ask& ask) {
  NavQuery query = *NavQuery::create(town());
  std::vector<Vec3> points(1024);
  for (Vec3& point : points) point = *query.random_point();
  for (std::size_t index = 0; state.KeepRunning(); ++index) {
    benchmark::DoNotOptimize(ask(query, points[index % points.size()], points[(index + 1) % points.size()]).ok());
  }
}

void nearest(benchmark::State& state) {
  over_the_town(state, [](NavQuery& query, Vec3 from, Vec3 /*to*/) { return query.nearest(from); });
}
BENCHMARK(nearest);

void ray(benchmark::State& state) {
  over_the_town(state, [](NavQuery& query, Vec3 from, Vec3 to) { return query.ray(from, to); });
}
BENCHMARK(ray);

void path(benchmark::State& state) {
  over_the_town(state, [](NavQuery& query, Vec3 from, Vec3 to) { return query.path(from, to); });
}
BENCHMARK(path);

/// The argument is the number of points for each call.
void wander(benchmark::State& state, WanderDef def) {
  std::vector<Vec3> out(state.range(0));
  over_the_town(state, [&](NavQuery& query, Vec3 from, Vec3 /*to*/) { return query.wander(from, def, out); });
}
BENCHMARK_CAPTURE(wander, circle, {WanderMethod::circle, 20})->Arg(1)->Arg(100);
BENCHMARK_CAPTURE(wander, anywhere, {WanderMethod::anywhere})->Arg(1)->Arg(100);
BENCHMARK_CAPTURE(wander, random_path, {WanderMethod::random_path, 20, 5})->Arg(1)->Arg(100);
BENCHMARK_CAPTURE(wander, within_cost, {WanderMethod::within_cost, 20})->Arg(1)->Arg(100);
BENCHMARK_CAPTURE(wander, breadth_first, {WanderMethod::breadth_first, 3})->Arg(1)->Arg(100);

void create_small_world(benchmark::State& state) {
  const NavigationDef def{.meshes = {small_level()}};
  while (state.KeepRunning()) benchmark::DoNotOptimize(create_world({.max_agents = 2}, def).ok());
}
BENCHMARK(create_small_world);

}  // namespace
}  // namespace throng
