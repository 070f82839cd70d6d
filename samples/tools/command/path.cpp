#include <cstdio>

#include "command/inputs.hpp"
#include "scene/scen_file.hpp"
#include "throng/nav_query.hpp"

namespace throng::samples {
namespace {

struct PathOptions {
  LevelInput level;
  std::string queries;
  std::optional<Vec3> from, to;
  bool nearest = false;
  bool corners = false;
};

Result<std::vector<GridQuery>> queries_of(const PathOptions& options) {
  if (options.queries.empty() && options.from && options.to)
    return std::vector{GridQuery{*options.from, *options.to}};
  if (!options.queries.empty() && !options.from && !options.to) return read_queries(options.queries);
  return Status::error(StatusCode::invalid_argument, "give either --queries, or both --from and --to");
}

void print_path(std::size_t number, const Path& path, bool corners) {
  if (!corners) {
    std::printf("%zu,%s,%.4f\n", number, name_of(path.status), path.length);
    return;
  }
  for (const Vec3 corner : path.corners)
    std::printf("%zu,%.4f,%.4f,%.4f\n", number, corner.x, corner.y, corner.z);
}

Result<Exit> find_paths(PathOptions& options) {
  const auto queries = queries_of(options);
  THRONG_TRY(queries);
  const Result<NavMesh> mesh = options.level.load();
  THRONG_TRY(mesh);
  if (extension_of(options.level.path()) == ".map")
    THRONG_TRY(check_map_size(*queries, options.queries, options.level.path()));
  auto search = NavQuery::create(*mesh);
  THRONG_TRY(search);
  if (options.from) THRONG_TRY(search->nearest(*options.from).status().at("--from"));

  std::puts(options.corners ? "query,x,y,z" : "query,status,length");
  for (std::size_t number = 0; number < queries->size(); ++number) {
    const GridQuery& query = (*queries)[number];
    const Result<Path> path = search->path(query.from, query.to, options.nearest);
    // One start in a wall does not cost the answers to the rest of a file.
    if (path.status().code() != StatusCode::off_ground) THRONG_TRY(path);
    print_path(number, path ? *path : Path{}, options.corners);
  }
  return Exit::done;
}

}  // namespace

void add_path(CommandLine& line) {
  const auto given = std::make_shared<PathOptions>();
  line.command("path", "Find paths, and print CSV", [given] { return find_paths(*given); });
  given->level.add_options(line);
  line.text("--queries", "FILE.scen", given->queries, "Moving AI queries, between cell centres");
  line.point("--from", into(given->from), "The start of one path");
  line.point("--to", into(given->to), "Its goal");
  line.flag("--nearest", given->nearest, "Lead as near as possible to an unreachable goal: partial");
  line.flag("--corners", given->corners, "Print each path's corners instead of its length");
}

}  // namespace throng::samples
