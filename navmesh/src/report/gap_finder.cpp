// The search is our own, and Recast has no counterpart. It samples, so it can miss a gap.
#include "report/gap_finder.hpp"

#include <tuple>
#include <utility>

#include "jobs/heap_jobs.hpp"
#include "mesh/surface.hpp"
#include "report/profile.hpp"

namespace throng::reporting {
namespace {

/// Bounds the work for each metre of outline.
constexpr std::size_t kMostStrides = 128;
/// The bake keeps open a way that is this many cells wider than the agent.
constexpr float kSpareCells = 2;

Vec2 turned(Vec2 direction, float degrees) {
  const Vec2 turn = direction_of(degrees * kPi / 180);
  return direction * turn.x + Vec2{-direction.z, direction.x} * turn.z;
}

/// Where a walk begins, and how it goes on.
struct Start {
  Foothold foothold;
  Vec2 heading;
  /// True: it keeps to the limits, and turns to follow a corridor or a flight. False: it goes straight, over
  /// steps as high as the agent and under ceilings a third as high.
  bool steers;
};

/// A way to a larger part, whose width is yet to be measured.
struct Candidate {
  Start start;
  Obstruction obstruction;
  std::size_t order;

  const MeshGap& gap() const { return obstruction.gap; }
};

/// Takes strides within the limits. A steep face counts as a step, so it remembers the last level foothold.
struct Walker {
  Foothold at;
  float level_y = at.position.y;
  float steep_metres = 0;
};

/// One for each worker.
class GapFinder {
 public:
  GapFinder(const MeshParts& parts, const LevelProbe& level, const BakeDef& def)
      : parts_(parts),
        level_(level),
        def_(def),
        limits_{def.climb, def.height, def.slope, std::max(parts.mesh().cell, def.radius / 6)} {}

  std::vector<MeshGap> gaps_of(std::uint32_t part, std::span<const std::uint32_t> polygons);

 private:
  Footprint ahead_of(Vec3 position, Vec2 heading, float stride) const {
    return {flat(position) + heading * stride, heading, stride, limits_.stride};
  }
  bool advance(Walker& walker, const Footprint& footprint, const WalkLimits& limits);
  bool advance_steering(Walker& walker, Vec2& heading);
  std::optional<std::uint32_t> walk(const Start& start);
  void walk_from(PolyId poly, const Wall& wall);

  float clearance(const Foothold& from, Vec2 heading, float most, const WalkLimits& limits);
  MeshGap narrowest(const Candidate& candidate, float least, float most);
  std::optional<MeshGap> widest(std::span<const Candidate> candidates);
  std::optional<MeshGap> easiest(std::span<const Candidate> candidates);
  float radius_for(float width) const;
  float wide_enough() const { return 2 * def_.radius + (kSpareCells - 0.5F) * parts_.mesh().cell; }

  const MeshParts& parts_;
  const LevelProbe& level_;
  const BakeDef& def_;
  WalkLimits limits_;
  std::uint32_t part_ = 0;
  std::vector<Foothold> way_;
  std::vector<Candidate> candidates_;
  std::vector<LevelProbe::Span> spans_;
};

bool GapFinder::advance(Walker& walker, const Footprint& footprint, const WalkLimits& limits) {
  const float step = limits.highest_step();
  const std::optional<Foothold> next =
      level_.foothold(footprint, walker.at, step, limits.height * 0.999F, spans_);
  if (!next || std::abs(next->position.y - walker.level_y) > step) return false;
  if (next->gradient <= limits.gradient()) {
    walker = {*next};
    return true;
  }
  if ((walker.steep_metres + footprint.length) * limits.gradient() > step) return false;
  walker = {*next, walker.level_y, walker.steep_metres + footprint.length};
  return true;
}

bool GapFinder::advance_steering(Walker& walker, Vec2& heading) {
  for (const float degrees : {0.0F, 25.0F, -25.0F, 50.0F, -50.0F}) {
    const Vec2 direction = turned(heading, degrees);
    if (!advance(walker, ahead_of(walker.at.position, direction, limits_.stride), limits_)) continue;
    // Slowly, or it would turn along every wall that it meets head-on.
    heading = turned(heading, degrees / 4);
    return true;
  }
  return false;
}

/// Fills way_, and returns the larger part that it reaches. It crosses smaller ones, such as the scraps that
/// the bake leaves on narrow stairs.
std::optional<std::uint32_t> GapFinder::walk(const Start& start) {
  way_.assign(1, start.foothold);
  Walker walker{start.foothold};
  Vec2 heading = start.heading;
  while (way_.size() < kMostStrides) {
    if (start.steers) {
      if (!advance_steering(walker, heading)) break;
    } else {
      const Footprint footprint = ahead_of(walker.at.position, heading, limits_.stride);
      const auto next = level_.foothold(footprint, walker.at, limits_.height, limits_.height / 3, spans_);
      if (!next) break;
      walker.at = *next;
    }
    way_.push_back(walker.at);
    const std::optional<std::uint32_t> reached = parts_.part_at(walker.at.position);
    if (reached == part_) break;
    if (reached && *reached < part_) return reached;
  }
  return std::nullopt;
}

void GapFinder::walk_from(PolyId poly, const Wall& wall) {
  const Vec2 along = normalized(wall.to - wall.from, {1, 0});
  const Vec2 outwards{-along.z, along.x};
  const float count = std::ceil(length(wall.to - wall.from) / std::max(def_.radius * 0.6F, limits_.stride));
  for (float index = 0; index < count; ++index) {
    const Vec3 point =
        on_surface(parts_.mesh(), poly, wall.from + (wall.to - wall.from) * ((index + 0.5F) / count));
    const Footprint footprint{flat(point), outwards, limits_.stride, limits_.stride};
    const auto foothold = level_.foothold(footprint, {point, point.y + 2 * limits_.height, 0},
                                          parts_.height_error(), limits_.height / 3, spans_);
    if (!foothold) continue;
    for (const bool steers : {false, true}) {
      const Start start{*foothold, outwards, steers};
      const std::optional<std::uint32_t> reached = walk(start);
      const auto add = [&](std::optional<Obstruction> obstruction) {
        if (!obstruction) return false;
        obstruction->gap.larger_part = *reached;
        obstruction->gap.smaller_part = part_;
        candidates_.push_back({start, *obstruction, candidates_.size()});
        return obstruction->gap.cause == GapCause::too_narrow;
      };
      if (!reached || !add(obstruction_of(way_, limits_))) continue;
      // If a passable way proves wide enough, its ceiling may be what shuts it.
      add(low_ceiling_of(way_, limits_));
      break;
    }
  }
}

/// Metres of floor in one direction, up to about `most`.
float GapFinder::clearance(const Foothold& from, Vec2 heading, float most, const WalkLimits& limits) {
  const auto covered = [&](const Walker& walker) {
    return length(flat(walker.at.position - from.position)) - walker.steep_metres;
  };
  Walker walker{from}, before = walker;
  for (Walker next = walker; advance(next, ahead_of(next.at.position, heading, limits.stride), limits);) {
    before = std::exchange(walker, next);
    if (covered(before) >= most) return most;
  }
  // The edge lies within the last footprint that had floor, or within the next one.
  constexpr int kDivisions = 16;
  const float stride = limits.stride / kDivisions;
  for (int left = 3 * kDivisions; left > 0; --left) {
    if (!advance(before, ahead_of(before.at.position, heading, stride), limits)) break;
  }
  if (before.at.position != from.position) return covered(before) + stride / 2;
  // A foothold's footprint only has to touch the floor, so its middle may lie beyond the edge.
  float overhang = 0;
  for (; overhang < limits.stride; overhang += stride) {
    if (advance(before, {flat(from.position) - heading * overhang, heading, stride, limits.stride}, limits))
      break;
  }
  return stride / 2 - overhang;
}

/// The middle and length of the shortest chord across a candidate's way, if that is under `most`. It stops at
/// the first that is under `least`.
MeshGap GapFinder::narrowest(const Candidate& candidate, float least, float most) {
  walk(candidate.start);
  const WalkLimits& limits = candidate.obstruction.relaxed;
  MeshGap gap = candidate.gap();
  gap.measured = most;
  const std::size_t inner = way_.size() - 2;
  for (std::size_t count = 0; count < inner && gap.measured >= least; ++count) {
    // From the middle, which is most often the narrowest.
    const std::size_t index = 1 + (inner / 2 + count) % inner;
    if (way_[index].gradient > limits.gradient()) continue;
    const Vec2 heading = normalized(flat(way_[index + 1].position - way_[index - 1].position), {1, 0});
    // The way may cross a doorway at an angle.
    for (const float degrees : {90.0F, 72.0F, 108.0F, 54.0F, 126.0F}) {
      const Vec2 across = turned(heading, degrees);
      const float right = clearance(way_[index], across, gap.measured, limits);
      if (right >= gap.measured) continue;
      const float rest = gap.measured - right;
      const float left = clearance(way_[index], across * -1, rest, limits);
      if (left >= rest) continue;
      gap.measured = left + right;
      gap.position = way_[index].position + Vec3{across.x, 0, across.z} * ((right - left) / 2);
    }
  }
  return gap;
}

float GapFinder::radius_for(float width) const {
  constexpr float kRoom = kSpareCells + 0.4F;
  float radius = (width - kRoom * parts_.mesh().cell) / 2;
  // The default cell is at most half the radius.
  if (def_.cell == 0) radius = std::max(radius, width / (2 + kRoom / 2));
  return std::max(std::floor(std::min(radius, 0.9F * def_.radius) * 100), 0.0F) / 100;
}

/// Of ways with a passable profile. Only a sample of them is measured, since neighbours share an opening.
std::optional<MeshGap> GapFinder::widest(std::span<const Candidate> candidates) {
  constexpr std::size_t kMostMeasured = 16;
  const float open = 2 * def_.radius + (kSpareCells + 1) * parts_.mesh().cell;
  std::optional<MeshGap> best;
  for (std::size_t index = 0; index < candidates.size(); index += 1 + candidates.size() / kMostMeasured) {
    // Under half the agent's width is a chink, and no way. A second way must be clearly wider.
    const float least = best ? best->measured + limits_.stride / 4 : def_.radius;
    const MeshGap gap = narrowest(candidates[index], least, open);
    if (gap.measured >= least && gap.measured < open) best = gap;
  }
  if (best) best->suggestion = radius_for(best->measured);
  return best;
}

/// The first that is wide enough. They are tried ever further apart, since neighbours tend to fail alike.
std::optional<MeshGap> GapFinder::easiest(std::span<const Candidate> candidates) {
  const float needed = wide_enough();
  for (std::size_t index = 0; index < candidates.size(); index += 1 + index / 4) {
    if (narrowest(candidates[index], needed, needed).measured >= needed) return candidates[index].gap();
  }
  return std::nullopt;
}

std::vector<MeshGap> GapFinder::gaps_of(std::uint32_t part, std::span<const std::uint32_t> polygons) {
  part_ = part;
  candidates_.clear();
  for (const std::uint32_t polygon : polygons) {
    const PolyId poly = parts_.id_of(polygon);
    for (const Wall& wall : parts_.mesh().walls(poly)) walk_from(poly, wall);
  }
  const auto group_of = [](const Candidate& one) {
    return std::pair(one.gap().larger_part, one.gap().cause);
  };
  std::ranges::sort(candidates_, {}, [&](const Candidate& one) {
    const float sign = one.gap().cause == GapCause::ceiling_too_low ? -1 : 1;
    return std::tuple(group_of(one), sign * one.gap().suggestion, one.order);
  });

  std::vector<MeshGap> gaps;
  for (auto first = candidates_.begin(), end = first; first != candidates_.end(); first = end) {
    while (end != candidates_.end() && group_of(*end) == group_of(*first)) ++end;
    const auto gap =
        first->gap().cause == GapCause::too_narrow ? widest({first, end}) : easiest({first, end});
    if (!gap) continue;
    // A way that is about wide enough is only to blame if nothing else is.
    const MeshGap* last = gaps.empty() ? nullptr : &gaps.back();
    if (last != nullptr && last->larger_part == gap->larger_part && last->cause == GapCause::too_narrow &&
        last->measured >= wide_enough()) {
      gaps.pop_back();
    }
    gaps.push_back(*gap);
  }
  return gaps;
}

}  // namespace

std::vector<MeshGap> find_gaps(const MeshParts& parts, const LevelProbe& level, const BakeDef& def,
                               Jobs& jobs) {
  const auto count = static_cast<std::uint32_t>(parts.parts().size());
  std::vector<std::vector<std::uint32_t>> polygons(count);
  for (std::uint32_t polygon = 0; polygon < parts.polygon_parts().size(); ++polygon) {
    polygons[parts.polygon_parts()[polygon]].push_back(polygon);
  }
  std::vector<GapFinder> finders(jobs.max_workers(), GapFinder(parts, level, def));
  std::vector<std::vector<MeshGap>> found(count);
  for_each_on_heap(jobs, "bake report", count, [&](std::uint32_t part, std::uint32_t worker) {
    if (part > 0) found[part] = finders[worker].gaps_of(part, polygons[part]);
  });
  std::vector<MeshGap> gaps;
  for (const std::vector<MeshGap>& of_part : found) gaps.insert(gaps.end(), of_part.begin(), of_part.end());
  return gaps;
}

}  // namespace throng::reporting
