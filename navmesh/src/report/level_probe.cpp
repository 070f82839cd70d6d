// Voxelises one column on demand: the triangles near it are clipped to its footprint (Sutherland and Hodgman,
// "Reentrant polygon clipping", 1974) and merged into spans, as Recast does for each cell of its grid.
#include "report/level_probe.hpp"

#include "report/profile.hpp"

namespace throng::reporting {
namespace {

constexpr float kSky = 4 * kMaxCoordinate;
/// Of the agent's height: surfaces this near each other count as one.
constexpr float kFlush = 0.005F;

/// A triangle gains at most one corner from each side of a rectangle.
struct Clipped {
  Vec3 corners[8];
  int count = 0;
};

/// Keeps what has sign * axis <= limit.
void clip_side(const Clipped& in, float Vec3::*axis, float sign, float limit, Clipped& out) {
  out.count = 0;
  for (int index = 0, before = in.count - 1; index < in.count; before = index++) {
    const Vec3 a = in.corners[before], b = in.corners[index];
    const float beyond_a = sign * (a.*axis) - limit, beyond_b = sign * (b.*axis) - limit;
    // Rounding can make a sliver cross a side more than twice.
    const auto add = [&](Vec3 corner) {
      if (out.count < std::ssize(out.corners)) out.corners[out.count++] = corner;
    };
    if ((beyond_a > 0) != (beyond_b > 0)) add(a + (b - a) * (beyond_a / (beyond_a - beyond_b)));
    if (beyond_b <= 0) add(b);
  }
}

}  // namespace

LevelProbe::LevelProbe(const Geometry& geometry, const BakeDef& def)
    : volumes_(geometry.volumes), height_(def.height), floor_gradient_(gradient_of(def.slope)) {
  std::vector<Bounds> boxes;
  for (std::size_t triangle = 0; triangle < geometry.indices.size() / 3; ++triangle) {
    Face face{.unwalkable = !geometry.areas.empty() && geometry.areas[triangle] == kUnwalkable};
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Vec3 given = geometry.vertices[geometry.indices[3 * triangle + corner]] * def.scale;
      face.corners[corner] = def.up == UpAxis::z ? Vec3{given.x, given.z, -given.y} : given;
    }
    const Vec3 u = face.corners[1] - face.corners[0], v = face.corners[2] - face.corners[0];
    const float upward = cross(flat(v), flat(u)) * (def.winding == Winding::clockwise ? -1.0F : 1.0F);
    const float sideways = length(Vec2{u.y * v.z - u.z * v.y, u.x * v.y - u.y * v.x});
    face.gradient = sideways < kUpright * std::abs(upward) ? sideways / std::abs(upward) : kUpright;
    face.faces_down = upward < 0 && face.gradient < kUpright && def.winding != Winding::either &&
                      !geometry.is_two_sided(triangle);
    faces_.push_back(face);
    boxes.push_back(bounds_around(face.corners));
  }
  face_tree_ = Bvh(boxes);

  boxes.clear();
  for (const AreaVolume& volume : volumes_) {
    boxes.push_back(bounds_around(volume.outline));
    boxes.back().low.y = volume.bottom;
    boxes.back().high.y = volume.top;
  }
  volume_tree_ = Bvh(boxes);
}

std::optional<LevelProbe::Span> LevelProbe::clip(std::uint32_t face, const Footprint& footprint) const {
  Clipped whole, half;
  for (const Vec3 corner : faces_[face].corners) {
    const Vec2 offset = flat(corner) - footprint.centre;
    whole.corners[whole.count++] = {dot(footprint.axis, offset), corner.y, cross(footprint.axis, offset)};
  }
  for (const auto& [axis, size] : {std::pair(&Vec3::x, footprint.length), {&Vec3::z, footprint.width}}) {
    clip_side(whole, axis, 1, size / 2, half);
    clip_side(half, axis, -1, size / 2, whole);
    if (whole.count == 0) return std::nullopt;
  }
  const Bounds bounds = bounds_around(std::span(whole.corners, whole.count));
  return Span{bounds.low.y, bounds.high.y, face};
}

/// Nothing if the top cannot be stood on at any slope.
std::optional<float> LevelProbe::top_gradient(std::span<const Span> solid, float top) const {
  std::optional<float> gradient;
  for (const Span& span : solid) {
    if (span.top < top - kFlush * height_) continue;
    const Face& face = faces_[span.face];
    if (face.unwalkable) return std::nullopt;
    if (!face.faces_down) gradient = std::min(gradient.value_or(kUpright), face.gradient);
  }
  return gradient;
}

bool LevelProbe::is_in_unwalkable_volume(Vec3 point) const {
  std::optional<std::uint32_t> last;
  volume_tree_.each_overlapping({point, point}, [&](std::uint32_t volume) {
    if (encloses(volumes_[volume].outline, point.x, point.z)) last = std::max(last.value_or(0), volume);
  });
  return last && volumes_[*last].area == kUnwalkable;
}

std::optional<Foothold> LevelProbe::foothold(const Footprint& footprint, const Foothold& from, float step,
                                             float headroom, std::vector<Span>& spans) const {
  const auto [x, z] = footprint.centre;
  const float y = from.position.y;
  const float reach = length(Vec2{footprint.length, footprint.width}) / 2;
  spans.clear();
  face_tree_.each_overlapping({{x - reach, y - step, z - reach}, {x + reach, y + step + height_, z + reach}},
                              [&](std::uint32_t face) {
                                if (const std::optional<Span> span = clip(face, footprint))
                                  spans.push_back(*span);
                              });
  std::ranges::sort(spans, {}, &Span::bottom);

  std::optional<Foothold> nearest;
  for (auto first = spans.begin(), end = first; first != spans.end(); first = end) {
    float top = first->top;
    for (; end != spans.end() && end->bottom <= top + kFlush * height_; ++end) top = std::max(top, end->top);
    const float ceiling = end != spans.end() ? end->bottom : kSky;
    if (std::abs(top - y) > step || std::min(ceiling, from.ceiling) - std::max(top, y) < headroom) continue;
    const std::optional<float> gradient = top_gradient({first, end}, top);
    if (!gradient || is_in_unwalkable_volume({x, top, z})) continue;
    nearest = Foothold{{x, top, z}, ceiling, *gradient};
    step = std::abs(top - y);
  }
  return nearest;
}

/// An underside has a top over it, and a ceiling has a floor well beneath it. A face with one close beneath
/// is the top of a slab that is inside out.
bool LevelProbe::is_underside_or_ceiling(Vec3 point) const {
  const float flush = kFlush * height_;
  bool found = false;
  face_tree_.each_overlapping({{point.x, -kSky, point.z}, {point.x, kSky, point.z}}, [&](std::uint32_t face) {
    if (found || faces_[face].faces_down || faces_[face].gradient == kUpright) return;
    const std::optional<Span> span = clip(face, {flat(point), {1, 0}, flush, flush});
    found = span && (span->top > point.y - flush || span->top < point.y - height_ / 2);
  });
  return found;
}

double LevelProbe::lone_downward_area(float highest) const {
  constexpr float kMostRows = 16;
  double total = 0;
  for (const Face& face : faces_) {
    const auto& [a, b, c] = face.corners;
    if (!face.faces_down || face.unwalkable || face.gradient > floor_gradient_) continue;
    if (std::min({a.y, b.y, c.y}) > highest) continue;
    const Vec3 u = b - a, v = c - a;
    const float area = std::abs(cross(flat(u), flat(v))) / 2;
    // A large face is sampled on a triangular lattice.
    const float rows = std::clamp(std::floor(std::sqrt(area) / height_), 1.0F, kMostRows);
    for (float row = 0; row < rows; ++row) {
      for (float column = 0; row + column < rows; ++column) {
        const Vec3 point = a + (u * (row + 0.3F) + v * (column + 0.35F)) * (1 / rows);
        if (!is_underside_or_ceiling(point)) total += area / (rows * (rows + 1) / 2);
      }
    }
  }
  return total;
}

}  // namespace throng::reporting
