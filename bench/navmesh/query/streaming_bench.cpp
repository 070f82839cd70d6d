// What a change and a search cost in a large world.
#include <DetourNavMeshQuery.h>
#include <benchmark/benchmark.h>

#include <array>
#include <ctime>

#include "agents/mesh_navigator.hpp"
#include "base/random.hpp"
#include "rules/countryside.hpp"
#include "throng/detour.hpp"
#include "throng/nav_query.hpp"

namespace throng {
namespace {

/// Processor time, which other programs disturb less.
template <typename Work>
double microseconds_of(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

constexpr float kTile = 50;

/// Hills with villages, of so many tiles each way, with 200 agents who walk near the first village.
class Country {
 public:
  explicit Country(int side)
      : land_(side * kTile, 0, 0), mesh_(bake(land_)), world_(*create_world({}, {.meshes = {mesh_}})) {
    // The tile lies on the river, so the bridge changes what is connected.
    const Vec3 site = land_.bridge().low + Vec3{8, 0, 4};
    Geometry geometry = land_.geometry({site - Vec3{kTile, 0, kTile}, site + Vec3{kTile, 0, kTile}});
    const Vec3 street = site + Vec3{-kTile, 0, 0};
    for (const Vec3 at : {street, site})
      chunks_.push_back(*NavChunk::bake(
          mesh_, {at, at}, land_.geometry({at - Vec3{kTile, 0, kTile}, at + Vec3{kTile, 0, kTile}})));
    chunks_.push_back(*NavChunk::cut(mesh_, {street, street}));
    land_.add_bridge(geometry);
    chunks_.push_back(*NavChunk::bake(mesh_, {site, site}, geometry));
    for (std::uint32_t index = 0; index < 200; ++index) {
      const AgentId agent = *world_.add_agent({.position = land_.place(0, index)});
      static_cast<void>(world_.move_to(agent, land_.place(0, index + 200)));
    }
    static_cast<void>(world_.step(0.03F));
  }

  /// Of one swap, there or back.
  double swap(bool of_bridge) {
    return microseconds_of([&] {
             for (const std::size_t back : {0, 2})
               static_cast<void>(navigation(world_)->add_chunk(chunks_[back + (of_bridge ? 1 : 0)]));
           }) /
           2;
  }

  static NavMesh bake(const samples::Countryside& land) {
    return *NavMesh::bake(land.geometry(land.extent()), {.cell = 1, .tile_size = kTile});
  }

 private:
  samples::Countryside land_;
  NavMesh mesh_;
  World world_;
  std::vector<NavChunk> chunks_;
};

void tile_swap(benchmark::State& state) {
  Country small(10), large(100);
  double least[2][2] = {{1e9, 1e9}, {1e9, 1e9}};
  while (state.KeepRunning()) {
    for (const int kind : {0, 1}) {
      least[kind][0] = std::min(least[kind][0], small.swap(kind == 1));
      least[kind][1] = std::min(least[kind][1], large.swap(kind == 1));
    }
  }
  state.counters["100_tiles_us"] = least[0][0];
  state.counters["10000_tiles_us"] = least[0][1];
  state.counters["ratio"] = least[0][1] / least[0][0];
  state.counters["ratio_cutting_the_world_in_two"] = least[1][1] / least[1][0];
}
BENCHMARK(tile_swap)->Iterations(100)->Unit(benchmark::kMillisecond);

/// From edge to edge of 4 km. The argument is 1 for ways that cross the river by its one bridge. Each
/// iteration runs all queries through each searcher in turn, and the counters give the best round of each.
void long_search(benchmark::State& state) {
  constexpr float kSize = 4000;
  constexpr int kQueries = 100, kMostPolys = 16384;
  static const samples::Countryside land(kSize, 2, 2);
  static const NavMesh mesh = [] {
    Geometry geometry = land.geometry(land.extent());
    land.add_bridge(geometry);
    return *NavMesh::bake(geometry, {.cell = 1, .tile_size = 64});
  }();
  World world = *create_world({.max_agents = 1}, {.meshes = {mesh}});
  const FilteredView& view =
      static_cast<MeshNavigator*>(navigation(world))->navmesh.view(0, AreaFilterId::standard);
  Arena arena(default_allocator());
  AStarSearch ours;
  if (!ours.resize(arena, SearchSize::of(view))) return state.SkipWithError("out of memory");
  NavQuery with_corners = *NavQuery::create(mesh);
  const DetourMesh detour = *to_detour(mesh);
  dtNavMeshQuery theirs;
  theirs.init(detour.get(), 65535);
  const dtQueryFilter filter;
  std::vector<dtPolyRef> refs(kMostPolys);

  struct End {
    NavLocation ours;
    dtPolyRef theirs = 0;
  };
  Random random(1);
  const auto end_at = [&](float along) {
    const Vec3 at = land.on_ground(state.range(0) == 1 ? Vec3{along, 0, random.uniform(10, kSize - 10)}
                                                       : Vec3{random.uniform(1800, kSize - 10), 0, along});
    const Vec3 extent{2, 2, 2};
    End end{location_for(view, at, extent.x)};
    theirs.findNearestPoly(&at.x, &extent.x, &filter, &end.theirs, nullptr);
    return end;
  };
  std::vector<std::array<End, 2>> queries(kQueries);
  for (auto& query : queries) query = {end_at(10), end_at(kSize - 10)};

  bool all_found = true;
  const auto time = [&](double& least, const auto& search) {
    least = std::min(least, microseconds_of([&] {
                              for (const auto& [from, to] : queries) all_found &= search(from, to);
                            }) / kQueries);
  };
  double search_us = 1e9, with_corners_us = 1e9, find_path_us = 1e9;
  while (state.KeepRunning()) {
    time(search_us, [&](const End& from, const End& to) {
      PolyList chain = ours.empty_chain();
      if (trace_straight(view, from.ours, to.ours, chain)) return true;
      ours.begin(view, to.ours);
      ours.seek(from.ours);
      return ours.run() == AStarSearch::Outcome::found && chain.step_to(from.ours.poly) &&
             ours.trace(ours.first_node(), chain).whole;
    });
    time(with_corners_us, [&](const End& from, const End& to) {
      return with_corners.path(from.ours.at, to.ours.at)->status == RouteStatus::complete;
    });
    time(find_path_us, [&](const End& from, const End& to) {
      int count = 0;
      theirs.findPath(from.theirs, to.theirs, &from.ours.at.x, &to.ours.at.x, &filter, refs.data(), &count,
                      kMostPolys);
      return count > 0 && refs[count - 1] == to.theirs;
    });
  }
  if (!all_found) return state.SkipWithError("a path was not found");
  state.counters["search_us"] = search_us;
  state.counters["with_corners_us"] = with_corners_us;
  state.counters["findPath_us"] = find_path_us;
  state.counters["times_faster"] = find_path_us / search_us;
}
BENCHMARK(long_search)->Arg(0)->Arg(1)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng
