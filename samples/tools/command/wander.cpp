#include <cstdio>
#include <limits>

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

Command wander_command() {
  const auto given = std::make_shared<WanderOptions>();
  Command command{
      "wander", "Pick random reachable points, and print CSV", {}, [given] { return wander(*given); }};
  given->level.add_options(command.options);
  WanderDef& def = given->def;
  command.options.insert(
      command.options.end(),
      {point_option("--from", into(given->from), "Where the agent stands").required(),
       choice_option("--method", {"circle", "anywhere", "random-path", "within-cost", "breadth-first"},
                     into(def.method), "How to pick (circle)"),
       real_option("--range", 0, 1e6, into(def.range), "Metres, path cost or polygons, by method (10)"),
       real_option("--spread", 0, 1e6, into(def.spread),
                   "random-path: how much more than --range it may cost (0)"),
       point_option("--away", into(def.away), "random-path: a direction to head away from"),
       whole_option("--count", 1, kMostPoints, into(given->count), "How many points (1)"),
       whole_option("--seed", 0, std::numeric_limits<std::uint64_t>::max(), into(given->seed),
                    "The random seed (1)")});
  return command;
}

}  // namespace throng::samples
