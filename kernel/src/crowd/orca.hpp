// Optimal reciprocal collision avoidance, ORCA (van den Berg, Guy, Lin and Manocha, "Reciprocal n-body
// collision avoidance", 2011). Each neighbour rules out a half-plane of velocities, and an incremental linear
// program (Seidel 1991) finds the allowed velocity that is nearest to the preferred one.
//
// Where ours departs from the authors' library, RVO2:
// - Two agents share a dodge by their inverse masses, and not by halves.
// - An overlap is walked off at kPartingRate, and not within one step.
// - A wall is one half-plane, and only while the agent is beside it. The navmesh stops the agent at its ends.
// - When the half-planes leave no velocity, RVO2 solves a second program in three dimensions for the least
//   violation. We relax the plane that failed. Planes come in order of urgency, and separation mends the
//   rest.
// - Masks take the place of branches, since each lane is another agent.
#pragma once

#include <cassert>

#include "crowd/neighbor_lanes.hpp"

namespace throng::THRONG_LANES {

inline constexpr float kNoConstraint = -1e9F;
/// How many sets of lanes are solved together.
inline constexpr std::uint32_t kBatchSize = 8;

/// The velocities with which an agent does its share of not meeting the other within the horizon.
THRONG_ALWAYS_INLINE HalfPlane orca_half_plane(Vectors velocity, const Neighbor& other) {
  const Vectors offset = other.offset;
  const Vectors closing = velocity - other.velocity;
  const Floats contact = other.contact;
  const Floats tangent_squared = other.distance_squared - contact * contact;
  const Mask overlapping = tangent_squared <= 0.0F;

  const Floats rate = select(overlapping, kPartingRate, Floats(kPerHorizon));
  const Vectors from_cap = closing - offset * rate;
  const Floats from_cap_squared = dot(from_cap, from_cap);
  const Floats along = dot(from_cap, offset);
  const Mask at_cap = overlapping | ((along < 0.0F) & (along * along > contact * contact * from_cap_squared));

  // The nearest edge of the velocity obstacle is its round cap or one of its two legs; both cases
  // need one root and one division, so they share them.
  const Floats root = sqrt(select(at_cap, from_cap_squared, tangent_squared));
  const Floats side = select(cross(offset, from_cap) >= 0.0F, root, -root);
  const Vectors leg_normal = right_of(offset) * side - offset * contact;
  const Vectors normal =
      select(at_cap, from_cap, leg_normal) * (1.0F / (select(at_cap, root, other.distance_squared) + kTiny));
  const Floats change = select(at_cap, contact * rate - root, -dot(closing, normal));
  return {normal, select(other.present, dot(velocity, normal) + change * other.share, kNoConstraint)};
}

/// The velocity nearest to `optimum` within all planes.
struct LinearProgram {
  HalfPlane planes[kWallsPerAgent + kMaxNeighbors];
  std::uint32_t count;
  Floats speed;
  Vectors optimum, best;
};

/// The best velocity on one plane's line, within the planes before it. If there is none, it relaxes that
/// plane.
THRONG_ALWAYS_INLINE void solve_on_line(LinearProgram& program, std::uint32_t index) {
  HalfPlane& plane = program.planes[index];
  const Floats present = dot(program.best, plane.normal);
  const Floats offset = min(plane.offset, program.speed);
  const Vectors along = right_of(plane.normal);
  Floats high = sqrt(max(program.speed * program.speed - offset * offset, 0.0F));
  Floats low = -high;
  for (const HalfPlane* earlier = program.planes; earlier < &plane; ++earlier) {
    const Floats slope = dot(along, earlier->normal);
    const Mask rising = slope >= 0.0F;
    const Floats bound = (earlier->offset - offset * dot(plane.normal, earlier->normal)) /
                         (slope + select(rising, 1e-5F, Floats(-1e-5F)));
    low = max(low, select(rising, bound, kNoConstraint));
    high = min(high, select(rising, -kNoConstraint, bound));
  }
  const Mask met = (present < plane.offset) & (low <= high);
  program.best = select(met, plane.normal * offset + along * clamp(dot(program.optimum, along), low, high),
                        program.best);
  plane.offset = select(met, offset, min(plane.offset, present));
}

/// The programs take each plane in turn, so that none waits on its own last result or on a branch. There are
/// at most kBatchSize, and `best` starts as `optimum`.
inline void solve_linear_programs(LinearProgram* programs, std::uint32_t count) {
  assert(count <= kBatchSize);
  LinearProgram* open[kBatchSize];
  for (std::uint32_t each = 0; each < count; ++each) open[each] = programs + each;
  for (std::uint32_t index = 0; count > 0; ++index) {
    LinearProgram* violated[kBatchSize];
    std::uint32_t violated_count = 0;
    std::uint32_t still_open = 0;
    for (std::uint32_t each = 0; each < count; ++each) {
      LinearProgram* program = violated[violated_count] = open[still_open] = open[each];
      const HalfPlane& plane = program->planes[index];
      violated_count += any(dot(program->best, plane.normal) < plane.offset) ? 1 : 0;
      still_open += index + 1 < program->count ? 1 : 0;
    }
    for (std::uint32_t each = 0; each < violated_count; ++each) solve_on_line(*violated[each], index);
    count = still_open;
  }
}

}  // namespace throng::THRONG_LANES
