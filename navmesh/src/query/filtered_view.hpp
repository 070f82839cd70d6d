// The ground as one filter sees it: what is open, what it costs, and where links lead.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "query/landmarks.hpp"
#include "query/regions.hpp"
#include "throng/navigation.hpp"

namespace throng {

/// A link taken one way: twice its index, and 1 more from its end to its start.
using DirectedLinkId = std::uint32_t;
inline constexpr DirectedLinkId kNoDirectedLink = 0xFFFFFFFF;

constexpr DirectedLinkId directed_link_id(std::uint32_t link, bool backwards) {
  return link * 2 + (backwards ? 1 : 0);
}
constexpr std::uint32_t link_of(DirectedLinkId directed_link) { return directed_link / 2; }
constexpr DirectedLinkId opposite(DirectedLinkId directed_link) { return directed_link ^ 1; }

/// A link with its ends on one mesh. An end that has no ground there is not found().
struct PlacedLink {
  NavLocation ends[2];
  std::uint32_t index = 0;
  LinkDef def;
  LandmarkDistances distances[2]{};  ///< Of the ends.
  LandmarkDistances savings{};       ///< The most that it shortens the way to each landmark.
};

/// Each end goes onto the baked ground within `distance`, and counts only while `current` has that ground.
PlacedLink place_link(const NavGraph& baked, const NavGraph& current, std::uint32_t index, const LinkDef& def,
                      float distance);
LinkDef link_def(const MeshLink& link);

struct DirectedLink {
  LandmarkDistances entry_distances;
  NavLocation entry, exit;
  float cost;
  DirectedLinkId id;
};

/// A way is direct if it is at most this many times the straight line. One round a right angle is.
inline constexpr float kMostDirectDetour = 1.5F;

/// Where a route to a goal ends, and whether that counts as getting there.
struct Destination {
  NavLocation location;
  RouteStatus status = RouteStatus::unreachable;
};

/// Whether a route comes with it.
inline bool is_answer(RouteStatus status) {
  return status == RouteStatus::complete || status == RouteStatus::partial || status == RouteStatus::unloaded;
}

Status validate(const AreaFilter& filter);
/// The off_ground failure for a point that `what` names.
Status no_ground(const char* what, Vec3 point, float distance);

inline AreaMask access_of(const AreaFilter& filter) {
  return {filter.allowed, filter.include_flags, filter.exclude_flags};
}

class FilteredView {
 public:
  /// `regions` are for access_of(filter). The ground must outlive the view.
  FilteredView(const NavGraph& graph, std::shared_ptr<const Regions> regions, const AreaFilter& filter,
               std::span<const PlacedLink> links);

  const NavGraph& graph() const { return *graph_; }
  AreaMask access() const { return access_; }
  const Regions& regions() const { return *regions_; }
  const Reachability& reach() const { return reach_; }
  std::uint32_t region(PolyId poly) const { return regions_->of(poly); }

  /// Of a metre.
  float cost(PolyId poly) const { return costs_[graph_->info(poly).area]; }
  float least_cost() const { return least_cost_; }
  bool has_even_costs() const { return even_costs_; }
  /// Whether no way through the polygon is dearer than another of the same length.
  bool is_cheapest(PolyId poly) const { return even_costs_ || cost(poly) <= least_cost_; }

  std::span<const DirectedLink> links_into(PolyId poly) const {
    return directed_links_.empty() ? std::span<const DirectedLink>() : find_links_into(poly);
  }
  /// Null if this view lacks it.
  const DirectedLink* directed_link(DirectedLinkId id) const;
  std::span<const DirectedLink> directed_links() const { return directed_links_; }
  std::uint32_t directed_link_count() const { return static_cast<std::uint32_t>(directed_links_.size()); }
  /// Metres that any way between two points has at least, by their distances to the landmarks (ALT: Goldberg
  /// and Harrelson 2005).
  float landmark_bound(const LandmarkDistances& from, const LandmarkDistances& to) const {
    // Whole numbers, so whichever vector instructions the compiler picks give the same result.
    std::int16_t bound = 0;
    THRONG_UNROLL(1)
    for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
      const auto ahead = static_cast<std::int16_t>(from.to[landmark] - to.to[landmark]);
      const std::int16_t apart = std::max(ahead, static_cast<std::int16_t>(-ahead));
      bound = std::max(bound, static_cast<std::int16_t>(apart - savings_.to[landmark]));
    }
    return bound * graph_->landmark_unit();
  }

  /// A goal is reached from ground within `tolerance` of it sideways, or the mesh's margin if that is more.
  /// If it lies beyond that margin, as in a building, the route ends on the side that `from` comes to first.
  /// If the way there may lead over unloaded ground, it ends at the point of the frontier nearest to the
  /// goal.
  Destination destination(const NavLocation& from, Vec3 goal, float tolerance, bool accept_nearest) const;
  /// Whether that would be complete.
  bool reaches(const NavLocation& from, Vec3 goal, float tolerance) const;
  /// Whether unloaded ground may join the two.
  bool may_lead_over_frontier(const NavLocation& from, Vec3 goal, float tolerance) const;
  /// The nearest point to `goal` that can be reached from the region, however far.
  NavLocation nearest_from(std::uint32_t region, Vec3 goal) const;
  /// Metres that the way between the two has at least. `start` is the first one's landmark distances.
  float least_way(const NavLocation& from, const LandmarkDistances& start, const NavLocation& to) const {
    return std::max(landmark_bound(start, landmark_distances_at(*graph_, to)), length(to.at - from.at));
  }
  /// Whether `to` is open and can be reached from the region.
  bool leads_to(std::uint32_t from_region, PolyId to) const {
    return reach_.leads(from_region, region(to)) && access_.allows(*graph_, to);
  }

  std::size_t bytes() const;

 private:
  std::span<const DirectedLink> find_links_into(PolyId poly) const;
  NavLocation near_side(const NavLocation& from, Vec3 goal, Extent extent, NavLocation nearest) const;
  bool leads_to_frontier(std::uint32_t region) const;
  NavLocation nearest_frontier(std::uint32_t region, Vec3 goal) const;
  void add_link(const PlacedLink& link, std::vector<RegionEdge>& edges);

  /// The most that links and new ground save on the way to each landmark. Bounds are lowered by it to stay
  /// valid.
  LandmarkDistances savings_;
  const NavGraph* graph_;
  std::shared_ptr<const Regions> regions_;
  Reachability reach_;
  AreaMask access_;
  std::array<float, kAreaCount> costs_;
  float least_cost_ = 0;
  bool even_costs_ = true;
  std::vector<DirectedLink> directed_links_;  ///< By exit polygon, then id.
};

/// The nearest open ground within `distance`, or failing that the nearest closed ground.
NavLocation location_for(const FilteredView& view, Vec3 point, float distance);

/// How far from its goal a route may end and be complete.
inline Extent goal_extent(const Mesh& mesh, float tolerance) {
  return {std::max(tolerance, edge_margin(mesh)), mesh.agent_height};
}

}  // namespace throng
