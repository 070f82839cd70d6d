// Works out a tile's Patch.
#include <cmath>
#include <numeric>

#include "query/ground.hpp"

namespace throng {
namespace {

/// One spot for each polygon or gate is faster, but gives paths up to 1.8 and 1.2 times too long.
constexpr float kSpotSpacing = 6;
constexpr float kMaxSpotsPerGate = 5;
/// Bounds the work and memory where a mesh is absurdly fine.
constexpr std::size_t kMaxPolysNear = 256;
constexpr std::size_t kMaxPerPoly = 4096;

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

Outline outline_of(const Poly& poly, const Box& box) {
  Vec3 sum;
  for (const Vec3 corner : corners_of(poly)) sum = sum + (corner - poly.corners[0]);
  const Vec3 middle = poly.corners[0] + sum * (1.0F / poly.corner_count);
  Outline outline{flat(middle), middle.y, box.low.y == box.high.y ? 0.0F : 1.0F, {}};
  for (std::uint32_t edge = 0; edge < poly.corner_count; ++edge) {
    const Vec2 from = flat(poly.corners[edge]);
    const Vec2 along = flat(poly.corners[(edge + 1) % poly.corner_count]) - from;
    if (along == Vec2{}) continue;
    const Vec2 outward{-along.z, along.x};
    const float reach = dot(outward, from - outline.centre);
    if (reach < 1e-9F) {  // A sliver with no inside: it contains its centre alone.
      constexpr float kHuge = 1e12F;
      return {outline.centre, outline.y, 1, {{kHuge, 0}, {-kHuge, 0}, {0, kHuge}, {0, -kHuge}}};
    }
    outline.edges[edge] = outward * (1 / reach);
  }
  return outline;
}

float size_of(const Poly& poly) {
  float twice = 0;
  for (std::uint32_t corner = 2; corner < poly.corner_count; ++corner) {
    twice +=
        cross(flat(poly.corners[corner] - poly.corners[0]), flat(poly.corners[corner - 1] - poly.corners[0]));
  }
  return std::max(twice / 2, 0.0F);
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

/// Gathers the walls that can be touched from near one polygon.
class WallGatherer {
 public:
  explicit WallGatherer(const Mesh& mesh) : mesh_(mesh) {}

  void gather(PolyId id, const Box& box, std::vector<Segment>& out) {
    set_shape(mesh_.poly(id), box);
    const std::size_t limit = out.size() + kMaxPerPoly;
    polys_.assign(1, id);
    for (std::size_t next = 0; next < polys_.size(); ++next) {
      for (const Wall& wall : mesh_.walls(polys_[next])) {
        const Segment segment{flat(wall.a), flat(wall.b)};
        if (out.size() < limit && may_be_near(segment) && faces_polygon(segment)) out.push_back(segment);
      }
      for (const Portal& portal : mesh_.portals(polys_[next])) {
        if (polys_.size() < kMaxPolysNear && may_be_near({flat(portal.a), flat(portal.b)}) &&
            std::find(polys_.begin(), polys_.end(), portal.to) == polys_.end()) {
          polys_.push_back(portal.to);
        }
      }
    }
  }

 private:
  void set_shape(const Poly& poly, const Box& box) {
    corners_ = corners_of(poly);
    low_ = flat(box.low) - Vec2{kWallReach, kWallReach};
    high_ = flat(box.high) + Vec2{kWallReach, kWallReach};
    for (std::size_t edge = 0; edge < corners_.size(); ++edge) {
      directions_[edge] = normalized(flat(corners_[(edge + 1) % corners_.size()] - corners_[edge]));
    }
  }

  bool may_be_near(const Segment& segment) const {
    const auto& [from, to] = segment;
    if (std::max(from.x, to.x) < low_.x || std::min(from.x, to.x) > high_.x ||
        std::max(from.z, to.z) < low_.z || std::min(from.z, to.z) > high_.z) {
      return false;
    }
    for (std::size_t edge = 0; edge < corners_.size(); ++edge) {
      const Vec2 corner = flat(corners_[edge]);
      if (std::min(cross(directions_[edge], from - corner), cross(directions_[edge], to - corner)) >
          kWallReach) {
        return false;
      }
    }
    return true;
  }

  /// Whether some of the polygon lies in front of the wall's line, within reach of it.
  bool faces_polygon(const Segment& wall) const {
    const Vec2 along = normalized(wall.to - wall.from);
    float nearest = kMaxCoordinate;
    float furthest = -kMaxCoordinate;
    for (const Vec3 corner : corners_) {
      const float ahead = cross(flat(corner) - wall.from, along);
      nearest = std::min(nearest, ahead);
      furthest = std::max(furthest, ahead);
    }
    return furthest > 1e-3F && nearest <= kWallReach;
  }

  const Mesh& mesh_;
  std::vector<PolyId> polys_;
  std::span<const Vec3> corners_;
  Vec2 directions_[kMaxCorners];
  Vec2 low_, high_;
};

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
  return sizeof(Patch) +
         bytes_of(outlines, cells, boxes, gates, walls, spots, marks, bucket_starts, bucket_polys);
}

Patch make_patch(const Mesh& mesh, std::uint32_t tile) {
  const Tile& source = *mesh.tiles[tile];
  Patch patch;
  patch.outlines.reserve(source.polys.size());
  patch.cells.reserve(source.polys.size());
  patch.boxes.reserve(source.polys.size());
  patch.gates.reserve(source.portals.size());
  WallGatherer gatherer(mesh);
  for (std::uint32_t index = 0; index < source.polys.size(); ++index) {
    const PolyId id = poly_id(tile, index);
    const Poly& poly = source.polys[index];
    const Box& box = patch.boxes.emplace_back(box_of(mesh, id));
    patch.outlines.push_back(outline_of(poly, box));

    Cell& cell = patch.cells.emplace_back();
    cell.area = poly.area;
    cell.size = size_of(poly);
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
