// Ear clipping (Meisters 1975; Eberly, "Triangulation by Ear Clipping"). The face is seen along the axis
// nearest to its normal, which rounds nothing, so doubles give the exact side of a line that a corner is on.
#include "ear_clipping.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace throng {
namespace {

constexpr std::size_t kNone = SIZE_MAX;

struct Point {
  double u, v;
  bool operator==(const Point&) const = default;
};

/// Positive for a left turn.
double turn(Point a, Point b, Point c) { return (b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u); }

/// Seen from the side on which the face runs counter-clockwise.
std::vector<Point> projected(std::span<const std::uint32_t> face, const std::vector<Vec3>& vertices) {
  const auto along = [&](int axis, std::size_t corner) {
    const Vec3 p = vertices[face[corner]];
    return axis == 0 ? Point{p.y, p.z} : axis == 1 ? Point{p.z, p.x} : Point{p.x, p.y};
  };
  std::array<double, 3> normal{};
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t k = 2; k < face.size(); ++k)
      normal[axis] += turn(along(axis, 0), along(axis, k - 1), along(axis, k));
  }
  const auto axis = static_cast<int>(
      std::ranges::max_element(normal, {}, [](double n) { return std::abs(n); }) - normal.begin());
  std::vector<Point> points(face.size());
  for (std::size_t k = 0; k < face.size(); ++k) {
    points[k] = along(axis, k);
    if (normal[axis] < 0) points[k].u = -points[k].u;
  }
  return points;
}

class EarClipper {
 public:
  EarClipper(std::span<const std::uint32_t> face, Geometry& geometry)
      : face_(face), indices_(geometry.indices), left_(face.size()) {
    for (const Point point : projected(face, geometry.vertices))
      corners_.push_back({point, (corners_.size() + left_ - 1) % left_, (corners_.size() + 1) % left_});
  }

  void cut() {
    std::size_t at = 0;
    const bool is_convex =
        std::ranges::all_of(corners_, [&](const Corner& corner) { return turn_at(corner) > 0; });
    if (!is_convex) {
      for (std::size_t corner = 0; corner < corners_.size(); ++corner) {
        if (!corners_[corner].gone) at = drop_spikes(corner);
      }
      for (std::size_t tried = 0; left_ > 3 && tried < left_;) {
        const std::size_t next = corners_[at].next;
        if (is_ear(at)) {
          emit(corners_[at].before, at, next);
          remove(at);
          at = drop_spikes(next);
          tried = 0;
        } else {
          at = next;
          ++tried;
        }
      }
    }
    for (std::size_t corner = corners_[at].next; corners_[corner].next != at; corner = corners_[corner].next)
      emit(at, corner, corners_[corner].next);
  }

 private:
  struct Corner {
    Point at;
    std::size_t before, next;
    std::size_t blocker = kNone;  ///< A corner in its triangle. While that stays, it is not tested again.
    bool gone = false;
  };

  double turn_at(const Corner& corner) const {
    return turn(corners_[corner.before].at, corner.at, corners_[corner.next].at);
  }

  /// A repeated corner, or the tip of two edges that lie on each other. Either would mislead is_ear().
  bool is_spike(const Corner& corner) const {
    const Point a = corners_[corner.before].at, b = corner.at, c = corners_[corner.next].at;
    return turn(a, b, c) == 0 && (b.u - a.u) * (c.u - b.u) + (b.v - a.v) * (c.v - b.v) <= 0;
  }

  /// Removes spikes at a corner and the one before it, until neither is one. Returns a corner that is left.
  std::size_t drop_spikes(std::size_t at) {
    while (left_ > 3) {
      const std::size_t spike = is_spike(corners_[at]) ? at : corners_[at].before;
      if (!is_spike(corners_[spike])) break;
      at = corners_[spike].next;
      remove(spike);
    }
    return at;
  }

  /// A corner on the diagonal blocks it too: cutting there would pinch the rest of the face in two.
  bool is_ear(std::size_t at) {
    Corner& corner = corners_[at];
    if (turn_at(corner) <= 0 || (corner.blocker != kNone && !corners_[corner.blocker].gone)) return false;
    const Point a = corners_[corner.before].at, b = corner.at, c = corners_[corner.next].at;
    for (std::size_t other = corners_[corner.next].next; other != corner.before;
         other = corners_[other].next) {
      const Point p = corners_[other].at;
      if (turn(c, a, p) < 0 || turn(a, b, p) < 0 || turn(b, c, p) < 0 || p == a || p == b || p == c) continue;
      corner.blocker = other;
      return false;
    }
    return true;
  }

  void remove(std::size_t at) {
    Corner &corner = corners_[at], &before = corners_[corner.before], &next = corners_[corner.next];
    before.next = corner.next;
    next.before = corner.before;
    before.blocker = next.blocker = kNone;
    corner.gone = true;
    --left_;
  }

  void emit(std::size_t a, std::size_t b, std::size_t c) {
    indices_.insert(indices_.end(), {face_[a], face_[b], face_[c]});
  }

  std::span<const std::uint32_t> face_;
  std::vector<std::uint32_t>& indices_;
  std::vector<Corner> corners_;
  std::size_t left_;
};

}  // namespace

void triangulate(std::span<const std::uint32_t> face, Geometry& geometry) {
  if (face.size() > 3) return EarClipper(face, geometry).cut();
  geometry.indices.insert(geometry.indices.end(), face.begin(), face.end());
}

}  // namespace throng
