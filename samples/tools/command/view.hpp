// The options of `throng view`, which checks them and hands them to the viewer's own program.
#pragma once

#include "command/inputs.hpp"

namespace throng::samples {

struct ViewOptions {
  SceneInput input;
  bool paused = false;
  float budget_ms = 1000.0F / 60;
  std::uint32_t rewind_megabytes = 512;
  std::string status;

  /// They write to this object, which must stay put.
  std::vector<Option> options();
};

}  // namespace throng::samples
