// The stored forms of a navmesh.
#pragma once

#include <cstddef>
#include <span>

#include "base/stream.hpp"
#include "jobs/jobs.hpp"
#include "mesh/navmesh_data.hpp"

namespace throng {

/// Writes the sections of a .navmesh file, or hashes them.
void write_navmesh(const MeshSource& data, Writer& writer);

Result<MeshSource> read_navmesh(std::span<const std::byte> bytes, Jobs& jobs);

/// Whether the bytes start like a file of RecastDemo's or a tile of Detour's.
bool is_detour_file(std::span<const std::byte> bytes);
Result<MeshSource> read_detour_file(std::span<const std::byte> bytes, Jobs& jobs);

}  // namespace throng
