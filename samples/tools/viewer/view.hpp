#pragma once

#include <cstdint>
#include <optional>

#include "viewer/camera.hpp"
#include "viewer/coloring.hpp"

namespace throng::samples {

/// What a click on the scene does.
enum class Tool : std::uint8_t { select, send, obstacle, noise };

inline constexpr float kSlowest = 0.125F, kFastest = 16;

/// How the user looks at a session. The panels, keys and mouse all change this.
struct View {
  Camera camera;
  Bounds extent;  ///< Of the whole scene.
  bool follows = false;

  Tool tool = Tool::select;
  float obstacle_width = 3;  ///< Metres.
  float noise_range = 20;    ///< Metres.
  std::optional<Area> box;   ///< That is being dragged round agents.

  ColorBy color_by = ColorBy::state;
  Coloring coloring;
  bool shows_level = true, shows_navmesh = true, shows_congestion = false;
  bool shows_path = true, shows_neighbors = true, shows_senses = true, shows_knowledge = true;
  bool shows_query = true;
  float budget_ms = 0;

  void show_everything() {
    follows = false;
    camera.frame(extent);
  }
};

}  // namespace throng::samples
