// These filters take the place of Recast's for ledges and low obstacles, which look one cell away. Cracks
// are told from holes by a morphological opening (Serra, "Image analysis and mathematical morphology", 1982).
// The tests for bevelled steps and ledged cliffs are our own, and follow links for several cells.
#include "bake/tile_stages.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

namespace throng::baking {
namespace {

Coverage coverage_of(const WalkableField& field, SpanId span) {
  if (span == kNoSpan) return 0;
  if (!field.spans[span].partial) return kWholeCell;
  assert(std::ranges::binary_search(field.partial, span, {}, &PartialSpan::span));
  return std::ranges::lower_bound(field.partial, span, {}, &PartialSpan::span)->mask;
}

/// The subcells of three by three cells, a row in each word.
constexpr int kRows = 3 * kSubcells;
using Bitmap = std::array<std::uint32_t, kRows>;

/// Morphological erosion or dilation, by `combine`, with an octagon 8 subcells wide: two crosses, and a
/// square of 4 that reaches one way or the other by `sign`.
template <typename Combine>
void spread(Bitmap& rows, int sign, Combine combine) {
  const auto at = [](const Bitmap& bitmap, int row) { return row >= 0 && row < kRows ? bitmap[row] : 0; };
  for (int cross = 0; cross < 2; ++cross) {
    const Bitmap old = rows;
    for (int row = 0; row < kRows; ++row) {
      const std::uint32_t along_x = combine(old[row], combine(old[row] >> 1, old[row] << 1));
      rows[row] = combine(along_x, combine(at(old, row - 1), at(old, row + 1)));
    }
  }
  for (const int step : {1, 2}) {
    const Bitmap old = rows;
    for (int row = 0; row < kRows; ++row) {
      const std::uint32_t both = combine(old[row], at(old, row + sign * step));
      rows[row] = combine(both, sign > 0 ? both >> step : both << step);
    }
  }
}

/// The bare subcells of a span that lie in some bare disc as wide as a cell: a morphological opening.
Coverage hole_in(const WalkableField& field, SpanId span) {
  const SpanId cells[3][3] = {
      {field.diagonal(span, south), field.beside(span, south), field.diagonal(span, east)},
      {field.beside(span, west), span, field.beside(span, east)},
      {field.diagonal(span, west), field.beside(span, north), field.diagonal(span, north)}};
  Bitmap rows{};
  for (int z = 0; z < 3; ++z) {
    for (int x = 0; x < 3; ++x) {
      const Coverage bare = ~coverage_of(field, cells[z][x]);
      for (int row = 0; row < kSubcells; ++row) {
        rows[kSubcells * z + row] |= subrow_of(bare, row) << kSubcells * x;
      }
    }
  }
  spread(rows, 1, std::bit_and());
  spread(rows, -1, std::bit_or());
  Coverage hole = 0;
  for (int row = 0; row < kSubcells; ++row) {
    hole |= as_subrow(rows[kSubcells + row] >> kSubcells, row);
  }
  return hole;
}

void obstruct_holes(WalkableField& field) {
  for (const PartialSpan& partial : field.partial) {
    if (const Coverage hole = hole_in(field, partial.span))
      field.obstruct(partial.span, hole, partial.lowest);
  }
}

/// Follows a steep face straight up (`sign` 1) or down (-1) to its end, or gives kNoSpan if that is over a
/// step away.
SpanId end_of_face(const BakePlan& plan, const WalkableField& field, SpanId start, float sign) {
  SpanId at = start;
  for (int cells = 0; field.spans[at].steep; ++cells) {
    SpanId next = kNoSpan;
    float most = 0;
    for (const SpanId other : field.spans[at].beside) {
      if (other == kNoSpan) continue;
      const float rise = sign * (field.spans[other].y - field.spans[at].y);
      // Along the crest of a sill on a hill, the ground rises too, but gently.
      if (rise <= most || (field.spans[other].steep && rise < plan.ramp / 2)) continue;
      most = rise;
      next = other;
    }
    if (next == kNoSpan) break;
    if (cells == plan.bevel || sign * (field.spans[next].y - field.spans[start].y) > plan.climb)
      return kNoSpan;
    at = next;
  }
  return at;
}

/// A steep face is a step if it rises no more than one from foot to head, and starts or ends on a floor.
void obstruct_steep_faces(const BakePlan& plan, WalkableField& field) {
  std::vector<std::uint8_t> areas;
  areas.reserve(field.steep.size());
  for (const SpanMask& face : field.steep) {
    const SpanId head = end_of_face(plan, field, face.span, 1);
    const SpanId foot = head != kNoSpan ? end_of_face(plan, field, face.span, -1) : kNoSpan;
    std::uint8_t area = kClosed;
    if (foot != kNoSpan && field.spans[head].y - field.spans[foot].y <= plan.climb) {
      area = field.spans[foot].area != kClosed ? field.spans[foot].area : field.spans[head].area;
    }
    areas.push_back(area);
  }
  for (std::size_t index = 0; index < areas.size(); ++index) {
    const auto [span, mask] = field.steep[index];
    field.spans[span].area = areas[index];
    if (areas[index] == kClosed || areas[index] == kForbidden) field.obstruct(span, mask);
  }
}

/// Whether the span is a corner of a square with no step in it that is large enough for a foot.
bool is_foothold(const BakePlan& plan, const WalkableField& field, SpanId span) {
  const auto is_even = [&](auto next) {
    SpanId at = span;
    for (int count = 1; count < plan.foot; ++count) {
      at = next(at);
      if (at == kNoSpan || field.spans[at].steep ||
          std::abs(field.spans[at].y - field.spans[span].y) > count * plan.ramp / 2) {
        return false;
      }
    }
    return true;
  };
  for (int direction = 0; direction < 4; ++direction) {
    if (is_even([&](SpanId at) { return field.beside(at, direction); }) &&
        is_even([&](SpanId at) { return field.beside(at, (direction + 1) % 4); }) &&
        is_even([&](SpanId at) { return field.diagonal(at, direction); })) {
      return true;
    }
  }
  return false;
}

/// Within a stride, the ground may rise by the slope and one step more. Stairs no steeper than the slope
/// always keep to that, and a wall with narrow ledges does not.
/// The way goes by turns in the first step's direction and `onward`; `steps` gets the steps up along it.
bool rises_too_fast(const BakePlan& plan, const WalkableField& field, Step first, int onward,
                    std::vector<Step>& steps) {
  const bool diagonal = onward != first.direction;
  const float pace = diagonal ? std::numbers::sqrt2_v<float> / 2 : 1;
  steps.clear();
  SpanId at = first.from;
  for (int count = 1; count * pace < plan.stride + 0.9F; ++count) {
    const Step step{at, count % 2 == 1 ? first.direction : onward};
    at = field.beside(at, step.direction);
    if (at == kNoSpan || (field.spans[at].steep && field.spans[at].area == kClosed)) break;
    if (field.spans[at].y - field.spans[step.from].y > plan.ramp + plan.slack) steps.push_back(step);
    if (diagonal && count % 2 == 1) continue;
    if (field.spans[at].y - field.spans[first.from].y > plan.climb + count * pace * plan.ramp) return true;
  }
  return false;
}

/// Where the ground rises too fast, gives the middle one of the steps that lead to no foothold.
/// Most of the steps must have survived erosion. The narrow ends of a spiral's treads are as steep as a
/// cliff, but lie within the radius of its pole, where the body passes and no foot falls.
std::vector<Step> find_ledges(const BakePlan& plan, const WalkableField& field) {
  std::vector<Step> ledges;
  std::vector<Step> steps;
  for (const Step first : field.steps) {
    if (field.spans[first.from].area == kClosed) continue;
    for (const int turn : {0, 1, 3}) {
      if (!rises_too_fast(plan, field, first, (first.direction + turn) % 4, steps)) continue;
      const auto is_open = [&](Step step) {
        return field.spans[step.from].area != kClosed &&
               field.open_beside(step.from, step.direction) != kNoSpan;
      };
      if (2 * std::ranges::count_if(steps, is_open) <= std::ssize(steps)) continue;
      std::erase_if(steps, [&](Step step) {
        return is_foothold(plan, field, field.beside(step.from, step.direction));
      });
      if (!steps.empty()) ledges.push_back(steps[(steps.size() - 1) / 2]);
    }
  }
  return ledges;
}

void cut_ledges(const std::vector<Step>& ledges, WalkableField& field) {
  for (const auto [from, direction] : ledges) {
    Span& low = field.spans[from];
    const SpanId to = std::exchange(low.beside[direction], kNoSpan);
    if (to == kNoSpan) continue;
    Span& high = field.spans[to];
    high.beside[opposite(direction)] = kNoSpan;
    const float middle = (low.y + high.y) / 2;
    field.obstructions.push_back({from, high.x, high.z, kWholeCell, -kSky, middle});
    field.obstructions.push_back({to, low.x, low.z, kWholeCell, middle, kSky});
  }
}

void mark_volume(const BakePlan& plan, std::uint32_t tile, const AreaVolume& volume, WalkableField& field) {
  std::vector<GridPoint> outline;
  outline.reserve(volume.outline.size());
  for (const Vec3 v : volume.outline) {
    outline.push_back({v.x / plan.cell - plan.tile_x(tile), 0, v.z / plan.cell - plan.tile_z(tile)});
  }
  const auto [left, right] = std::ranges::minmax(outline, {}, &GridPoint::x);
  const auto [front, back] = std::ranges::minmax(outline, {}, &GridPoint::z);
  if (right.x < -field.border || left.x > field.size + field.border) return;
  const float bottom = volume.bottom - 5 * plan.slack;
  const float top = volume.top + 5 * plan.slack;
  auto span = std::ranges::lower_bound(field.spans, front.z - 1, {}, [](const Span& s) { return 1.0 * s.z; });
  for (; span != field.spans.end() && span->z <= back.z; ++span) {
    if (span->x + 1 < left.x || span->x > right.x || span->y < bottom || span->y > top) continue;
    if (span->area != kClosed && encloses(outline, span->x + 0.5, span->z + 0.5))
      span->area = span_area(volume.area);
  }
}

/// A volume overrides the triangles, so what they forbid is known only once all are marked.
void obstruct_forbidden(const BakePlan& plan, std::uint32_t tile, WalkableField& field) {
  for (const AreaVolume& volume : *plan.volumes) mark_volume(plan, tile, volume, field);
  for (const auto [span, mask] : field.forbidden) {
    if (field.spans[span].area != kForbidden) continue;
    field.obstruct(span, mask);
    field.spans[span].area = kClosed;
  }
  for (SpanId span = 0; !plan.volumes->empty() && span < std::ssize(field.spans); ++span) {
    if (field.spans[span].area == kForbidden) field.obstruct(span, kWholeCell);
  }
}

}  // namespace

void filter_walkable(const BakePlan& plan, std::uint32_t tile, WalkableField& field) {
  obstruct_holes(field);
  obstruct_steep_faces(plan, field);
  obstruct_forbidden(plan, tile, field);
  erode(field, plan.radius);
  std::vector<Step> ledges = find_ledges(plan, field);
  // Beside a wall, a ledge only loses its own cells. A radius round it would shut a spiral's whole width.
  std::erase_if(ledges, [&](Step step) {
    Span& low = field.spans[step.from];
    Span& high = field.spans[field.beside(step.from, step.direction)];
    if (std::min(low.clearance, high.clearance) > plan.radius + 1) return false;
    low.area = high.area = kClosed;
    return true;
  });
  if (ledges.empty()) return;
  cut_ledges(ledges, field);
  for (Span& span : field.spans) span.clearance = kFarFromWalls;
  erode(field, plan.radius);
}

}  // namespace throng::baking
