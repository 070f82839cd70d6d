// Reads levels from files. Errors name the file, the line or element, and the cause.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "throng/navmesh.hpp"

namespace throng {

/// Reads .obj, .gltf, .glb or a Moving AI .map, chosen by the extension in either case.
Result<Geometry> load_geometry(const char* path);

/// The same from memory. `path` gives the format, the name in errors, and the folder of a glTF's buffers.
Result<Geometry> parse_geometry(std::span<const std::byte> bytes, const char* path);

/// Any level: bakes what load_geometry() reads, and loads a .navmesh or RecastDemo .bin as it is.
Result<NavMesh> load_level(const char* path, const BakeDef& def = {});

/// The width and the height, in cells, that a Moving AI map's header gives. `text` is from decode_text().
Status parse_map_size(std::string_view text, int& width, int& height);

/// A text file's bytes as UTF-8 without a byte order mark. They must be UTF-8, or UTF-16 with such a mark.
Result<std::string> decode_text(std::span<const std::byte> bytes);

}  // namespace throng
