// The stored forms of a navmesh.
#pragma once

#include <cstddef>
#include <span>

#include "base/stream.hpp"
#include "jobs/jobs.hpp"
#include "mesh/navmesh_data.hpp"
#include "mesh/tile_draft.hpp"

namespace throng {

// The parts that chunk files share.
void write_grid(const Mesh& mesh, Writer& writer);
Status read_grid(Reader reader, Mesh& mesh);
void write_tile(const TileDraft& draft, Writer& writer);
void read_tile(Reader& reader, TileDraft& draft);
void write_sight(std::span<const std::shared_ptr<const Tile>> tiles, Writer& writer);
/// Also sets Mesh::has_sight.
Status read_sight(const Container& file, std::span<TileDraft> drafts, Mesh& mesh);
/// A section with the flags of all polygons and then of all links, unless all are plain.
void write_flags(std::span<const std::shared_ptr<const Tile>> tiles, std::span<const MeshLink> links,
                 Writer& writer);
Status read_flags(const Container& file, std::span<TileDraft> drafts, std::span<MeshLink> links);

/// Writes the sections of a .navmesh file, or hashes them. It leaves out the flags, which release 1.0 did not
/// keep, so that a save of that release still knows its level.
void write_navmesh(const MeshSource& data, Writer& writer);

Result<MeshSource> read_navmesh(std::span<const std::byte> bytes, Jobs& jobs);

/// Whether the bytes start like a file of RecastDemo's or a tile of Detour's.
bool is_detour_file(std::span<const std::byte> bytes);
Result<MeshSource> read_detour_file(std::span<const std::byte> bytes, Jobs& jobs);

}  // namespace throng
