// One reader for each format. Errors give the place within the file; the caller adds its name.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "throng/geometry.hpp"
#include "throng/status.hpp"

namespace throng {

/// Whether a material's name says that it does not block sight.
bool names_see_through(std::string_view material);

Status read_obj(std::string_view text, Geometry& geometry);
Status read_grid_map(std::string_view text, Geometry& geometry);
/// Either form, told apart by content. Buffers in other files are sought in `folder`.
Status read_gltf(std::span<const std::byte> bytes, const std::string& folder, Geometry& geometry);

inline Status too_many_triangles() {
  return Status::error(StatusCode::capacity, "the level has over %zu triangles, which is the limit",
                       kMaxTriangles);
}

}  // namespace throng
