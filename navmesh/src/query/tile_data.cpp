// Works out a tile's Patch.
#include <cmath>
#include <numeric>
#include <utility>

#include "query/convex_shape.hpp"
#include "query/near_walls.hpp"

namespace throng {
namespace {

/// One spot for each polygon or gate is faster, but gives paths up to 1.8 and 1.2 times too long.
constexpr float kSpotSpacing = 6;
constexpr float kMaxSpotsPerGate = 5;

std::span<const Vec3> corners_of(const Poly& poly) { return {poly.corners, poly.corner_count}; }

Box box_of(const Mesh& mesh, PolyId id) {
  Box box{mesh.poly(id).corners[0], mesh.poly(id).corners[0]};
  const auto grow = [&](Vec3 point) {
    box.low = {std::min(box.low.x, point.x), std::min(box.low.y, point.y), std::min(box.low.z, point.z)};
    box.high = {std::max(box.high.x, point.x), std::max(box.high.y, point.y), std::max(box.high.z, point.z)};
  };
  for (const Vec3 corner : corners_of(mesh.poly(id))) grow(corner);
  for (const Triangle& triangle : mesh.triangles(id)) {
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) grow({box.low.x, corner.y, box.low.z});
  }
  return box;
}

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

/// Two convex polygons touch along one line, so several portals between them make one gate.
void add_gates(std::span<const Portal> portals, Patch& patch) {
  const std::size_t first = patch.gates.size();
  for (const Portal& portal : portals) {
    const auto known = std::find_if(patch.gates.begin() + first, patch.gates.end(),
                                    [&](const Gate& gate) { return gate.to == portal.to; });
    if (known == patch.gates.end()) {
      patch.gates.push_back({flat(portal.a), flat(portal.b), portal.to});
    } else if (known->left == flat(portal.a)) {
      known->left = flat(portal.b);
    } else if (known->right == flat(portal.b)) {
      known->right = flat(portal.a);
    }
  }
}

void add_spots(std::span<const Portal> portals, Patch& patch) {
  const float most = portals.size() * kMaxSpotsPerGate > kMaxPerPoly ? 1 : kMaxSpotsPerGate;
  for (const Portal& portal : portals) {
    const Vec3 along = portal.b - portal.a;
    const auto count = static_cast<int>(std::clamp(std::ceil(length(along) / kSpotSpacing), 1.0F, most));
    for (int spot = 0; spot < count; ++spot) {
      patch.spots.push_back({portal.a + along * ((spot + 0.5F) / count), portal.to});
    }
  }
}

void fill_buckets(const Mesh& mesh, std::uint32_t tile, Patch& patch) {
  patch.side = step_at(std::sqrt(static_cast<float>(patch.cells.size())), 32) + 1;
  const std::uint32_t row = tile / mesh.columns;
  const Vec2 corner{static_cast<float>(tile % mesh.columns), static_cast<float>(row)};
  const auto for_each_entry = [&](const auto& visit) {
    for (std::size_t index = patch.boxes.size(); index-- > 0;) {
      const Box& box = patch.boxes[index];
      for_each_bucket(patch.side, in_tiles(mesh, flat(box.low)) - corner,
                      in_tiles(mesh, flat(box.high)) - corner,
                      [&](std::uint32_t bucket) { visit(bucket, index); });
    }
  };
  std::vector<std::uint32_t>& starts = patch.bucket_starts;
  starts.assign(patch.side * patch.side + 1, 0);
  for_each_entry([&](std::uint32_t bucket, std::size_t /*index*/) { ++starts[bucket]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  patch.bucket_polys.resize(starts.back());
  for_each_entry(
      [&](std::uint32_t bucket, std::size_t index) { patch.bucket_polys[--starts[bucket]] = index; });
}

template <typename... Lists>
std::size_t bytes_of(const Lists&... lists) {
  return ((lists.capacity() * sizeof(lists[0])) + ...);
}

}  // namespace

std::size_t Patch::bytes() const {
  return sizeof(Patch) + bytes_of(outlines, cells, boxes, gates, walls, spots, marks, bucket_starts,
                                  bucket_polys, facets->facets, facets->starts);
}

Patch make_patch(const Mesh& mesh, std::uint32_t tile, std::shared_ptr<const TileFacets> facets) {
  const Tile& source = *mesh.tiles[tile];
  Patch patch;
  patch.facets = facets != nullptr ? std::move(facets) : std::make_shared<TileFacets>(make_facets(source));
  patch.outlines.reserve(source.polys.size());
  patch.cells.reserve(source.polys.size());
  patch.boxes.reserve(source.polys.size());
  patch.gates.reserve(source.portals.size());
  WallGatherer gatherer(mesh);
  for (std::uint32_t index = 0; index < source.polys.size(); ++index) {
    const PolyId id = poly_id(tile, index);
    const Poly& poly = source.polys[index];
    const Box& box = patch.boxes.emplace_back(box_of(mesh, id));
    Cell& cell = patch.cells.emplace_back();
    cell.first_facet = patch.facets->starts[index];
    cell.facet_count = patch.facets->starts[index + 1] - cell.first_facet;
    patch.outlines.push_back(outline_of(poly, cell.facet_count == 0));
    cell.area = poly.area;
    cell.size = ConvexShape(corners_of(poly)).area();
    cell.first_gate = patch.gates.size();
    cell.first_wall = patch.walls.size();
    cell.first_spot = patch.spots.size();
    add_gates(mesh.portals(id), patch);
    add_spots(mesh.portals(id), patch);
    gatherer.gather(id, box, patch.walls);
    cell.gate_count = patch.gates.size() - cell.first_gate;
    cell.wall_count = patch.walls.size() - cell.first_wall;
    cell.spot_count = patch.spots.size() - cell.first_spot;
  }
  patch.walls.shrink_to_fit();
  patch.spots.shrink_to_fit();
  fill_buckets(mesh, tile, patch);
  return patch;
}

}  // namespace throng
