#include "mesh/convex.hpp"

#include <algorithm>
#include <tuple>

#include "mesh/surface.hpp"

namespace throng {
namespace {

double twice_area(const CutCorner& a, const CutCorner& b, const CutCorner& c) {
  return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

int sign_of(const CutCorner& corner, const Line& line, double slack) {
  const double distance = line.distance(corner.x, corner.z);
  return static_cast<int>(distance > slack) - static_cast<int>(distance < -slack);
}

CutCorner crossing(CutCorner a, CutCorner b, const Line& line) {
  const std::uint32_t label = a.label;
  if (std::tie(b.x, b.z) < std::tie(a.x, a.z)) std::swap(a, b);
  const double share = line.distance(a.x, a.z) / (line.distance(a.x, a.z) - line.distance(b.x, b.z));
  return {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share, label};
}

/// The corners from `from` round to `to`, closed by a new edge.
void copy_arc(const Convex& outline, std::size_t from, std::size_t to, std::uint32_t label, Convex& part) {
  part.clear();
  for (std::size_t k = from; k != to; k = (k + 1) % outline.size()) part.push_back(outline[k]);
  part.push_back(outline[to]);
  part.back().label = label;
}

}  // namespace

Convex convex_of(std::span<const Vec3> corners) {
  Convex outline;
  outline.reserve(corners.size());
  for (const Vec3 corner : corners) {
    outline.push_back({corner.x, corner.y, corner.z, static_cast<std::uint32_t>(outline.size())});
  }
  return outline;
}

double area_of(const Convex& outline) {
  double twice = 0;
  for (std::size_t k = 2; k < outline.size(); ++k)
    twice += twice_area(outline[0], outline[k - 1], outline[k]);
  return twice / 2;
}

Side side_of(const Convex& outline, const Line& line, double slack) {
  bool front = false;
  bool back = false;
  for (const CutCorner& corner : outline) {
    const int sign = sign_of(corner, line, slack);
    front = front || sign > 0;
    back = back || sign < 0;
  }
  if (!back) return Side::front;
  return front ? Side::both : Side::back;
}

void cut(const Convex& outline, const Line& line, double slack, std::uint32_t label, Convex& front,
         Convex& back) {
  const std::size_t count = outline.size();
  const auto sign = [&](std::size_t k) { return sign_of(outline[k % count], line, slack); };
  std::size_t k = 0;
  while (sign(k) <= 0) ++k;
  // From a corner in front, each part runs from where the outline last left the other side.
  while (sign(k) >= 0) ++k;
  const auto meeting = [&](std::size_t after) {
    const CutCorner& before = outline[(after - 1) % count];
    return sign(after - 1) == 0 ? before : crossing(before, outline[after % count], line);
  };
  const std::size_t enter_back = k;
  while (sign(k) <= 0) ++k;
  const std::size_t enter_front = k;
  const auto fill = [&](std::size_t first, std::size_t end, std::uint32_t closing, Convex& part) {
    part.assign(1, meeting(first));
    for (std::size_t at = first; at < end; ++at) part.push_back(outline[at % count]);
    if (sign(end - 1) != 0) part.push_back(meeting(end));
    part.back().label = closing;
  };
  fill(enter_back, enter_front, label + 1, back);
  fill(enter_front, enter_back + count, label, front);
}

void halve(const Convex& outline, std::uint32_t label, Convex& first, Convex& second) {
  const std::size_t count = outline.size();
  double best = -1;
  std::size_t choice = 0;
  for (std::size_t from = 0; from < count; ++from) {
    copy_arc(outline, from, (from + count / 2) % count, label, first);
    const double part = area_of(first);
    const double smaller = std::min(part, area_of(outline) - part);
    if (smaller > best) std::tie(best, choice) = std::pair(smaller, from);
  }
  copy_arc(outline, choice, (choice + count / 2) % count, label, first);
  copy_arc(outline, (choice + count / 2) % count, choice, label + 1, second);
}

void append_overlapping(std::span<const Triangle> triangles, const Convex& outline,
                        std::vector<Triangle>& out) {
  for (const Triangle& t : triangles) {
    bool apart = false;
    const CutCorner* a = &outline.back();
    for (const CutCorner& b : outline) {
      const auto outside = [&](Vec3 p) { return twice_area(*a, b, {p.x, p.y, p.z, 0}) < 0; };
      apart = apart || (outside(t.a) && outside(t.b) && outside(t.c));
      a = &b;
    }
    for (const auto& edge : {std::pair(t.a, t.b), std::pair(t.b, t.c), std::pair(t.c, t.a)}) {
      apart = apart || std::ranges::all_of(outline, [&](const CutCorner& corner) {
                return wound_area(edge.first, edge.second, corner.point()) * wound_area(t.a, t.b, t.c) < 0;
              });
    }
    if (!apart) out.push_back(t);
  }
}

}  // namespace throng
