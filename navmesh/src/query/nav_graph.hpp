// A mesh with all that queries and the step work out ahead, tile by tile, packed for few cache misses.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <memory>
#include <span>

#include "base/prefetch.hpp"
#include "jobs/jobs.hpp"
#include "mesh/bounds.hpp"
#include "query/facets.hpp"

namespace throng {

/// A point on the ground, and its polygon.
struct NavLocation {
  Vec3 at;
  PolyId poly = kNoPoly;

  bool found() const { return poly != kNoPoly; }
};

/// A point of a portal where the path search may cross it.
struct PortalNode {
  Vec3 at;
  PolyId to;
};

inline constexpr std::uint32_t kLandmarks = 16;

/// Path distances to the landmarks, in units of NavGraph::landmark_unit().
struct alignas(16) LandmarkDistances {
  std::array<std::int16_t, kLandmarks> to;
};

/// Metres round a polygon within which its list of walls is complete.
inline constexpr float kWallReach = 1.5F;
/// Of walls, and of portal nodes. It bounds the memory where a mesh is absurdly fine.
inline constexpr std::size_t kMaxPerPoly = 4096;

struct alignas(32) PolyInfo {
  std::uint32_t first_portal, first_wall, first_portal_node, first_facet;
  std::uint16_t portal_count, wall_count, portal_node_count, facet_count;
  std::uint8_t area;
  std::uint16_t width_mm;  ///< Of the ground at its centre, from wall to wall; or the greatest value.
  float size;              ///< Square metres, seen from above.
};

/// What is worked out for one tile. It depends on the tile, and for walls on those within kWallReach.
struct TileData {
  std::vector<Outline> outlines;
  std::vector<PolyInfo> infos;
  std::vector<Bounds> boxes;
  std::vector<Portal> portals;  ///< Unlike a Tile, it has just one for each neighbour of a polygon.
  std::vector<Wall> walls;
  std::vector<PortalNode> portal_nodes;
  std::vector<LandmarkDistances> landmark_distances;  ///< One for each portal node.
  std::shared_ptr<const TileFacets> facets;

  /// A square grid over the tile; each bucket lists the polygons whose boxes touch it.
  std::uint32_t side = 1;
  std::vector<std::uint32_t> bucket_starts;
  std::vector<std::uint16_t> bucket_polys;

  std::size_t bytes() const;
};

/// Everything but the landmark distances. `facets`, if given, are those of a tile with the same polygons.
TileData make_tile_data(const Mesh& mesh, std::uint32_t tile,
                        std::shared_ptr<const TileFacets> facets = nullptr);

/// Copies share their tile data.
class NavGraph {
 public:
  NavGraph(Mesh mesh, std::vector<std::shared_ptr<const TileData>> data, float landmark_unit);
  /// Takes on a changed mesh, given new tile data for each of `tiles`. It allocates nothing.
  void replace(const Mesh& mesh, std::span<const std::uint32_t> tiles,
               std::span<const std::shared_ptr<const TileData>> data);

  const Mesh& mesh() const { return mesh_; }
  const TileData& tile_data(std::uint32_t tile) const { return *data_[tile]; }
  const std::shared_ptr<const TileData>& shared_tile_data(std::uint32_t tile) const { return data_[tile]; }
  std::uint32_t tile_count() const { return static_cast<std::uint32_t>(data_.size()); }

  const Outline& outline(PolyId id) const { return arrays_of(id).outlines[index_of(id)]; }
  const PolyInfo& info(PolyId id) const { return arrays_of(id).infos[index_of(id)]; }
  const Bounds& box(PolyId id) const { return tile_data(tile_of(id)).boxes[index_of(id)]; }
  std::span<const Portal> portals(PolyId id) const {
    return {arrays_of(id).portals + info(id).first_portal, info(id).portal_count};
  }
  /// Those within kWallReach of the polygon, over the ground.
  std::span<const Wall> walls_near(PolyId id) const {
    return {arrays_of(id).walls + info(id).first_wall, info(id).wall_count};
  }
  std::span<const PortalNode> portal_nodes(PolyId id) const {
    return {arrays_of(id).portal_nodes + info(id).first_portal_node, info(id).portal_node_count};
  }
  /// Empty where the polygon is level.
  std::span<const Outline> facets(PolyId id) const {
    return {arrays_of(id).facets + info(id).first_facet, info(id).facet_count};
  }
  const LandmarkDistances* landmark_distances(PolyId id) const {
    return arrays_of(id).landmark_distances + info(id).first_portal_node;
  }
  /// Null unless the two are neighbours.
  const Portal* portal(PolyId from, PolyId to) const {
    for (const Portal& portal : portals(from)) {
      if (portal.to == to) return &portal;
    }
    return nullptr;
  }

  /// A large mesh does not stay in the cache. Ask for many polygons' heads, and then for their portals or
  /// walls.
  void prefetch_head(PolyId id) const {
    prefetch_line(&outline(id));
    prefetch_info(id);
  }
  void prefetch_info(PolyId id) const { prefetch_line(&info(id)); }
  void prefetch_portals(PolyId id) const { prefetch_ends(portals(id)); }
  void prefetch_walls(PolyId id) const { prefetch_ends(walls_near(id)); }

  /// Counts the polygons from 0 across all tiles.
  std::uint32_t number(PolyId id) const { return arrays_of(id).polys_before + index_of(id); }
  std::uint32_t poly_count() const { return poly_count_; }
  std::uint32_t portal_node_count() const { return portal_node_count_; }
  /// Metres within which points count as one: a few times the rounding of the furthest coordinate.
  float tolerance() const { return tolerance_; }
  float landmark_unit() const { return landmark_unit_; }
  /// A bit for each area that some polygon has, or had before carving.
  std::uint64_t areas() const { return areas_; }

  template <typename Visit>
  void for_each_poly(const Visit& visit) const {
    for (std::uint32_t tile = 0; tile < tile_count(); ++tile) {
      for (std::uint32_t index = 0; index < tile_data(tile).infos.size(); ++index)
        visit(poly_id(tile, index));
    }
  }
  template <typename Visit>
  void for_each_tile_near(Vec2 low, Vec2 high, const Visit& visit) const;
  /// Visits at least the polygons whose boxes touch the rectangle, some more than once.
  template <typename Visit>
  void for_each_poly_near(Vec2 low, Vec2 high, const Visit& visit) const;

  /// Of what `shared`, if given, does not hold too.
  std::size_t bytes(const NavGraph* shared = nullptr) const;

 private:
  struct alignas(64) TileArrays {
    const Outline* outlines;
    const PolyInfo* infos;
    const Portal* portals;
    const Wall* walls;
    const PortalNode* portal_nodes;
    const LandmarkDistances* landmark_distances;
    const Outline* facets;
    std::uint32_t polys_before;
  };

  template <typename T>
  static void prefetch_ends(std::span<const T> list) {
    if (list.empty()) return;
    prefetch_line(&list.front());
    prefetch_line(&list.back());
  }
  const TileArrays& arrays_of(PolyId id) const {
    assert(mesh_.contains(id));
    return arrays_[tile_of(id)];
  }
  void index_tiles();
  /// The rectangle is in tiles from the origin, as is the corner that `visit` gets with each tile.
  template <typename Visit>
  void for_each_square_near(Vec2 low, Vec2 high, const Visit& visit) const;

  Mesh mesh_;
  std::vector<std::shared_ptr<const TileData>> data_;
  std::vector<TileArrays> arrays_;
  std::uint32_t poly_count_ = 0;
  std::uint32_t portal_node_count_ = 0;
  std::uint64_t areas_ = 0;
  float tolerance_ = 0;
  float landmark_unit_;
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
void NavGraph::for_each_square_near(Vec2 low, Vec2 high, const Visit& visit) const {
  const std::uint32_t last_row = step_at(high.z, mesh_.rows);
  const std::uint32_t last_column = step_at(high.x, mesh_.columns);
  for (std::uint32_t row = step_at(low.z, mesh_.rows); row <= last_row; ++row) {
    for (std::uint32_t column = step_at(low.x, mesh_.columns); column <= last_column; ++column) {
      visit(row * mesh_.columns + column, Vec2{static_cast<float>(column), static_cast<float>(row)});
    }
  }
}

template <typename Visit>
void NavGraph::for_each_tile_near(Vec2 low, Vec2 high, const Visit& visit) const {
  for_each_square_near(in_tiles(mesh_, low), in_tiles(mesh_, high),
                       [&](std::uint32_t tile, Vec2 /*corner*/) { visit(tile); });
}

template <typename Visit>
void NavGraph::for_each_poly_near(Vec2 low, Vec2 high, const Visit& visit) const {
  low = in_tiles(mesh_, low);
  high = in_tiles(mesh_, high);
  for_each_square_near(low, high, [&](std::uint32_t tile, Vec2 corner) {
    const TileData& held = tile_data(tile);
    for_each_bucket(held.side, low - corner, high - corner, [&](std::uint32_t bucket) {
      for (std::uint32_t at = held.bucket_starts[bucket]; at < held.bucket_starts[bucket + 1]; ++at) {
        visit(poly_id(tile, held.bucket_polys[at]));
      }
    });
  });
}

}  // namespace throng
