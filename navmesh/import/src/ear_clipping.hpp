#pragma once

#include <span>

#include "throng/geometry.hpp"

namespace throng {

/// Adds triangles that cover a face, which lists vertices of `geometry`. It may be concave, have corners on a
/// straight line, and touch itself as a face with a bridged hole does. One that crosses itself ends as a fan.
void triangulate(std::span<const std::uint32_t> face, Geometry& geometry);

}  // namespace throng
