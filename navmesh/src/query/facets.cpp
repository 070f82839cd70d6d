// Cuts height triangles to their polygons, and finds points in them by a visibility walk (Devillers, Pion and
// Teillaud 2002).
#include "query/facets.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "mesh/surface.hpp"
#include "query/convex_shape.hpp"

namespace throng {
namespace {

/// Metres within which corners are in one plane, and the middles of two edges are one point.
constexpr float kSamePlace = 1e-3F;
/// A point that reaches no further than this is outside a facet by rounding alone.
constexpr float kOnBorder = 1.002F;

/// Heights as seen from an origin in the ground plane.
struct Plane {
  double y, slope_x, slope_z;

  Plane(const Triangle& triangle, Vec2 origin) {
    const auto& [a, b, c] = triangle;
    const double area = wound_area(a, b, c);
    const double to_b = double{b.y} - a.y;
    const double to_c = double{c.y} - a.y;
    slope_x = (to_c * (double{b.z} - a.z) - to_b * (double{c.z} - a.z)) / area;
    slope_z = (to_b * (double{c.x} - a.x) - to_c * (double{b.x} - a.x)) / area;
    y = a.y + slope_x * (double{origin.x} - a.x) + slope_z * (double{origin.z} - a.z);
  }
  float height_at(Vec2 point) const { return static_cast<float>(y + slope_x * point.x + slope_z * point.z); }
};

bool is_level(const Poly& poly, std::span<const Triangle> detail) {
  const float y = poly.corners[0].y;
  return std::all_of(poly.corners, poly.corners + poly.corner_count, [y](Vec3 at) { return at.y == y; }) &&
         std::ranges::all_of(detail,
                             [y](const Triangle& t) { return t.a.y == y && t.b.y == y && t.c.y == y; });
}

/// Makes the facets of one polygon after another.
class FacetMaker {
 public:
  explicit FacetMaker(std::vector<Outline>& facets) : facets_(facets) {}

  void add_polygon(const Poly& poly, std::span<const Triangle> detail) {
    origin_ = flat(poly.corners[0]);
    // A corner that was meant to lie on the polygon's edge has been rounded by less than this.
    slack_ = std::max(1e-4F, std::max(std::abs(origin_.x), std::abs(origin_.z)) * 0x1p-23F);
    edges_.clear();
    const std::size_t first = facets_.size();
    const ConvexShape whole(corners_of(poly), origin_);
    if (detail.empty()) add_fan(poly, whole);
    for (const Triangle& triangle : detail) add_triangle(triangle, whole);
    if (facets_.size() == first) facets_.push_back(Outline::point(origin_, poly.corners[0].y));
    join_neighbors();
  }

 private:
  struct Edge {
    Vec2 middle;
    std::uint32_t facet, index;
  };

  void add_fan(const Poly& poly, const ConvexShape& whole) {
    const auto fan = [&](std::uint32_t corner) {
      return Triangle{poly.corners[0], poly.corners[corner - 1], poly.corners[corner]};
    };
    std::uint32_t largest = 2;
    for (std::uint32_t corner = 3; corner < poly.corner_count; ++corner)
      largest = whole.fan_area(corner) > whole.fan_area(largest) ? corner : largest;
    const Triangle base = fan(largest);
    if (wound_area(base.a, base.b, base.c) <= 0) return;
    const Plane plane(base, origin_);
    if (std::all_of(poly.corners, poly.corners + poly.corner_count, [&](Vec3 corner) {
          return std::abs(plane.height_at(flat(corner) - origin_) - corner.y) <= kSamePlace;
        })) {
      return add_shape(whole, plane);
    }
    for (std::uint32_t corner = 2; corner < poly.corner_count; ++corner) add_triangle(fan(corner), whole);
  }

  /// The pieces that an obstacle leaves of a polygon keep its triangles whole, so those may overhang.
  void add_triangle(const Triangle& triangle, const ConvexShape& whole) {
    const auto& [a, b, c] = triangle;
    const double area = wound_area(a, b, c);
    if (area == 0) return;
    const Vec3 corners[] = {a, area > 0 ? b : c, area > 0 ? c : b};
    ConvexShape shape(corners, origin_);
    shape.intersect(whole, slack_);
    add_shape(shape, Plane(triangle, origin_));
  }

  void add_shape(const ConvexShape& shape, const Plane& plane) {
    // Clipping through a corner leaves an edge too short to have a direction.
    corners_.clear();
    for (const Vec2 corner : shape.corners()) {
      if (corners_.empty() ||
          std::min(length(corner - corners_.back()), length(corner - corners_[0])) > slack_)
        corners_.push_back(corner);
    }
    for (std::size_t next = 1; next + 1 < corners_.size(); next += 2) {
      const bool is_quad = next + 2 < corners_.size();
      const Vec2 quad[] = {corners_[0], corners_[next], corners_[next + 1], corners_[is_quad ? next + 2 : 0]};
      add_facet({quad, is_quad ? 4U : 3U}, plane);
    }
  }

  void add_facet(std::span<const Vec2> corners, const Plane& plane) {
    Vec2 sum;
    for (const Vec2 corner : corners) sum = sum + corner;
    const Vec2 centre = origin_ + sum * (1.0F / corners.size());
    const Vec2 middle = centre - origin_;
    Outline facet = Outline::point(centre, plane.height_at(middle));
    facet.edges[Outline::kFacetEdges - 1] = {};
    facet.edges[Outline::kFacetEdges] = {static_cast<float>(plane.slope_x),
                                         static_cast<float>(plane.slope_z)};
    const auto end_of = [&](std::uint32_t edge) { return corners[(edge + 1) % corners.size()]; };
    for (std::uint32_t edge = 0; edge < corners.size(); ++edge) {
      if (!facet.set_edge(edge, corners[edge] - middle, end_of(edge) - corners[edge])) return;
    }
    for (std::uint32_t edge = 0; edge < corners.size(); ++edge)
      edges_.push_back(
          {(corners[edge] + end_of(edge)) * 0.5F, static_cast<std::uint32_t>(facets_.size()), edge});
    facets_.push_back(facet);
  }

  void join_neighbors() {
    std::ranges::sort(edges_, {},
                      [](const Edge& edge) { return std::tuple(edge.middle.x, edge.facet, edge.index); });
    for (auto one = edges_.begin(); one != edges_.end(); ++one) {
      for (auto other = one + 1; other != edges_.end() && other->middle.x - one->middle.x <= kSamePlace;
           ++other) {
        const int offset = static_cast<int>(other->facet - one->facet);
        if (std::abs(other->middle.z - one->middle.z) > kSamePlace ||
            std::abs(offset) >= Outline::kNoNeighbor)
          continue;
        facets_[one->facet].neighbors[one->index] = Outline::kNoNeighbor + offset;
        facets_[other->facet].neighbors[other->index] = Outline::kNoNeighbor - offset;
      }
    }
  }

  std::vector<Outline>& facets_;
  std::vector<Edge> edges_;
  std::vector<Vec2> corners_;
  Vec2 origin_;
  float slack_ = 0;
};

}  // namespace

TileFacets make_facets(const Tile& tile) {
  TileFacets made;
  made.starts.reserve(tile.polys.size() + 1);
  FacetMaker maker(made.facets);
  for (const Poly& poly : tile.polys) {
    made.starts.push_back(made.facets.size());
    if (!is_level(poly, triangles_of(tile, poly))) maker.add_polygon(poly, triangles_of(tile, poly));
  }
  made.starts.push_back(made.facets.size());
  made.facets.shrink_to_fit();
  return made;
}

FacetHeight locate(std::span<const Outline> facets, Vec2 point, std::uint32_t first) {
  std::uint32_t index = first;
  for (std::size_t left = facets.size(); left > 0; --left) {
    const auto [edge, reach] = furthest_edge(facets[index], point);
    const int offset = neighbor_offset(facets[index], edge);
    if (reach <= (offset == 0 ? kOnBorder : 1)) return {index, height_on(facets[index], point, reach)};
    if (offset == 0) break;
    index += offset;
  }
  // The walk met a gap or went in a circle.
  float least = furthest_edge(facets[index], point).reach;
  for (std::uint32_t other = 0; other < facets.size() && least > 1; ++other) {
    const float reach = furthest_edge(facets[other], point).reach;
    index = reach < least ? other : index;
    least = std::min(least, reach);
  }
  return {index, height_on(facets[index], point, least)};
}

}  // namespace throng
