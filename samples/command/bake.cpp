#include <chrono>
#include <cstdio>

#include "command/inputs.hpp"
#include "scene/text.hpp"
#include "scene/try.hpp"

namespace throng::samples {
namespace {

struct BakeOptions {
  LevelInput level;
  std::string output;
};

Result<Exit> bake(BakeOptions& options) {
  const char* output = options.output.c_str();
  // Levels are told apart by their extension. This also keeps a slip from overwriting the level.
  if (extension_of(options.output) != ".navmesh") {
    return Status::error(StatusCode::invalid_argument, "%s: the output's name must end in .navmesh", output);
  }
  RETURN_IF_FAILED(check_writable(options.output));
  const auto start = std::chrono::steady_clock::now();
  const Result<NavMesh> mesh = options.level.load();
  RETURN_IF_FAILED(mesh);
  RETURN_IF_FAILED(mesh->save(output));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%s: %u polygons, %.1f square metres, radius %g m, cell %g m, in %.2f s\n", output,
              mesh->polygon_count(), mesh->walkable_area(), mesh->agent_radius(), mesh->cell(),
              taken.count());
  return Exit::done;
}

}  // namespace

Command bake_command() {
  const auto given = std::make_shared<BakeOptions>();
  Command command{"bake", "Bake a level into a navmesh file", {}, [given] { return bake(*given); }};
  given->level.add_options(command.options);
  command.options.push_back(
      text_option("-o,--output", "OUT.navmesh", given->output, "The file to write").required());
  return command;
}

}  // namespace throng::samples
