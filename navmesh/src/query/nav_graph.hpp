// A mesh with all that queries and the step work out ahead, tile by tile, packed for few cache misses.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/prefetch.hpp"
#include "jobs/jobs.hpp"
#include "mesh/mesh.hpp"
#include "query/facets.hpp"

namespace throng {

/// A point on the ground, and its polygon.
struct Place {
  Vec3 at;
  PolyId poly = kNoPoly;

  bool found() const { return poly != kNoPoly; }
};

/// All that a polygon shares with one neighbour, with its ends named as seen on the way out.
struct Gate {
  Vec2 right, left;
  PolyId to;
};

/// A point of a gate where the path search may cross it.
struct GateSpot {
  Vec3 at;
  PolyId to;
};

inline constexpr std::uint32_t kLandmarks = 16;

/// Path distances to the landmarks, in units of GroundMap::mark_unit().
struct alignas(16) Marks {
  std::array<std::int16_t, kLandmarks> to;
};

/// Metres round a polygon within which its list of walls is complete.
inline constexpr float kWallReach = 1.5F;
/// Of walls, and of spots. It bounds the memory where a mesh is absurdly fine.
inline constexpr std::size_t kMaxPerPoly = 4096;

struct alignas(32) Cell {
  std::uint32_t first_gate, first_wall, first_spot, first_facet;
  std::uint16_t gate_count, wall_count, spot_count, facet_count;
  std::uint8_t area;
  float size;  ///< Square metres, seen from above.
};

struct Box {
  Vec3 low, high;
};

/// What is worked out for one tile. It depends on the tile, and for walls on those within kWallReach.
struct Patch {
  std::vector<Outline> outlines;
  std::vector<Cell> cells;
  std::vector<Box> boxes;
  std::vector<Gate> gates;
  std::vector<Wall> walls;
  std::vector<GateSpot> spots;
  std::vector<Marks> marks;  ///< One for each spot.
  std::shared_ptr<const TileFacets> facets;

  /// A square grid over the tile; each bucket lists the polygons whose boxes touch it.
  std::uint32_t side = 1;
  std::vector<std::uint32_t> bucket_starts;
  std::vector<std::uint16_t> bucket_polys;

  std::size_t bytes() const;
};

/// Everything but the marks. `facets`, if given, are those of a tile with the same polygons.
Patch make_patch(const Mesh& mesh, std::uint32_t tile, std::shared_ptr<const TileFacets> facets = nullptr);

/// Copies share their patches.
class GroundMap {
 public:
  GroundMap(Mesh mesh, std::vector<std::shared_ptr<const Patch>> patches, float mark_unit);
  /// Takes on a changed mesh, given a new patch for each of `tiles`. It allocates nothing.
  void replace(const Mesh& mesh, std::span<const std::uint32_t> tiles,
               std::span<const std::shared_ptr<const Patch>> patches);

  const Mesh& mesh() const { return mesh_; }
  const Patch& patch(std::uint32_t tile) const { return *patches_[tile]; }
  const std::shared_ptr<const Patch>& shared_patch(std::uint32_t tile) const { return patches_[tile]; }
  std::uint32_t tile_count() const { return static_cast<std::uint32_t>(patches_.size()); }

  const Outline& outline(PolyId id) const { return view(id).outlines[index_of(id)]; }
  const Cell& cell(PolyId id) const { return view(id).cells[index_of(id)]; }
  const Box& box(PolyId id) const { return patch(tile_of(id)).boxes[index_of(id)]; }
  std::span<const Gate> gates(PolyId id) const {
    return {view(id).gates + cell(id).first_gate, cell(id).gate_count};
  }
  /// Those within kWallReach of the polygon, over the ground.
  std::span<const Wall> walls_near(PolyId id) const {
    return {view(id).walls + cell(id).first_wall, cell(id).wall_count};
  }
  std::span<const GateSpot> spots(PolyId id) const {
    return {view(id).spots + cell(id).first_spot, cell(id).spot_count};
  }
  /// Empty where the polygon is level.
  std::span<const Outline> facets(PolyId id) const {
    return {view(id).facets + cell(id).first_facet, cell(id).facet_count};
  }
  const Marks* marks(PolyId id) const { return view(id).marks + cell(id).first_spot; }
  /// Null unless the two are neighbours.
  const Gate* gate(PolyId from, PolyId to) const {
    for (const Gate& gate : gates(from)) {
      if (gate.to == to) return &gate;
    }
    return nullptr;
  }

  /// A large mesh does not stay in the cache. Ask for many polygons' heads, and then for their gates or
  /// walls.
  void prefetch_head(PolyId id) const {
    prefetch_line(&outline(id));
    prefetch_cell(id);
  }
  void prefetch_cell(PolyId id) const { prefetch_line(&cell(id)); }
  void prefetch_gates(PolyId id) const { prefetch_ends(gates(id)); }
  void prefetch_walls(PolyId id) const { prefetch_ends(walls_near(id)); }

  /// Counts the polygons from 0 across all tiles.
  std::uint32_t number(PolyId id) const { return view(id).polys_before + index_of(id); }
  std::uint32_t poly_count() const { return poly_count_; }
  std::uint32_t spot_count() const { return spot_count_; }
  /// Metres within which points count as one: a few times the rounding of the furthest coordinate.
  float tolerance() const { return tolerance_; }
  float mark_unit() const { return mark_unit_; }
  /// A bit for each area that some polygon has, or had before carving.
  std::uint64_t areas() const { return areas_; }

  template <typename Visit>
  void for_each_poly(const Visit& visit) const {
    for (std::uint32_t tile = 0; tile < tile_count(); ++tile) {
      for (std::uint32_t index = 0; index < patch(tile).cells.size(); ++index) visit(poly_id(tile, index));
    }
  }
  template <typename Visit>
  void for_each_tile_near(Vec2 low, Vec2 high, const Visit& visit) const;
  /// Visits at least the polygons whose boxes touch the rectangle, some more than once.
  template <typename Visit>
  void for_each_poly_near(Vec2 low, Vec2 high, const Visit& visit) const;

  /// Of what `shared`, if given, does not hold too.
  std::size_t bytes(const GroundMap* shared = nullptr) const;

 private:
  struct alignas(64) View {
    const Outline* outlines;
    const Cell* cells;
    const Gate* gates;
    const Wall* walls;
    const GateSpot* spots;
    const Marks* marks;
    const Outline* facets;
    std::uint32_t polys_before;
  };

  template <typename T>
  static void prefetch_ends(std::span<const T> list) {
    if (list.empty()) return;
    prefetch_line(&list.front());
    prefetch_line(&list.back());
  }
  const View& view(PolyId id) const { return views_[tile_of(id)]; }
  void index_patches();
  /// The rectangle is in tiles from the origin, as is the corner that `visit` gets with each tile.
  template <typename Visit>
  void for_each_square_near(Vec2 low, Vec2 high, const Visit& visit) const;

  Mesh mesh_;
  std::vector<std::shared_ptr<const Patch>> patches_;
  std::vector<View> views_;
  std::uint32_t poly_count_ = 0;
  std::uint32_t spot_count_ = 0;
  std::uint64_t areas_ = 0;
  float tolerance_ = 0;
  float mark_unit_;
};

/// Which of `count` unit steps from 0 holds `value`; the outermost hold all beyond them.
inline std::uint32_t step_at(float value, std::uint32_t count) {
  return static_cast<std::uint32_t>(std::clamp(value, 0.0F, static_cast<float>(count - 1)));
}

/// A point in tiles from the mesh's origin.
inline Vec2 in_tiles(const Mesh& mesh, Vec2 point) { return (point - mesh.origin) * (1 / mesh.tile_size); }

/// Visits the buckets of a tile that a rectangle touches. Its corners are in tiles from the tile's own.
template <typename Visit>
void for_each_bucket(std::uint32_t side, Vec2 low, Vec2 high, const Visit& visit) {
  const auto scale = static_cast<float>(side);
  const std::uint32_t first_x = step_at(low.x * scale, side);
  const std::uint32_t last_x = step_at(high.x * scale, side);
  const std::uint32_t last_z = step_at(high.z * scale, side);
  for (std::uint32_t z = step_at(low.z * scale, side); z <= last_z; ++z) {
    for (std::uint32_t x = first_x; x <= last_x; ++x) visit(z * side + x);
  }
}

template <typename Visit>
void GroundMap::for_each_square_near(Vec2 low, Vec2 high, const Visit& visit) const {
  const std::uint32_t last_row = step_at(high.z, mesh_.rows);
  const std::uint32_t last_column = step_at(high.x, mesh_.columns);
  for (std::uint32_t row = step_at(low.z, mesh_.rows); row <= last_row; ++row) {
    for (std::uint32_t column = step_at(low.x, mesh_.columns); column <= last_column; ++column) {
      visit(row * mesh_.columns + column, Vec2{static_cast<float>(column), static_cast<float>(row)});
    }
  }
}

template <typename Visit>
void GroundMap::for_each_tile_near(Vec2 low, Vec2 high, const Visit& visit) const {
  for_each_square_near(in_tiles(mesh_, low), in_tiles(mesh_, high),
                       [&](std::uint32_t tile, Vec2 /*corner*/) { visit(tile); });
}

template <typename Visit>
void GroundMap::for_each_poly_near(Vec2 low, Vec2 high, const Visit& visit) const {
  low = in_tiles(mesh_, low);
  high = in_tiles(mesh_, high);
  for_each_square_near(low, high, [&](std::uint32_t tile, Vec2 corner) {
    const Patch& held = patch(tile);
    for_each_bucket(held.side, low - corner, high - corner, [&](std::uint32_t bucket) {
      for (std::uint32_t at = held.bucket_starts[bucket]; at < held.bucket_starts[bucket + 1]; ++at) {
        visit(poly_id(tile, held.bucket_polys[at]));
      }
    });
  });
}

}  // namespace throng
