// What can be reached from where, known without a search. Regions are connected components, found by a flood
// fill. Links and closed areas make a small directed graph of them, whose transitive closure is stored.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "query/surface.hpp"

namespace throng {

/// A way from one region into another.
struct RegionEdge {
  std::uint32_t from, to;
  bool two_way;
};

/// The parts of the ground within which one can walk from anywhere to anywhere. Each patch of a closed
/// area is a region too, with passages that lead out only.
class Regions {
 public:
  Regions(const NavGraph& graph, AreaMask access);

  std::uint32_t count() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
  std::uint32_t of(const NavGraph& graph, PolyId poly) const { return region_of_[graph.number(poly)]; }
  std::span<const RegionEdge> exits() const { return exits_; }

  /// Square metres. Closed regions have none.
  double size(std::uint32_t region) const {
    return size_before_[starts_[region + 1]] - size_before_[starts_[region]];
  }
  double total_size() const { return size_before_.back(); }
  std::uint32_t largest() const { return largest_; }
  /// The polygon found after `share` (0 to 1) of the size of the region, or of all. That size is above 0.
  PolyId poly_at(std::uint32_t region, double share) const;
  PolyId poly_at(double share) const;

  std::size_t bytes() const;

 private:
  void flood(const NavGraph& graph, AreaMask access, PolyId seed);
  PolyId poly_between(std::uint32_t first, std::uint32_t last, double share) const;

  std::vector<std::uint32_t> region_of_;  ///< By NavGraph::number.
  std::vector<PolyId> polys_;             ///< By region.
  std::vector<double> size_before_;       ///< For each of polys_, and then the total.
  std::vector<std::uint32_t> starts_;     ///< Of each region in polys_, and then their count.
  std::vector<RegionEdge> exits_;
  std::uint32_t largest_ = 0;
};

/// Where passages lead, over any number of them.
class Reachability {
 public:
  Reachability() = default;
  Reachability(std::uint32_t region_count, std::span<const RegionEdge> edges);

  /// The regions reachable from this one, itself too, in rising order; empty if it has no passage.
  std::span<const std::uint32_t> from(std::uint32_t region) const {
    if (group_of_.empty()) return {};
    const std::uint32_t group = group_of_[region];
    return {reached_.data() + starts_[group], starts_[group + 1] - starts_[group]};
  }
  bool leads(std::uint32_t start, std::uint32_t end) const {
    return start == end || std::binary_search(from(start).begin(), from(start).end(), end);
  }

  std::size_t bytes() const;

 private:
  std::vector<std::uint32_t> group_of_;  ///< Regions joined both ways share the list of the lowest.
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> reached_;
};

}  // namespace throng
