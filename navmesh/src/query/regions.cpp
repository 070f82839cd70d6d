#include "query/regions.hpp"

#include <cassert>
#include <numeric>

namespace throng {
namespace {

constexpr std::uint32_t kNoRegion = 0xFFFFFFFF;

std::vector<std::uint32_t> group_regions(std::uint32_t count, std::span<const RegionEdge> edges) {
  std::vector<std::uint32_t> group(count);
  std::iota(group.begin(), group.end(), 0);
  const auto root = [&](std::uint32_t region) {
    while (group[region] != region) region = group[region] = group[group[region]];
    return region;
  };
  for (const RegionEdge& edge : edges) {
    const std::uint32_t from = root(edge.from);
    const std::uint32_t to = root(edge.to);
    if (edge.two_way) group[std::max(from, to)] = std::min(from, to);
  }
  for (std::uint32_t region = 0; region < count; ++region) group[region] = root(region);
  return group;
}

}  // namespace

Regions::Regions(const NavGraph& graph, AreaMask access)
    : region_of_(graph.poly_count(), kNoRegion), starts_{0} {
  polys_.reserve(graph.poly_count());
  graph.for_each_poly([&](PolyId poly) {
    if (of(graph, poly) == kNoRegion) flood(graph, access, poly);
  });

  size_before_.reserve(polys_.size() + 1);
  size_before_.push_back(0);
  for (const PolyId poly : polys_) {
    const bool open = access.allows(graph, poly);
    size_before_.push_back(size_before_.back() + (open ? graph.info(poly).size : 0));
    if (open) continue;
    for (const Portal& portal : graph.portals(poly)) {
      if (access.allows(graph, portal.to)) exits_.push_back({of(graph, poly), of(graph, portal.to), false});
    }
  }
  for (std::uint32_t region = 1; region < count(); ++region) {
    if (size(region) > size(largest_)) largest_ = region;
  }
}

void Regions::flood(const NavGraph& graph, AreaMask access, PolyId seed) {
  const std::uint32_t region = count();
  region_of_[graph.number(seed)] = region;
  polys_.push_back(seed);
  for (std::size_t next = starts_.back(); next < polys_.size(); ++next) {
    const PolyId poly = polys_[next];
    for (const Portal& portal : graph.portals(poly)) {
      std::uint32_t& beyond = region_of_[graph.number(portal.to)];
      if (beyond != kNoRegion || !access.passes(graph, poly, portal.to) ||
          !access.passes(graph, portal.to, poly)) {
        continue;
      }
      beyond = region;
      polys_.push_back(portal.to);
    }
  }
  starts_.push_back(polys_.size());
}

PolyId Regions::poly_between(std::uint32_t first, std::uint32_t last, double share) const {
  assert(size_before_[last] > size_before_[first]);
  const double size = size_before_[first] + (size_before_[last] - size_before_[first]) * share;
  const auto after = std::upper_bound(size_before_.begin() + first + 1, size_before_.begin() + last, size);
  return polys_[after - size_before_.begin() - 1];
}

PolyId Regions::poly_at(std::uint32_t region, double share) const {
  return poly_between(starts_[region], starts_[region + 1], share);
}

PolyId Regions::poly_at(double share) const { return poly_between(0, starts_.back(), share); }

std::size_t Regions::bytes() const {
  return sizeof(Regions) + polys_.size() * (2 * sizeof(PolyId) + sizeof(double)) +
         starts_.capacity() * sizeof(starts_[0]) + exits_.capacity() * sizeof(RegionEdge);
}

Reachability::Reachability(std::uint32_t region_count, std::span<const RegionEdge> edges) {
  if (edges.empty()) return;
  group_of_ = group_regions(region_count, edges);
  std::vector<std::vector<std::uint32_t>> onward(region_count);
  for (const RegionEdge& edge : edges) {
    onward[edge.from].push_back(edge.to);
    if (edge.two_way) onward[edge.to].push_back(edge.from);
  }
  std::vector<std::uint32_t> seen_by(region_count, kNoRegion);
  for (std::uint32_t region = 0; region < region_count; ++region) {
    starts_.push_back(reached_.size());
    if (group_of_[region] != region || onward[region].empty()) continue;
    seen_by[region] = region;
    reached_.push_back(region);
    for (std::size_t next = starts_.back(); next < reached_.size(); ++next) {
      for (const std::uint32_t to : onward[reached_[next]]) {
        if (seen_by[to] != region) reached_.push_back(to);
        seen_by[to] = region;
      }
    }
    std::sort(reached_.begin() + starts_.back(), reached_.end());
  }
  starts_.push_back(reached_.size());
}

std::size_t Reachability::bytes() const {
  return (group_of_.capacity() + reached_.capacity()) * sizeof(std::uint32_t) +
         starts_.capacity() * sizeof(starts_[0]);
}

}  // namespace throng
