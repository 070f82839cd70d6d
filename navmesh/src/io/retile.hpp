#pragma once

#include <vector>

#include "mesh/tile_draft.hpp"

namespace throng {

/// Sorts another tool's polygons into tiles, and sets the grid of `mesh`. It comes with that tool's
/// origin and tile size, which are kept where they suit us. Polygons that cross a border are cut there.
Status retile(const std::vector<PolyDraft>& polys, Mesh& mesh, std::vector<TileDraft>& drafts);

}  // namespace throng
