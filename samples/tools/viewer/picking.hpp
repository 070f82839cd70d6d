// What is under the mouse.
#pragma once

#include <optional>
#include <vector>

#include "scene/level.hpp"
#include "throng/world.hpp"
#include "viewer/camera.hpp"

namespace throng::samples {

/// The agent nearest to the pixel, or null if none is close.
AgentId pick_agent(const World& world, const Camera& camera, Pixel at);
std::vector<AgentId> pick_agents(const World& world, const Camera& camera, const Area& box);

/// The first floor that the pixel's ray meets, or else the plane of the camera's target.
std::optional<Vec3> pick_ground(const Level& level, const Camera& camera, Pixel at);

}  // namespace throng::samples
