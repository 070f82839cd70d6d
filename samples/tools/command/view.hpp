// The options of `throng view`, which both the command and the viewer's own program parse.
#pragma once

#include "command/inputs.hpp"

namespace throng::samples {

struct ViewOptions {
  SceneInput input;
  bool paused = false;
  float budget_ms = 1000.0F / 60;
  std::uint32_t rewind_megabytes = 512;
  std::string status;
};

inline void add_view(CommandLine& line, const std::function<Status(ViewOptions&)>& view) {
  const auto given = std::make_shared<ViewOptions>();
  line.command("view", "Watch a scene in a window, and inspect and order its agents", [=]() -> Result<Exit> {
    THRONG_TRY(view(*given));
    return Exit::done;
  });
  given->input.add_options(line, false);
  line.flag("--paused", given->paused, "Start paused");
  line.real("--budget", 0.1, 100, into(given->budget_ms), "The chart's frame budget in ms (16.7)");
  line.whole("--rewind-mb", 0, 1000000, into(given->rewind_megabytes), "Memory for rewinding (512)");
  line.text("--status", "F.txt", given->status, "Keep what the window shows in a file, for scripts");
}

}  // namespace throng::samples
