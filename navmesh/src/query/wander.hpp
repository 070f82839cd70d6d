// Random points on the ground, by rejection sampling. Detour's findRandomPointAroundCircle may give a point
// outside its circle, and its findRandomPoint one that cannot be reached. Ours do neither.
#pragma once

#include <functional>

#include "base/random.hpp"
#include "query/a_star.hpp"
#include "throng/wander.hpp"

namespace throng {

Status validate_wander(const WanderDef& def);

/// Evenly by area.
NavLocation random_location_in(const NavGraph& graph, PolyId poly, Random& random);

/// Draws any number of points for one WanderDef, from at most one search.
///
/// Each method draws evenly from ground that holds all its answers, and throws away what does not
/// qualify. So no point is ever moved to make it fit, and none pile up along walls.
class Wanderer {
 public:
  /// It uses `search` for as long as it lives.
  Wanderer(const FilteredView& view, AStarSearch& search, const NavLocation& from, const WanderDef& def);

  /// Goes on with another def, if the same search serves that too.
  bool adopt(const WanderDef& def);

  /// Not found() if none turned up. `accept`, if given, can refuse points.
  NavLocation pick(Random& random, const std::function<bool(Vec3)>* accept = nullptr);

  /// For random_path: the polygons from the start to the last point picked.
  PolyList& chain() { return chain_; }
  /// Whether the search ran out of room, so that only the nearer ground was drawn from.
  bool was_cut() const { return was_cut_; }

 private:
  NavLocation draw(Random& random, std::uint32_t attempt);
  NavLocation in_circle(Random& random, std::uint32_t attempt);
  NavLocation from_polygons_in_square(Random& random) const;
  NavLocation anywhere(Random& random) const;
  NavLocation within_cost(Random& random);
  NavLocation at_path_cost(Random& random, std::uint32_t attempt);

  void weigh_reached();
  std::uint32_t pick_reached(Random& random) const;
  bool trace_to(const NavLocation& location, AStarSearch::NodeId node);

  const FilteredView& view_;
  AStarSearch& search_;
  NavLocation from_;
  WanderDef def_;
  std::uint32_t region_;
  float half_side_;  ///< Of the square round the start that holds all answers.
  PolyList chain_;
  float wanted_cost_ = 0;  ///< Of the random path being looked for.
  bool was_cut_ = false;
};

}  // namespace throng
