// The path search against Detour's findPath, on the same meshes and queries in the same run.
//
// Needs the Moving AI maps and queries in $THRONG_TEST_DATA/grids. Each iteration runs all of a map's
// queries through each searcher in turn, and the counters give the best round of each.
#include <DetourNavMeshQuery.h>
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdlib>
#include <ctime>
#include <map>
#include <string>

#include "agents/mesh_navigator.hpp"
#include "scene/scen_file.hpp"
#include "tests/support/detour_ids.hpp"
#include "throng/detour.hpp"
#include "throng/import.hpp"
#include "throng/nav_query.hpp"

namespace throng {
namespace {

constexpr const char* kMaps[] = {"16room_000", "Aftershock", "Berlin_0_256",
                                 "brc202d",    "den520d",    "maze-400-4"};
constexpr int kMostPolys = 16384;
constexpr double kLeastLength = 10;
/// One for each this many square metres of ground, in the runs with obstacles.
constexpr float kAreaPerObstacle = 400;

struct Query {
  NavLocation start, end;
  NavLocation detour_start, detour_end;
  double optimum;
};

/// Processor time, which other programs disturb less.
template <typename Work>
double seconds_of(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// A world on one map, and Detour's copy of its mesh. Detour cannot hold a carved mesh, so it gets a new bake
/// with the obstacles in it.
class Contest {
 public:
  Status set_up(const std::string& path, bool with_obstacles) {
    Result<Geometry> geometry = load_geometry(path.c_str());
    if (!geometry) return geometry.status();
    const BakeDef bake{.radius = 0.25F, .cell = 0.25F};
    Result<NavMesh> mesh = NavMesh::bake(*geometry, bake);
    if (!mesh) return mesh.status();
    Jobs jobs(nullptr);
    preprocessing_ = seconds_of([&] { build_baked_graph(data_of(*mesh), jobs); });
    const BakedGraph& baked = *data_of(*mesh).baked;
    table_bytes_ = baked.graph.table_bytes() + baked.regions->bytes();
    for (std::uint32_t tile = 0; tile < baked.graph.tile_count(); ++tile)
      table_bytes_ += baked.graph.tile_data(tile).bytes();

    Result<World> world = create_world({.max_agents = 1}, {.meshes = {*mesh}, .tiles_per_step = 1000});
    if (!world) return world.status();
    world_.emplace(*std::move(world));
    query_.emplace(*NavQuery::create(*world_));
    if (with_obstacles) {
      drop_obstacles(mesh->walkable_area(), *geometry);
      mesh = NavMesh::bake(*geometry, bake);
      if (!mesh) return mesh.status();
    }
    detour_source_ = *mesh;
    view_ = &static_cast<MeshNavigator*>(navigation(*world_))->navmesh.view(0, AreaFilterId::standard);

    Result<DetourMesh> detour = to_detour(*mesh);
    if (!detour) return detour.status();
    detour_ = *std::move(detour);
    detour_query_.init(detour_.get(), 65535);
    const Status read = read_queries(path + ".scen");
    return read ? search_.resize(arena_, SearchSize::of(*view_)) : read;
  }

  void report(benchmark::State& state) {
    double ours = 1e9;
    double whole = 1e9;
    double theirs = 1e9;
    while (state.KeepRunning()) {
      ours = std::min(ours, seconds_of_all([&](const Query& query) { search(query); }));
      whole = std::min(whole, seconds_of_all([&](const Query& query) { our_length(query); }));
      theirs = std::min(theirs, seconds_of_all([&](const Query& query) { find_path(query); }));
    }
    const double microseconds_each = 1e6 / static_cast<double>(queries_.size());
    state.counters["queries"] = static_cast<double>(queries_.size());
    state.counters["search_us"] = ours * microseconds_each;
    state.counters["with_corners_us"] = whole * microseconds_each;
    state.counters["findPath_us"] = theirs * microseconds_each;
    state.counters["times_faster"] = theirs / ours;
    state.counters["preprocess_ms"] = preprocessing_ * 1e3;
    state.counters["tables_MB"] = static_cast<double>(table_bytes_) / 1e6;
    state.counters["polygons"] = view_->graph().poly_count();
    report_lengths(state);
  }

 private:
  void drop_obstacles(float area, Geometry& geometry) {
    for (int left = static_cast<int>(area / kAreaPerObstacle); left > 0; --left) {
      const Vec3 at = *query_->random_point();
      static_cast<void>(navigation(*world_)->add_obstacle(
          {.shape = ObstacleShape::box, .position = at, .width = 2, .depth = 2}));
      geometry.volumes.push_back(
          {.outline = {at + Vec3{-1, 0, -1}, at + Vec3{1, 0, -1}, at + Vec3{1, 0, 1}, at + Vec3{-1, 0, 1}},
           .area = kUnwalkable});
    }
    static_cast<void>(world_->step(0.01F));
  }

  /// Keeps those that have a path: findPath would flood the mesh for the others.
  Status read_queries(const std::string& path) {
    const auto queries = samples::read_queries(path);
    if (!queries) return queries.status();
    const BakedGraph& tables = *data_of(*detour_source_).baked;
    const FilteredView theirs(tables.graph, tables.regions, {}, {});
    for (const samples::GridQuery& query : *queries) {
      const auto locate = [&](const FilteredView& view, NavLocation& start, NavLocation& end) {
        start = location_for(view, query.from, 2);
        if (start.found()) end = view.destination(start, query.to, 0, false).location;
        return end.found();
      };
      Query found{.optimum = query.optimum};
      if (locate(*view_, found.start, found.end) && locate(theirs, found.detour_start, found.detour_end)) {
        queries_.push_back(found);
      }
    }
    return {};
  }

  template <typename Run>
  double seconds_of_all(const Run& run) {
    return seconds_of([&] { std::for_each(queries_.begin(), queries_.end(), run); });
  }

  /// Like findPath: from two polygons and points to a list of polygons.
  void search(const Query& query) {
    PolyList chain = search_.empty_chain();
    if (!trace_straight(*view_, query.start, query.end, chain)) {
      search_.begin(*view_, query.end);
      search_.seek(query.start);
      search_.run();
      chain.step_to(query.start.poly);
      search_.trace(search_.first_node(), chain);
    }
    benchmark::DoNotOptimize(chain.back());
  }

  int find_path(const Query& query) {
    const auto ref = [&](const NavLocation& location) {
      return detour_ref(data_of(*detour_source_).mesh, *detour_, location.poly);
    };
    int count = 0;
    detour_query_.findPath(ref(query.detour_start), ref(query.detour_end), &query.detour_start.at.x,
                           &query.detour_end.at.x, &filter_, refs_.data(), &count, kMostPolys);
    return count;
  }

  double our_length(const Query& query) { return query_->path(query.start.at, query.end.at)->length; }

  double detour_length(const Query& query) {
    int count = 0;
    detour_query_.findStraightPath(&query.detour_start.at.x, &query.detour_end.at.x, refs_.data(),
                                   find_path(query), &corners_[0].x, nullptr, nullptr, &count, kMostPolys);
    double total = 0;
    for (int corner = 1; corner < count; ++corner) total += length(corners_[corner] - corners_[corner - 1]);
    return total;
  }

  void report_lengths(benchmark::State& state) {
    double our_total = 0;
    double their_total = 0;
    double our_worst = 0;
    double their_worst = 0;
    for (const Query& query : queries_) {
      if (query.optimum < kLeastLength) continue;
      const double ours = our_length(query);
      const double theirs = detour_length(query);
      our_total += ours;
      their_total += theirs;
      our_worst = std::max(our_worst, ours / query.optimum);
      their_worst = std::max(their_worst, theirs / query.optimum);
    }
    state.counters["length_over_detour"] = our_total / their_total;
    if (navigation(*world_)->obstacle_count() > 0) return;  // The file's optimum is for the bare map.
    state.counters["worst_over_grid"] = our_worst;
    state.counters["detour_worst_over_grid"] = their_worst;
  }

  std::optional<World> world_;
  std::optional<NavQuery> query_;
  const FilteredView* view_ = nullptr;
  Arena arena_{default_allocator()};
  AStarSearch search_;
  std::optional<NavMesh> detour_source_;
  DetourMesh detour_;
  dtNavMeshQuery detour_query_;
  dtQueryFilter filter_;
  std::vector<dtPolyRef> refs_ = std::vector<dtPolyRef>(kMostPolys);
  std::vector<Vec3> corners_ = std::vector<Vec3>(kMostPolys);
  std::vector<Query> queries_;
  double preprocessing_ = 0;
  std::size_t table_bytes_ = 0;
};

/// The arguments are the map, and whether it has obstacles.
void paths(benchmark::State& state) {
  static std::map<std::int64_t, double> ratios[2];
  const char* folder = std::getenv("THRONG_TEST_DATA");
  if (folder == nullptr) {
    state.SkipWithError("set THRONG_TEST_DATA to a folder that holds grids/*.map and *.map.scen");
    return;
  }
  const char* map = kMaps[state.range(0)];
  Contest contest;
  if (const Status status =
          contest.set_up(std::string(folder) + "/grids/" + map + ".map", state.range(1) != 0);
      !status) {
    state.SkipWithError(status.message());
    return;
  }
  state.SetLabel(map);
  contest.report(state);

  auto& so_far = ratios[state.range(1)];
  so_far[state.range(0)] = state.counters["times_faster"];
  if (so_far.size() < std::size(kMaps)) return;
  double product = 1;
  for (const auto& [index, ratio] : so_far) product *= ratio;
  state.counters["geometric_mean_times_faster"] = std::pow(product, 1.0 / std::size(kMaps));
}
BENCHMARK(paths)
    ->ArgNames({"map", "obstacles"})
    ->ArgsProduct({benchmark::CreateDenseRange(0, std::size(kMaps) - 1, 1), {0, 1}})
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng
