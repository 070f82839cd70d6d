#pragma once

#include "gltf/buffers.hpp"

namespace throng::gltf {

/// Adds the triangles of the default scene, as a viewer shows it before any animation.
void read_scene(const JsonValue& root, Buffers& buffers, Geometry& geometry);

}  // namespace throng::gltf
