// What the host's queries cost in the town, and what a small world costs to make and to step.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/navigator.hpp"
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
    benchmark::DoNotOptimize(
        ask(query, points[index % points.size()], points[(index + 1) % points.size()]).ok());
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

/// What a world on the mesh takes beyond one in open space.
std::size_t navigator_bytes(const NavMesh& mesh, std::uint32_t agents) {
  const WorldDef def{.max_agents = agents};
  const World on_mesh = *create_world(def, {.meshes = {mesh}});
  const World open = *World::create(def);
  return WorldAccess::core(on_mesh).arena.bytes() - WorldAccess::core(open).arena.bytes();
}

/// The plan phase of 10,000 agents on one thread: from their orders until all are routed, and then from
/// 100 obstacles until all are routed again.
void plan_phase(benchmark::State& state) {
  World world = *create_world({.max_agents = 10000}, {.meshes = {town()}});
  NavQuery query = *NavQuery::create(world);
  const auto settle = [&](const std::string& name) {
    std::vector<float> times;
    do {
      static_cast<void>(world.step(1.0F / 30));
      times.push_back(world.stats()[Phase::plan]);
    } while (world.stats()[Counter::routes_pending] + world.stats()[Counter::tiles_pending] > 0);
    std::sort(times.begin(), times.end());
    state.counters[name + "_ticks"] = static_cast<double>(times.size());
    state.counters[name + "_median_ms"] = times[times.size() / 2];
    state.counters[name + "_worst_ms"] = times.back();
  };
  state.counters["bytes_per_agent"] = static_cast<double>(navigator_bytes(town(), 10000)) / 10000;
  for (int count = 0; count < 10000; ++count)
    static_cast<void>(world.add_agent({.position = *query.random_point()}));
  while (state.KeepRunning()) {
    for (const AgentId agent : world.columns().ids)
      static_cast<void>(world.move_to(agent, *query.random_point()));
    settle("orders");
    for (int count = 0; count < 100; ++count) {
      static_cast<void>(navigation(world)->add_obstacle({.position = *query.random_point()}));
    }
    settle("obstacles");
  }
}
BENCHMARK(plan_phase)->Iterations(1)->Unit(benchmark::kMillisecond);

void create_small_world(benchmark::State& state) {
  const NavigationDef def{.meshes = {small_level()}};
  while (state.KeepRunning()) benchmark::DoNotOptimize(create_world({.max_agents = 2}, def).ok());
}
BENCHMARK(create_small_world);

void idle_plan_phase(benchmark::State& state) {
  World world = *create_world({.max_agents = 2}, {.meshes = {small_level()}});
  static_cast<void>(world.add_agent({}));
  while (state.KeepRunning()) WorldAccess::core(world).navigator->step();
}
BENCHMARK(idle_plan_phase);

}  // namespace
}  // namespace throng
