#include <cstdio>

#include "command/inputs.hpp"
#include "throng/nav_query.hpp"

namespace throng::samples {
namespace {

constexpr std::uint32_t kMostPoints = 10000000;

struct WanderOptions {
  LevelInput level;
  Vec3 from;
  WanderDef def;
  std::uint32_t count = 1;
  std::uint64_t seed = 1;
};

Result<Exit> wander(WanderOptions& options) {
  const Result<NavMesh> mesh = options.level.load();
  THRONG_TRY(mesh);
  auto query = NavQuery::create(*mesh);
  THRONG_TRY(query);
  THRONG_TRY(query->nearest(options.from).status().at("--from"));
  query->seed(options.seed);
  std::vector<Vec3> points(options.count);
  const auto found = query->wander(options.from, options.def, points);
  THRONG_TRY(found);

  std::puts("x,y,z");
  for (const Vec3 point : std::span(points).first(*found))
    std::printf("%.4f,%.4f,%.4f\n", point.x, point.y, point.z);
  if (*found == points.size()) return Exit::done;
  std::fprintf(
      stderr,
      "throng: found only %zu of %zu points; too little ground in reach suits the method and --range\n",
      *found, points.size());
  return Exit::check_failed;
}

}  // namespace

void add_wander(CommandLine& line) {
  const auto given = std::make_shared<WanderOptions>();
  line.command("wander", "Pick random reachable points, and print CSV", [given] { return wander(*given); });
  given->level.add_options(line);
  WanderDef& def = given->def;
  line.point("--from", into(given->from), "Where the agent stands").required();
  line.choice("--method", {"circle", "anywhere", "random-path", "within-cost", "breadth-first"},
              into(def.method), "How to pick (circle)");
  line.real("--range", 0, 1e6, into(def.range), "Metres, path cost or polygons, by method (10)");
  line.real("--spread", 0, 1e6, into(def.spread), "random-path: how much more than --range it may cost (0)");
  line.point("--away", into(def.away), "random-path: a direction to head away from");
  line.whole("--count", 1, kMostPoints, into(given->count), "How many points (1)");
  line.whole("--seed", 0, UINT64_MAX, into(given->seed), "The random seed (1)");
}

}  // namespace throng::samples
