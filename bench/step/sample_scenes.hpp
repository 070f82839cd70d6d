#pragma once

#include <string>

#include "scene/simulation.hpp"

namespace throng::bench {

/// `name` is a file of samples/scenes without its extension.
std::string scene_path(const std::string& name);

/// Each scene's level is baked once for the whole program.
Result<samples::Simulation> start_scene(const std::string& name, Scheduler* scheduler = nullptr,
                                        Isa isa = Isa::best);

}  // namespace throng::bench
