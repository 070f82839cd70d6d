#include <chrono>
#include <cmath>
#include <cstdio>
#include <filesystem>

#include "command/inputs.hpp"
#include "scene/bake_output.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

struct BakeOptions {
  LevelInput level;
  std::string output, picture;
  std::size_t parts = 8;
  std::uint32_t chunk_tiles = 0;
};

Status explain(const BakeOptions& options, const Level& level, const BakeDef& def) {
  const NavMesh& mesh = level.meshes.front();
  const Result<BakeReport> report =
      level.came_baked ? explain_bake(mesh) : explain_bake(mesh, level.geometry, for_upright_geometry(def));
  THRONG_TRY(report);
  if (options.parts > 0) {
    std::fputs(text_of(*report, options.parts).c_str(), stdout);
    if (level.came_baked && report->parts.size() > 1)
      std::puts("  a baked level has no triangles to find gaps on");
  }
  if (report->floor_faces_down) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: warning: most floor faces downwards and was left out; try --winding %s\n",
                 options.level.path().c_str(),
                 def.winding == Winding::clockwise ? "counter-clockwise" : "clockwise");
  }
  if (options.picture.empty()) return {};
  return save_bake_picture(options.picture, std::filesystem::path(options.level.path()).filename().string(),
                           mesh, *report);
}

/// Each beside the output, as NAME.COLUMN_ROW.navchunk. The output goes last, so it never names chunks that
/// are not there.
Status save_chunks(const BakeOptions& options, const NavMesh& mesh) {
  const auto [low, high] = mesh.grid();
  const auto count = [&](float metres) {
    return (std::lround(metres / mesh.tile_size()) + options.chunk_tiles - 1) / options.chunk_tiles;
  };
  const float side = mesh.tile_size() * options.chunk_tiles;
  const std::string stem = std::filesystem::path(options.output).replace_extension().string();
  for (long row = 0; row < count(high.z - low.z); ++row) {
    for (long column = 0; column < count(high.x - low.x); ++column) {
      const Vec3 corner = low + Vec3{side * column, 0, side * row};
      const Result<NavChunk> chunk = NavChunk::cut(mesh, {corner, corner + Vec3{side, 0, side}});
      THRONG_TRY(chunk);
      THRONG_TRY(chunk->save(formatted("%s.%ld_%ld.navchunk", stem.c_str(), column, row).c_str()));
    }
  }
  const Result<NavMesh> index = mesh.without_tiles();
  THRONG_TRY(index);
  THRONG_TRY(index->save(options.output.c_str()));
  std::printf("%s.COLUMN_ROW.navchunk: %ld by %ld chunks of %g m, from (%g, %g)\n", stem.c_str(),
              count(high.x - low.x), count(high.z - low.z), side, low.x, low.z);
  return {};
}

Result<Exit> bake(BakeOptions& options) {
  const char* output = options.output.c_str();
  // Levels are told apart by their extension. This also keeps a slip from overwriting the level.
  if (extension_of(options.output) != ".navmesh") {
    return Status::error(StatusCode::invalid_argument, "%s: the output's name must end in .navmesh", output);
  }
  THRONG_TRY(check_writable(options.output));
  THRONG_TRY(check_outputs({options.level.path(), options.output}, {options.picture}));
  const auto start = std::chrono::steady_clock::now();
  BakeDef def;
  const Result<Level> level = options.level.load(def);
  THRONG_TRY(level);
  const NavMesh& mesh = level->meshes.front();
  THRONG_TRY(options.chunk_tiles > 0 ? save_chunks(options, mesh) : mesh.save(output));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%s: %u polygons, %.1f square metres, radius %g m, cell %g m, in %.2f s\n", output,
              mesh.polygon_count(), mesh.walkable_area(), mesh.agent_radius(), mesh.cell(), taken.count());
  if (options.parts > 0 || !options.picture.empty()) THRONG_TRY(explain(options, *level, def));
  return Exit::done;
}

}  // namespace

void add_bake(CommandLine& line) {
  const auto given = std::make_shared<BakeOptions>();
  line.command("bake", "Bake a level into a navmesh file, and explain what is connected",
               [given] { return bake(*given); });
  given->level.add_options(line);
  line.text("-o,--output", "OUT.navmesh", given->output, "The file to write").required();
  line.whole("--chunks", 1, 65535, into(given->chunk_tiles),
             "Write the tiles for streaming, in files of this many each way, and the output without them");
  line.whole("--parts", 0, 1000000000, into(given->parts),
             "How many connected parts to list; 0 makes no report (8)");
  line.text("--picture", "FILE.png", given->picture, "Draw the parts, and where they nearly meet");
}

}  // namespace throng::samples
