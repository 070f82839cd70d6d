// Conservative scanline rasterisation with coverage masks, as in Carpenter, "The A-buffer, an antialiased
// hidden surface method", 1984. Recast clips each triangle to each cell, rounds heights to steps and merges
// spans at once. We keep each fragment, with its true heights and its subcells, for one row at a time.
#include "bake/rasteriser.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <utility>

namespace throng::baking {
namespace {

constexpr double kFarthest = std::numeric_limits<double>::max();

/// Without SSE4.1, std::floor is a call.
int floor_of(double value) {
  const int whole = static_cast<int>(value);
  return whole - static_cast<int>(value < whole);
}
int ceil_of(double value) { return -floor_of(-value); }
/// Rounds down, also below 0.
int cell_of(int subcell) { return subcell >> 3; }
std::uint32_t low_bits(int count) { return (1U << count) - 1; }

struct Range {
  double low = kFarthest, high = -kFarthest;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

GridPoint between(GridPoint a, GridPoint b, double share) {
  return {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

/// Visits, in order, the corners of the part of a convex outline that lies between two values of an axis.
template <typename Visit>
void clip(std::span<const GridPoint> outline, double GridPoint::*axis, double low, double high, Visit visit) {
  GridPoint a = outline.back();
  for (const GridPoint& b : outline) {
    const bool rising = a.*axis < b.*axis;
    for (const double line : {rising ? low : high, rising ? high : low}) {
      if ((a.*axis < line && line < b.*axis) || (b.*axis < line && line < a.*axis)) {
        visit(between(a, b, (line - a.*axis) / (b.*axis - a.*axis)));
      }
    }
    if (b.*axis >= low && b.*axis <= high) visit(b);
    a = b;
  }
}

/// Where a line along x crosses a triangle. Two that share an edge get the same point on it.
Range crossing(const GridPoint (&corners)[3], double z) {
  Range range;
  for (int k = 0; k < 3; ++k) {
    const auto& [a, b] = std::ranges::minmax(corners[k], corners[(k + 1) % 3], {}, &GridPoint::z);
    if (a.z <= z && z < b.z) range.add(a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z));
  }
  return range;
}

}  // namespace

Rasteriser::Rasteriser(const BakePlan& plan, std::uint32_t tile)
    : plan_(plan),
      left_(plan.tile_x(tile) - plan.border),
      side_(plan.tile_cells + 2 * plan.border),
      z_(plan.tile_z(tile) - plan.border) {
  for (const std::uint32_t index : plan.tiles[tile].triangles) {
    const GridTriangle& triangle = plan.triangles[index];
    Range rows;
    clip(triangle.corners, &GridPoint::x, left_ - 1, left_ + side_ + 1, [&](GridPoint p) { rows.add(p.z); });
    if (rows.high < z_ - 1 || rows.low > z_ + side_ + 1) continue;
    waiting_.emplace_back(floor_of(rows.low) - 1, index);
    has_floor_ = has_floor_ || triangle.surface == Surface::floor;
  }
  std::ranges::sort(waiting_, std::greater());
}

Rasteriser::Placed Rasteriser::place(const GridTriangle& triangle) const {
  const auto& [a, b, c] = triangle.corners;
  const GridPoint normal = normal_of(a, b, c);
  Placed placed{.source = &triangle, .corners = {a, b, c}};
  std::ranges::sort(placed.corners, {}, &GridPoint::z);
  auto& [first, middle, last] = placed.corners;
  // A few units in the last place of a float.
  const double farthest = std::max({std::abs(a.x), std::abs(b.x), std::abs(c.x), -first.z, last.z});
  placed.rounding = std::min(1e-3 + 2e-7 * farthest, 0.02);
  // A wall that lies on a line of the grid belongs to the cell behind it, not to the floor before it.
  const double sideways = std::sqrt(normal.x * normal.x + normal.z * normal.z);
  if (triangle.surface == Surface::wall && sideways > 0) {
    const double inset = 2 * placed.rounding / sideways;
    for (GridPoint& corner : placed.corners)
      corner = corner - GridPoint{normal.x * inset, 0, normal.z * inset};
  }
  const auto x_by_z = [](GridPoint from, GridPoint to) {
    return to.z > from.z ? (to.x - from.x) / (to.z - from.z) : 0;
  };
  placed.x_by_z[0] = x_by_z(first, middle);
  placed.x_by_z[1] = x_by_z(middle, last);
  placed.x_by_z[2] = x_by_z(first, last);
  placed.y_by_x = normal.y != 0 ? -normal.x / normal.y : 0;
  placed.y_by_z = normal.y != 0 ? -normal.z / normal.y : 0;
  placed.lowest = std::min({a.y, b.y, c.y});
  placed.highest = std::max({a.y, b.y, c.y});
  placed.first_subrow = floor_of((first.z + placed.rounding) * kSubcells);
  placed.end_subrow = std::max(ceil_of((last.z - placed.rounding) * kSubcells), placed.first_subrow + 1);
  placed.facing = normal.y > 0 ? 1 : -1;
  return placed;
}

Rasteriser::Extents Rasteriser::extents_of(const Placed& triangle) const {
  const auto& [first, middle, last] = triangle.corners;
  const auto across = [&](double z) {
    Range range;
    const GridPoint& bend = triangle.corners[1];
    range.add(bend.x + (z - bend.z) * triangle.x_by_z[z < bend.z ? 0 : 1]);
    range.add(triangle.corners[0].x + (z - triangle.corners[0].z) * triangle.x_by_z[2]);
    return range;
  };
  Extents extents{};
  const int begin = std::max(triangle.first_subrow - z_ * kSubcells, 0);
  const int end = std::min(triangle.end_subrow - z_ * kSubcells, kSubcells);
  // The first and last subrows also take what rounding left just outside them.
  const auto line = [&](int subrow) {
    if (z_ * kSubcells + subrow == triangle.first_subrow) return triangle.corners[0].z;
    if (z_ * kSubcells + subrow == triangle.end_subrow) return triangle.corners[2].z;
    return z_ + 1.0 * subrow / kSubcells;
  };
  double bottom = line(begin);
  Range before = across(bottom);
  for (int subrow = begin; subrow < end; ++subrow) {
    const double top = line(subrow + 1);
    Range range = before;
    before = across(top);
    range.add(before.low);
    range.add(before.high);
    if (middle.z >= bottom && middle.z <= top) range.add(middle.x);
    if (top == last.z) range.add(last.x);
    bottom = top;
    const int from = floor_of((range.low + triangle.rounding) * kSubcells);
    const int to = std::max(ceil_of((range.high - triangle.rounding) * kSubcells), from + 1);
    extents.first[subrow] = std::clamp(from - left_ * kSubcells, 0, side_ * kSubcells);
    extents.end[subrow] = std::clamp(to - left_ * kSubcells, 0, side_ * kSubcells);
  }
  return extents;
}

Coverage Rasteriser::Extents::mask_of(int cell) const {
  const auto below = [&](int subcell) {
    return low_bits(std::clamp(subcell - cell * kSubcells, 0, kSubcells));
  };
  Coverage mask = 0;
  for (int subrow = 0; subrow < kSubcells; ++subrow) {
    mask |= as_subrow(below(end[subrow]) & ~below(first[subrow]), subrow);
  }
  return mask;
}

void Rasteriser::add(const Placed& triangle, FragmentRow& row) const {
  const Extents extents = extents_of(triangle);
  int first = side_;
  int end = 0;
  for (int subrow = 0; subrow < kSubcells; ++subrow) {
    if (extents.first[subrow] == extents.end[subrow]) continue;
    first = std::min(first, cell_of(extents.first[subrow]));
    end = std::max(end, cell_of(extents.end[subrow] + kSubcells - 1));
  }
  if (first >= end) return;
  const int first_whole = cell_of(std::ranges::max(extents.first) + kSubcells - 1);
  const int end_whole = cell_of(std::ranges::min(extents.end));

  const bool level = triangle.lowest == triangle.highest;
  GridPoint strip[9];
  std::size_t count = 0;
  Range strip_x;
  if (!level) {
    const double front = triangle.first_subrow >= z_ * kSubcells ? -kFarthest : z_;
    const double back = triangle.end_subrow <= (z_ + 1) * kSubcells ? kFarthest : z_ + 1;
    clip(triangle.corners, &GridPoint::z, front, back, [&](GridPoint p) {
      strip[count++] = p;
      strip_x.add(p.x);
    });
  }
  const GridTriangle& source = *triangle.source;
  const Range middles = crossing(source.corners, z_ + 0.5);
  const GridPoint& anchor = triangle.corners[0];
  const double row_y = anchor.y + (z_ + 0.5 - anchor.z) * triangle.y_by_z;
  const double spread = (std::abs(triangle.y_by_x) + std::abs(triangle.y_by_z)) / 2;

  auto index = static_cast<std::int32_t>(row.count);
  row.count += end - first;
  if (row.count > row.fragments.size()) row.fragments.resize(2 * row.count);
  Fragment* fragments = row.fragments.data();
  std::int32_t* firsts = row.first.data();
  const auto lowest = static_cast<float>(triangle.lowest);
  const auto highest = static_cast<float>(triangle.highest);
  const double left = left_ + 0.5;
  for (int cell = first; cell < end; ++cell, ++index) {
    const double middle = left + cell;
    Fragment& fragment = fragments[index];
    fragment.mask = kWholeCell;
    fragment.low = lowest;
    fragment.high = highest;
    fragment.shell = source.shell;
    fragment.next = std::exchange(firsts[cell], index);
    fragment.area = source.area;
    fragment.surface = source.surface;
    fragment.facing = triangle.facing;
    fragment.at_middle = middle >= middles.low && middle < middles.high;
    if (cell >= first_whole && cell < end_whole) {
      if (level) continue;
      const double y = row_y + (middle - anchor.x) * triangle.y_by_x;
      fragment.low = std::clamp(static_cast<float>(y - spread), lowest, highest);
      fragment.high = std::clamp(static_cast<float>(y + spread), lowest, highest);
      continue;
    }
    fragment.mask = extents.mask_of(cell);
    if (level) continue;
    Range heights;
    const auto x = [&](double value) { return std::clamp(value, strip_x.low, strip_x.high); };
    clip({strip, count}, &GridPoint::x, x(middle - 0.5), x(middle + 0.5),
         [&](GridPoint p) { heights.add(p.y); });
    fragment.low = static_cast<float>(heights.low);
    fragment.high = static_cast<float>(heights.high);
  }
}

void Rasteriser::fill(FragmentRow& row) {
  row.first.assign(side_, -1);
  row.count = 0;
  for (; !waiting_.empty() && waiting_.back().first <= z_; waiting_.pop_back()) {
    active_.push_back(place(plan_.triangles[waiting_.back().second]));
  }
  std::erase_if(active_, [&](const Placed& triangle) { return triangle.end_subrow <= z_ * kSubcells; });
  for (const Placed& triangle : active_) {
    if (triangle.first_subrow < (z_ + 1) * kSubcells) add(triangle, row);
  }
  ++z_;
}

}  // namespace throng::baking
