#include "command/view.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace throng::samples {
namespace {

constexpr const char* kViewer = "throng-view";

/// Beside this program where the system tells where that is, or else a name to look up on the PATH.
std::string viewer_path() {
  std::error_code unknown;
  return (std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path() / kViewer).string();
}

/// Returns only if it fails.
Status become_viewer(std::vector<std::string>& pairs) {
  std::string path = viewer_path();
  std::vector<char*> arguments{path.data()};
  for (std::string& word : pairs) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(path.c_str(), arguments.data());
  if (errno != ENOENT) return Status::error(StatusCode::io, "%s: %s", path.c_str(), std::strerror(errno));
  return Status::error(
      StatusCode::unsupported,
      "the viewer (%s) is not built: run ./dev view, or install libimgui-dev, libsdl2-dev, libgl-dev and "
      "pkg-config, then configure and build again",
      path.c_str());
}

}  // namespace

std::vector<Option> ViewOptions::options() {
  std::vector<Option> all;
  input.add_options(all);
  std::erase_if(all, [](const Option& option) { return option.names == "--seconds"; });
  all.insert(all.end(),
             {flag_option("--paused", paused, "Start paused"),
              real_option("--budget", 0.1, 100, into(budget_ms), "The chart's frame budget in ms (16.7)"),
              whole_option("--rewind-mb", 0, 1000000, into(rewind_megabytes), "Memory for rewinding (512)"),
              text_option("--status", "F.txt", status, "Keep what the window shows in a file, for scripts")});
  return all;
}

Command view_command() {
  const auto given = std::make_shared<ViewOptions>();
  const auto pairs = std::make_shared<std::vector<std::string>>();
  Command command{"view", "Watch a scene in a window, and inspect and order its agents", given->options(),
                  [given, pairs]() -> Result<Exit> { return become_viewer(*pairs); }};
  for (Option& option : command.options) {
    option.take = [pairs, names = option.names, check = option.take](const std::string& text) {
      pairs->insert(pairs->end(), {names, text});
      return check(text);
    };
  }
  return command;
}

}  // namespace throng::samples
