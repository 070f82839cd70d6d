// A vector distance transform (Danielsson, "Euclidean distance mapping", 1980). Each span hands its nearest
// obstruction on along its links, so that one storey's walls do not reach another's floor.
// It spreads in waves, not in the paper's raster scans. Recast uses a chamfer distance between whole cells;
// ours is Euclidean, and is measured to subcells.
#include "bake/tile_stages.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

namespace throng::baking {
namespace {

/// Cells. Between the middles of two spans, the clearance can be this much less than at either.
constexpr float kMargin = 0.06F;

struct Rectangle {
  float left, right, front, back;
};

class DistanceTransform {
 public:
  DistanceTransform(WalkableField& field, float reach)
      : spans_(field.spans), obstructions_(field.obstructions), reach_squared_(reach * reach) {
    starts_.reserve(field.obstructions.size() + 1);
    starts_.push_back(0);
    for (const Obstruction& obstruction : field.obstructions) {
      add_rectangles(obstruction);
      starts_.push_back(static_cast<std::uint32_t>(rectangles_.size()));
      offer(obstruction.span, static_cast<std::uint32_t>(starts_.size()) - 2);
    }
  }

  /// Leaves squares as the clearances of the spans that it returns.
  std::vector<SpanId> spread() {
    std::vector<Visit> wave;
    while (!next_.empty()) {
      wave.swap(next_);
      next_.clear();
      for (const Visit& visit : wave) {
        if (visit.squared != spans_[visit.span].clearance) continue;
        for (const SpanId other : spans_[visit.span].beside) {
          // Distances grow away from an obstruction, so a span that is nearer to its own has no use for it.
          if (other != kNoSpan && spans_[other].clearance >= visit.squared) offer(other, visit.obstruction);
        }
      }
    }
    return std::move(reached_);
  }

 private:
  struct Visit {
    SpanId span;
    std::uint32_t obstruction;
    float squared;
  };

  void add_rectangles(const Obstruction& obstruction) {
    constexpr float kSubcell = 1.0F / kSubcells;
    for (int z = 0, end = 0; z < kSubcells; z = end) {
      const std::uint32_t row = subrow_of(obstruction.mask, z);
      while (end < kSubcells && subrow_of(obstruction.mask, end) == row) ++end;
      // A gap within the row is narrower than a cell, and so than any agent.
      if (row == 0) continue;
      rectangles_.push_back({obstruction.x + std::countr_zero(row) * kSubcell,
                             obstruction.x + std::bit_width(row) * kSubcell, obstruction.z + z * kSubcell,
                             obstruction.z + end * kSubcell});
    }
  }

  void offer(SpanId id, std::uint32_t obstruction) {
    Span& span = spans_[id];
    if (span.y < obstructions_[obstruction].lowest || span.y > obstructions_[obstruction].highest) return;
    const float x = span.x + 0.5F;
    const float z = span.z + 0.5F;
    float squared = kFarFromWalls;
    for (std::uint32_t index = starts_[obstruction]; index < starts_[obstruction + 1]; ++index) {
      const Rectangle& r = rectangles_[index];
      const float dx = x - std::min(std::max(x, r.left), r.right);
      const float dz = z - std::min(std::max(z, r.front), r.back);
      squared = std::min(squared, dx * dx + dz * dz);
    }
    if (squared >= span.clearance) return;
    if (span.clearance == kFarFromWalls) reached_.push_back(id);
    span.clearance = squared;
    if (squared < reach_squared_) next_.push_back({id, obstruction, squared});
  }

  std::vector<Span>& spans_;
  const std::vector<Obstruction>& obstructions_;
  float reach_squared_;
  std::vector<Rectangle> rectangles_;
  std::vector<std::uint32_t> starts_;  ///< By obstruction, and then the end.
  std::vector<Visit> next_;
  std::vector<SpanId> reached_;
};

}  // namespace

void erode(WalkableField& field, double radius) {
  const float least = static_cast<float>(radius) + kMargin;
  // The open spans next to closed ones need their clearance too.
  for (const SpanId id : DistanceTransform(field, least + 0.5F).spread()) {
    Span& span = field.spans[id];
    span.clearance = std::sqrt(span.clearance);
    if (span.clearance < least) span.area = kClosed;
  }
  for (const Obstruction& obstruction : field.obstructions) {
    Span& span = field.spans[obstruction.span];
    if (obstruction.x == span.x && obstruction.z == span.z) span.area = kClosed;
  }
}

float free_run(const WalkableField& field, double radius, SpanId span, int direction) {
  assert(field.spans[span].area != kClosed);
  const float here = field.spans[span].clearance;
  const SpanId other = field.spans[span].beside[direction];
  const float there = other != kNoSpan ? field.spans[other].clearance : 0;
  // Inside an obstruction the clearance stops falling, so there it is taken to fall as fast as it can.
  const float fall = there > 0 && there < here ? std::min(here - there, 1.0F) : 1;
  return std::clamp(static_cast<float>(here - radius) / fall, 0.0F, 1.0F);
}

}  // namespace throng::baking
