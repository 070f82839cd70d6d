// Works out a tile's TileData.
#include <cmath>
#include <numeric>
#include <utility>

#include "query/convex_shape.hpp"
#include "query/near_walls.hpp"
#include "query/surface.hpp"

namespace throng {
namespace {

/// One portal node for each polygon or portal is faster, but gives paths up to 1.8 and 1.2 times too long.
constexpr float kNodeSpacing = 6;
constexpr float kMaxNodesPerPortal = 5;

Outline outline_of(const Poly& poly, bool is_level) {
  Vec3 sum;
  for (const Vec3 corner : corners_of(poly)) sum = sum + (corner - poly.corners[0]);
  const Vec3 middle = poly.corners[0] + sum * (1.0F / poly.corner_count);
  Outline outline{flat(middle), middle.y, {}, {}};
  for (std::uint32_t edge = 0; edge < poly.corner_count; ++edge) {
    const Vec2 from = flat(poly.corners[edge]);
    const Vec2 along = flat(poly.corners[(edge + 1) % poly.corner_count]) - from;
    if (along == Vec2{} || outline.set_edge(edge, from - outline.centre, along)) continue;
    outline = Outline::point(outline.centre, outline.y);
    break;
  }
  std::ranges::fill(outline.neighbors, is_level ? 0 : Outline::kNoNeighbor);
  return outline;
}

/// Two convex polygons touch along one line, so several portals between them make one.
void add_merged_portals(std::span<const Portal> portals, TileData& tile_data) {
  const std::size_t first = tile_data.portals.size();
  for (const Portal& portal : portals) {
    const auto known =
        std::ranges::find(tile_data.portals.begin() + first, tile_data.portals.end(), portal.to, &Portal::to);
    if (known == tile_data.portals.end()) {
      tile_data.portals.push_back(portal);
    } else if (known->left() == portal.right()) {
      known->b = portal.b;
    } else if (known->right() == portal.left()) {
      known->a = portal.a;
    }
  }
}

void add_portal_nodes(std::span<const Portal> portals, TileData& tile_data) {
  const float most = portals.size() * kMaxNodesPerPortal > kMaxPerPoly ? 1 : kMaxNodesPerPortal;
  for (const Portal& portal : portals) {
    const Vec3 along = portal.b - portal.a;
    const auto count = static_cast<int>(std::clamp(std::ceil(length(along) / kNodeSpacing), 1.0F, most));
    for (int portal_node = 0; portal_node < count; ++portal_node) {
      tile_data.portal_nodes.push_back({portal.a + along * ((portal_node + 0.5F) / count), portal.to});
    }
  }
}

/// Millimetres from the nearest wall to the nearest on the other side.
std::uint16_t width_at(Vec2 point, std::span<const Wall> walls) {
  const auto nearest = [&](Vec2 away_from) {
    Vec2 least{kMaxCoordinate, 0};
    for (const Wall& wall : walls) {
      const Vec2 offset = closest_on_segment(wall.from, wall.to, point) - point;
      const bool counts = dot(offset, away_from) <= -0.5F * length(offset) * length(away_from);
      if (counts && dot(offset, offset) < dot(least, least)) least = offset;
    }
    return least;
  };
  const Vec2 first = nearest({});
  return static_cast<std::uint16_t>(std::min((length(first) + length(nearest(first))) * 1000, 65535.0F));
}

void fill_buckets(const Mesh& mesh, std::uint32_t tile, TileData& tile_data) {
  tile_data.side = step_at(std::sqrt(static_cast<float>(tile_data.infos.size())), 32) + 1;
  const std::uint32_t row = tile / mesh.columns;
  const Vec2 corner{static_cast<float>(tile % mesh.columns), static_cast<float>(row)};
  const auto for_each_entry = [&](const auto& visit) {
    for (std::size_t index = tile_data.boxes.size(); index-- > 0;) {
      const Bounds& box = tile_data.boxes[index];
      for_each_bucket(tile_data.side, in_tiles(mesh, flat(box.low)) - corner,
                      in_tiles(mesh, flat(box.high)) - corner,
                      [&](std::uint32_t bucket) { visit(bucket, index); });
    }
  };
  std::vector<std::uint32_t>& starts = tile_data.bucket_starts;
  starts.assign(tile_data.side * tile_data.side + 1, 0);
  for_each_entry([&](std::uint32_t bucket, std::size_t /*index*/) { ++starts[bucket]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  tile_data.bucket_polys.resize(starts.back());
  for_each_entry(
      [&](std::uint32_t bucket, std::size_t index) { tile_data.bucket_polys[--starts[bucket]] = index; });
}

}  // namespace

std::size_t TileData::bytes() const {
  return sizeof(TileData) + bytes_of(outlines, infos, boxes, portals, walls, portal_nodes, landmark_distances,
                                     bucket_starts, bucket_polys, facets->facets, facets->starts);
}

TileData make_tile_data(const Mesh& mesh, std::uint32_t tile, std::shared_ptr<const TileFacets> facets) {
  const Tile& source = *mesh.tiles[tile];
  TileData tile_data;
  tile_data.facets =
      facets != nullptr ? std::move(facets) : std::make_shared<TileFacets>(make_facets(source));
  tile_data.outlines.reserve(source.polys.size());
  tile_data.infos.reserve(source.polys.size());
  tile_data.boxes.reserve(source.polys.size());
  tile_data.portals.reserve(source.portals.size());
  WallGatherer gatherer(mesh);
  for (std::uint32_t index = 0; index < source.polys.size(); ++index) {
    const PolyId id = poly_id(tile, index);
    const Poly& poly = source.polys[index];
    const Bounds& box = tile_data.boxes.emplace_back(polygon_bounds(mesh, id));
    PolyInfo& info = tile_data.infos.emplace_back();
    info.first_facet = tile_data.facets->starts[index];
    info.facet_count = tile_data.facets->starts[index + 1] - info.first_facet;
    tile_data.outlines.push_back(outline_of(poly, info.facet_count == 0));
    info.area = poly.area;
    info.size = ConvexShape(corners_of(poly)).area();
    info.first_portal = tile_data.portals.size();
    info.first_wall = tile_data.walls.size();
    info.first_portal_node = tile_data.portal_nodes.size();
    add_merged_portals(mesh.portals(id), tile_data);
    add_portal_nodes(mesh.portals(id), tile_data);
    gatherer.gather(id, box, tile_data.walls);
    info.portal_count = tile_data.portals.size() - info.first_portal;
    info.wall_count = tile_data.walls.size() - info.first_wall;
    info.width_mm =
        width_at(tile_data.outlines.back().centre, std::span(tile_data.walls).subspan(info.first_wall));
    info.portal_node_count = tile_data.portal_nodes.size() - info.first_portal_node;
  }
  tile_data.walls.shrink_to_fit();
  tile_data.portal_nodes.shrink_to_fit();
  fill_buckets(mesh, tile, tile_data);
  return tile_data;
}

}  // namespace throng
