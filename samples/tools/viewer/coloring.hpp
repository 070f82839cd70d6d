#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scene/simulation.hpp"
#include "throng/debug_draw.hpp"

namespace throng::samples {

enum class ColorBy : std::uint8_t {
  state,  ///< A state machine's state, or a tree's running action. Without behaviors, as `status`.
  status,
  speed,
  group,
  tier,  ///< With the distant agents of each apart.
};

struct Coloring {
  struct Key {
    std::string label;
    Color color;
    std::uint32_t count = 0;
  };

  std::vector<Key> legend;
  std::vector<Color> colors;  ///< Indexed by AgentId::index.
};

Coloring color_agents(const Simulation& simulation, ColorBy mode);

/// The name of an agent's group, for labels.
std::string group_name(const Simulation& simulation, AgentId agent);

}  // namespace throng::samples
