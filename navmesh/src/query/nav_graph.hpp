// A mesh with all that queries and the step work out ahead, tile by tile, packed for few cache misses.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "base/prefetch.hpp"
#include "jobs/jobs.hpp"
#include "mesh/bounds.hpp"
#include "mesh/tile_box.hpp"
#include "query/components.hpp"
#include "query/edge_ring.hpp"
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

/// A wall on the border of an unloaded tile, behind which the ground may go on.
struct Frontier {
  std::uint32_t poly;  ///< Its place in the tile.
  Wall wall;
};

/// What is worked out for one tile. It depends on the tile, and for walls on those within kWallReach.
struct TileData {
  std::vector<Outline> outlines;
  std::vector<PolyInfo> infos;
  std::vector<Bounds> boxes;
  std::vector<std::uint16_t> flags;
  std::vector<Portal> portals;  ///< Unlike a Tile, it has just one for each neighbour of a polygon.
  std::vector<EdgeRing> rings;
  std::vector<Wall> walls;
  std::vector<PortalNode> portal_nodes;
  std::vector<LandmarkDistances> landmark_distances;  ///< One for each portal node.
  /// The most that new ground here shortens the way to each landmark. See landmarks.hpp.
  LandmarkDistances landmark_savings{};
  std::vector<Frontier> frontiers;
  std::shared_ptr<const TileFacets> facets;
  std::shared_ptr<const TileComponents> components;  ///< With every area open.
  GroundKinds kinds;
  bool has_many_floors = false;  ///< Whether three lie over each other anywhere.

  /// A square grid over the tile; each bucket lists the polygons whose boxes touch it.
  std::uint32_t side = 1;
  std::vector<std::uint32_t> bucket_starts;
  std::vector<std::uint16_t> bucket_polys;

  GroundKind kind(std::uint32_t index) const { return {infos[index].area, flags[index]}; }
  std::size_t bytes() const;
};

/// Everything but the landmark distances.
TileData make_tile_data(const Mesh& mesh, std::uint32_t tile);
/// The same, with what still holds taken from `earlier`, which is of the same polygons. Walls are gathered
/// again for those that have a changed tile within kWallReach.
TileData remake_tile_data(const Mesh& mesh, std::uint32_t tile, const TileData& earlier,
                          const std::function<bool(std::uint32_t)>& has_changed);

/// In tiles: how far a change can reach into the lists of walls.
inline std::uint32_t wall_reach_in_tiles(const Mesh& mesh) {
  return static_cast<std::uint32_t>(std::ceil(kWallReach / mesh.tile_size));
}

/// Copies share their tile data.
class NavGraph {
 public:
  /// `bounds` holds all ground that it may ever have.
  NavGraph(Mesh mesh, std::vector<std::shared_ptr<const TileData>> data, float landmark_unit,
           const Bounds& bounds);
  /// A changed tile needs new data before the graph is used again. Neither allocates.
  void set_tile(std::uint32_t tile, std::shared_ptr<const Tile> polygons);
  void set_tile_data(std::uint32_t tile, std::shared_ptr<const TileData> data);

  const Mesh& mesh() const { return mesh_; }
  const TileData& tile_data(std::uint32_t tile) const { return *data_[tile]; }
  const std::shared_ptr<const TileData>& shared_tile_data(std::uint32_t tile) const { return data_[tile]; }
  std::uint32_t tile_count() const { return static_cast<std::uint32_t>(data_.size()); }

  const Outline& outline(PolyId id) const { return arrays_of(id).outlines[index_of(id)]; }
  const PolyInfo& info(PolyId id) const { return arrays_of(id).infos[index_of(id)]; }
  const EdgeRing& ring(PolyId id) const { return arrays_of(id).rings[index_of(id)]; }
  GroundKind kind(PolyId id) const { return tile_data(tile_of(id)).kind(index_of(id)); }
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
  /// The two must be neighbours.
  FlatPortal flat_portal(PolyId from, PolyId to) const {
    const std::uint32_t index = ring(from).edge_to(to);
    if (index == EdgeRing::kNoEdge) [[unlikely]]
      return flat(*portal(from, to));
    return ring(from).edge(index);
  }
  /// The neighbour beyond the first portal that accept(FlatPortal) takes, or kNoPoly.
  template <typename Accept>
  PolyId find_neighbor(PolyId id, const Accept& accept) const {
    if (ring(id).is_mixed()) [[unlikely]] {
      for (const Portal& portal : portals(id)) {
        if (accept(flat(portal))) return portal.to;
      }
      return kNoPoly;
    }
    for (std::uint32_t index = 0; index < kMaxCorners; ++index) {
      if (const FlatPortal edge = ring(id).edge(index); edge.to != kNoPoly && accept(edge)) return edge.to;
    }
    return kNoPoly;
  }

  /// A large mesh does not stay in the cache. Ask for many polygons, and then for their walls.
  void prefetch_polygon(PolyId id) const {
    prefetch_line(&outline(id));
    prefetch_info(id);
    prefetch_ring(id);
  }
  void prefetch_ring(PolyId id) const {
    prefetch_line(ring(id).x);
    prefetch_line(ring(id).beyond + kMaxCorners - 1);
  }
  void prefetch_info(PolyId id) const { prefetch_line(&info(id)); }
  void prefetch_walls(PolyId id) const {
    const std::span<const Wall> walls = walls_near(id);
    prefetch_all(walls.data(), std::min<std::size_t>(walls.size() + 3, 32));
  }
  /// The same for the polygons at a point: first for its tile's buckets, and then for their outlines.
  void prefetch_buckets(Vec2 point) const {
    const TileBuckets& held = buckets_[tile_at(mesh_, point)];
    if (held.polys == nullptr) return;
    // In most tiles, two lines hold each list.
    prefetch_all(held.starts, 32);
    prefetch_all(held.polys, 64);
  }
  void prefetch_outlines(Vec2 point) const {
    for_each_poly_near(point, point, [&](PolyId poly) { prefetch_line(&outline(poly)); });
  }

  std::uint32_t poly_count() const { return poly_count_; }
  /// A smaller mesh stays in the cache, and asking for much of it ahead only costs.
  bool is_large() const { return poly_count_ > 4096; }
  std::uint32_t portal_node_count() const { return portal_node_count_; }
  /// Metres within which points count as one: a few times the rounding of the furthest coordinate.
  float tolerance() const { return tolerance_; }
  float landmark_unit() const { return landmark_unit_; }
  /// The sum over all tiles, or the greatest value.
  LandmarkDistances landmark_savings() const;
  GroundKinds kinds() const { return kinds_; }
  /// Those with any of the areas, in rising order.
  std::vector<std::uint32_t> tiles_with(std::uint64_t areas) const;
  bool has_many_floors() const { return tiles_with_many_floors_ > 0; }
  bool has_unloaded_tiles() const { return unloaded_tiles_ > 0; }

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

  /// Without the tiles and their data, which may be shared.
  std::size_t table_bytes() const {
    return sizeof *this + bytes_of(mesh_.tiles, data_, arrays_, buckets_, areas_);
  }

 private:
  struct alignas(64) TileArrays {
    const Outline* outlines;
    const PolyInfo* infos;
    const Portal* portals;
    const Wall* walls;
    const PortalNode* portal_nodes;
    const LandmarkDistances* landmark_distances;
    const Outline* facets;
    const EdgeRing* rings;
  };

  /// As in its TileData, which is one more cache miss away.
  struct TileBuckets {
    const std::uint32_t* starts;
    const std::uint16_t* polys;
    std::uint32_t side;
  };

  const TileArrays& arrays_of(PolyId id) const {
    assert(mesh_.contains(id));
    return arrays_[tile_of(id)];
  }
  /// Adds the tile's data to the totals, or with a sign of -1 takes it off them.
  void tally(std::uint32_t tile, int sign);
  /// The rectangle is in tiles from the origin, as is the corner that `visit` gets with each tile.
  template <typename Visit>
  void for_each_square_near(Vec2 low, Vec2 high, const Visit& visit) const;

  Mesh mesh_;
  std::vector<std::shared_ptr<const TileData>> data_;
  std::vector<TileArrays> arrays_;
  std::vector<TileBuckets> buckets_;
  std::vector<std::uint64_t> areas_;  ///< By tile.
  std::uint32_t poly_count_ = 0;
  std::uint32_t portal_node_count_ = 0;
  GroundKinds kinds_;
  std::array<std::uint32_t, 17> tiles_by_flag_{};
  std::array<std::uint32_t, kAreaCount> tiles_by_area_{};
  std::array<std::int64_t, kLandmarks> landmark_savings_{};
  std::uint32_t tiles_with_many_floors_ = 0, unloaded_tiles_ = 0;
  float tolerance_ = 0;
  float landmark_unit_;
};

inline bool AreaMask::allows(const NavGraph& graph, PolyId poly) const {
  return is_total() || allows(graph.kind(poly));
}

inline bool AreaMask::passes(const NavGraph& graph, PolyId from, PolyId to) const {
  return allows(graph, to) || graph.kind(from) == graph.kind(to);
}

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
    const TileBuckets& held = buckets_[tile];
    for_each_bucket(held.side, low - corner, high - corner, [&](std::uint32_t bucket) {
      for (std::uint32_t at = held.starts[bucket]; at < held.starts[bucket + 1]; ++at) {
        visit(poly_id(tile, held.polys[at]));
      }
    });
  });
}

}  // namespace throng
