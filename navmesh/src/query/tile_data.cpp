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

/// A long sliver that only runs through a door is as wide as the rooms that it reaches into.
std::uint16_t width_of(const Poly& poly, Vec2 centre, std::span<const Wall> walls, float radius) {
  constexpr float kReach = 8;  // Radii.
  std::uint16_t width = width_at(centre, walls);
  for (const Vec3 corner : corners_of(poly)) {
    const Vec2 halfway = (flat(corner) - centre) * 0.5F;
    if (static_cast<float>(width) < kReach * radius * 1000 && length(halfway) > kReach * radius)
      width = std::max(width, width_at(centre + halfway, walls));
  }
  return width;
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

bool has_many_floors(const Mesh& mesh, std::uint32_t tile, const TileData& data) {
  return std::ranges::any_of(data.outlines, [&](const Outline& outline) {
    const Vec2 place = (outline.centre - corner_of(mesh, tile)) * (1 / mesh.tile_size);
    int floors = 0;
    for_each_bucket(data.side, place, place, [&](std::uint32_t bucket) {
      for (std::uint32_t at = data.bucket_starts[bucket]; at < data.bucket_starts[bucket + 1]; ++at)
        floors += data.outlines[data.bucket_polys[at]].contains(outline.centre) ? 1 : 0;
    });
    return floors >= 3;
  });
}

void find_frontiers(const Mesh& mesh, std::uint32_t tile, TileData& data) {
  for_each_tile_beside(mesh, tile, [&](std::uint32_t other) {
    if (!mesh.tiles[other]->is_unloaded) return;
    for (std::uint32_t index = 0; index < data.infos.size(); ++index) {
      for (const Wall& wall : mesh.walls(poly_id(tile, index))) {
        const float apart =
            std::max(distance_to_tile(mesh, other, wall.from), distance_to_tile(mesh, other, wall.to));
        if (apart <= mesh.cell / 4) data.frontiers.push_back({index, wall});
      }
    }
  });
}

/// Adds all that depends on the tile's neighbours. has_same_walls(box) says whether a polygon's walls in
/// `earlier` still hold.
template <typename SameWalls>
void add_surroundings(const Mesh& mesh, std::uint32_t tile, const TileData* earlier,
                      const SameWalls& has_same_walls, TileData& data) {
  data.portals.reserve(mesh.tiles[tile]->portals.size());
  data.rings.reserve(data.infos.size());
  WallGatherer gatherer(mesh);
  for (std::uint32_t index = 0; index < data.infos.size(); ++index) {
    const PolyId id = poly_id(tile, index);
    PolyInfo& info = data.infos[index];
    info.first_portal = data.portals.size();
    info.first_wall = data.walls.size();
    info.first_portal_node = data.portal_nodes.size();
    add_merged_portals(mesh.portals(id), data);
    data.rings.emplace_back(mesh.poly(id), std::span(data.portals).subspan(info.first_portal));
    add_portal_nodes(mesh.portals(id), data);
    if (earlier != nullptr && has_same_walls(data.boxes[index])) {
      const auto first = earlier->walls.begin() + earlier->infos[index].first_wall;
      data.walls.insert(data.walls.end(), first, first + info.wall_count);
    } else {
      gatherer.gather(id, data.boxes[index], data.walls);
      info.wall_count = data.walls.size() - info.first_wall;
      info.width_mm = width_of(mesh.tiles[tile]->polys[index], data.outlines[index].centre,
                               std::span(data.walls).subspan(info.first_wall), mesh.agent_radius);
    }
    info.portal_count = data.portals.size() - info.first_portal;
    info.portal_node_count = data.portal_nodes.size() - info.first_portal_node;
  }
  data.walls.shrink_to_fit();
  data.portal_nodes.shrink_to_fit();
  find_frontiers(mesh, tile, data);
  data.components = std::make_shared<TileComponents>(find_components(data, tile, {}));
}

}  // namespace

std::size_t TileData::bytes() const {
  return sizeof(TileData) + components->bytes() +
         bytes_of(outlines, infos, boxes, flags, portals, rings, walls, portal_nodes, landmark_distances,
                  frontiers, bucket_starts, bucket_polys, facets->facets, facets->starts);
}

TileData make_tile_data(const Mesh& mesh, std::uint32_t tile) {
  const Tile& source = *mesh.tiles[tile];
  TileData data{.facets = std::make_shared<TileFacets>(make_facets(source))};
  data.outlines.reserve(source.polys.size());
  data.infos.reserve(source.polys.size());
  data.boxes.reserve(source.polys.size());
  for (std::uint32_t index = 0; index < source.polys.size(); ++index) {
    const Poly& poly = source.polys[index];
    data.boxes.push_back(polygon_bounds(mesh, poly_id(tile, index)));
    PolyInfo& info = data.infos.emplace_back();
    info.first_facet = data.facets->starts[index];
    info.facet_count = data.facets->starts[index + 1] - info.first_facet;
    data.outlines.push_back(outline_of(poly, info.facet_count == 0));
    info.area = poly.area;
    info.size = ConvexShape(corners_of(poly)).area();
    data.flags.push_back(poly.flags);
    data.kinds.add(data.kind(index));
  }
  fill_buckets(mesh, tile, data);
  data.has_many_floors = has_many_floors(mesh, tile, data);
  add_surroundings(
      mesh, tile, nullptr, [](const Bounds&) { return false; }, data);
  return data;
}

TileData remake_tile_data(const Mesh& mesh, std::uint32_t tile, const TileData& earlier,
                          const std::function<bool(std::uint32_t)>& has_changed) {
  TileData data{.outlines = earlier.outlines,
                .infos = earlier.infos,
                .boxes = earlier.boxes,
                .flags = earlier.flags,
                .facets = earlier.facets,
                .kinds = earlier.kinds,
                .has_many_floors = earlier.has_many_floors,
                .side = earlier.side,
                .bucket_starts = earlier.bucket_starts,
                .bucket_polys = earlier.bucket_polys};
  data.walls.reserve(earlier.walls.size());
  data.portal_nodes.reserve(earlier.portal_nodes.size());
  std::vector<Vec2> changed;
  TileBox::of(mesh, tile).for_each(mesh, wall_reach_in_tiles(mesh), [&](std::uint32_t other) {
    if (other != tile && has_changed(other)) changed.push_back(corner_of(mesh, other));
  });
  const float reach = kWallReach + mesh.cell + 0.1F;  // Polygons may stand a little outside their tile.
  const auto has_same_walls = [&](const Bounds& box) {
    return std::ranges::none_of(changed, [&](Vec2 low) {
      return box.high.x + reach >= low.x && box.low.x - reach <= low.x + mesh.tile_size &&
             box.high.z + reach >= low.z && box.low.z - reach <= low.z + mesh.tile_size;
    });
  };
  add_surroundings(mesh, tile, &earlier, has_same_walls, data);
  return data;
}

}  // namespace throng
