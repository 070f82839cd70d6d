#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "command/view.hpp"

namespace throng::samples {
namespace {

/// Hands the command line to the viewer's own program. Returns only if that fails.
Status become_viewer(char** arguments) {
  // Beside this program where the system tells where that is, or else a name to look up on the PATH.
  std::error_code unknown;
  std::string path =
      (std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path() / "throng-view").string();
  arguments[0] = path.data();
  execvp(path.c_str(), arguments);
  if (errno != ENOENT) return Status::error(StatusCode::io, "%s: %s", path.c_str(), std::strerror(errno));
  return Status::error(
      StatusCode::unsupported,
      "the viewer (%s) is not built: run ./dev view, or install libimgui-dev, libsdl2-dev, libgl-dev and "
      "pkg-config, then configure and build again",
      path.c_str());
}

void add_commands(CommandLine& line) {
  for (const auto add : {add_run, add_bake, add_path, add_wander, add_compile, add_tick, add_check})
    add(line);
  add_view(line, [&line](ViewOptions&) { return become_viewer(line.arguments); });
#ifdef THRONG_HAS_EVOLUTION
  add_evolve(line);
#endif
}

}  // namespace
}  // namespace throng::samples

int main(int count, char** arguments) {
  return throng::samples::CommandLine::main(count, arguments, throng::samples::add_commands);
}
