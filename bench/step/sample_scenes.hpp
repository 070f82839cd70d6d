#pragma once

#include <string>

#include "scene/simulation.hpp"

namespace throng::bench {

/// Scenes with the same level, bake and sizes of body share one bake for the whole program.
Result<samples::Simulation> start_scene(samples::Scene scene, Scheduler* scheduler = nullptr,
                                        Isa isa = Isa::best);
/// `name` is a file of samples/scenes without its extension.
Result<samples::Simulation> start_scene(const std::string& name);

}  // namespace throng::bench
