#include "sight/bake_sight.hpp"

#include <array>

#include "jobs/heap_jobs.hpp"
#include "sight/sight_tile.hpp"
#include "sight/tile_walk.hpp"

namespace throng {
namespace {

/// Each tile has its own copy of a triangle.
constexpr std::size_t kMaxCopies = 5 * kMaxTriangles;

Status check(const Geometry& geometry, float scale) {
  const std::size_t count = geometry.indices.size() / 3;
  if (!geometry.see_through.empty() && geometry.see_through.size() != count) {
    return Status::error(StatusCode::invalid_argument,
                         "the level has %zu triangles but %zu flags in see_through", count,
                         geometry.see_through.size());
  }
  if (geometry.occluders.size() % 3 != 0) {
    return Status::error(StatusCode::invalid_argument,
                         "the level's occluders have %zu corners, not three for each triangle",
                         geometry.occluders.size());
  }
  for (std::size_t index = 0; index < geometry.occluders.size(); ++index) {
    if (in_range(geometry.occluders[index] * scale)) continue;
    return Status::error(StatusCode::invalid_argument,
                         "corner %zu of the occluders is not finite, or is over %g m from the origin", index,
                         kMaxCoordinate);
  }
  return {};
}

/// Calls visit(triangle), in metres with Y up.
template <typename Visit>
void for_each_opaque(const Geometry& geometry, const BakeDef& def, const Visit& visit) {
  const auto upright = [&](Vec3 v) { return (def.up == UpAxis::z ? Vec3{v.x, v.z, -v.y} : v) * def.scale; };
  for (std::size_t first = 0; first < geometry.indices.size(); first += 3) {
    if (!geometry.see_through.empty() && geometry.see_through[first / 3] != 0) continue;
    const auto corner = [&](std::size_t k) {
      return upright(geometry.vertices[geometry.indices[first + k]]);
    };
    visit(Triangle{corner(0), corner(1), corner(2)});
  }
  for (std::size_t first = 0; first < geometry.occluders.size(); first += 3) {
    const Vec3* corners = &geometry.occluders[first];
    visit(Triangle{upright(corners[0]), upright(corners[1]), upright(corners[2])});
  }
}

}  // namespace

Status bake_sight(const Geometry& geometry, const BakeDef& def, const Mesh& grid, std::uint32_t first_tile,
                  std::uint32_t columns, Jobs& jobs, std::span<TileDraft> drafts) {
  THRONG_TRY(check(geometry, def.scale));
  const TileWalk walk(grid);
  const std::uint32_t left = first_tile % grid.columns, top = first_tile / grid.columns;
  const auto rows = static_cast<std::uint32_t>(drafts.size() / columns);
  std::vector<std::vector<Triangle>> by_tile(drafts.size());
  std::size_t copies = 0;
  for_each_opaque(geometry, def, [&](const Triangle& triangle) {
    const auto [low, high] = padded(bounds_around(std::array{triangle.a, triangle.b, triangle.c}));
    const TileWalk::Run across = walk.columns(low.x, high.x), down = walk.rows(low.z, high.z);
    for (std::uint32_t row = std::max(down.first, top);
         row <= down.last && row < top + rows && copies <= kMaxCopies; ++row) {
      for (std::uint32_t column = std::max(across.first, left);
           column <= across.last && column < left + columns; ++column, ++copies) {
        by_tile[(row - top) * columns + column - left].push_back(triangle);
      }
    }
  });
  if (copies > kMaxCopies) {
    return Status::error(StatusCode::capacity,
                         "too many triangles that block sight cross too many tiles: raise tile_size");
  }
  for_each_on_heap(jobs, "sight", static_cast<std::uint32_t>(drafts.size()),
                   [&](std::uint32_t tile, std::uint32_t /*worker*/) {
                     drafts[tile].tile.sight = build_sight_tile(std::move(by_tile[tile]));
                   });
  return {};
}

}  // namespace throng
