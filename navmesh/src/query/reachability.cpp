#include "query/reachability.hpp"

#include <numeric>

#include "base/lists.hpp"

namespace throng {

Reachability::Reachability(std::span<const RegionEdge> edges) {
  for (const RegionEdge& edge : edges) {
    if (edge.from != edge.to) regions_.insert(regions_.end(), {edge.from, edge.to});
  }
  if (regions_.empty()) return;
  sort_unique(regions_);
  const auto count = static_cast<std::uint32_t>(regions_.size());
  const auto place_of = [&](std::uint32_t region) -> std::uint32_t {
    return std::ranges::lower_bound(regions_, region) - regions_.begin();
  };
  const auto root = [&](std::uint32_t place) {
    while (group_of_[place] != place) place = group_of_[place] = group_of_[group_of_[place]];
    return place;
  };
  group_of_.resize(count);
  std::iota(group_of_.begin(), group_of_.end(), 0);
  std::vector<std::vector<std::uint32_t>> onward(count);
  for (const RegionEdge& edge : edges) {
    if (edge.from == edge.to) continue;
    const std::uint32_t from = place_of(edge.from);
    const std::uint32_t to = place_of(edge.to);
    onward[from].push_back(to);
    if (!edge.two_way) continue;
    onward[to].push_back(from);
    const auto [first, second] = std::minmax({root(from), root(to)});
    group_of_[second] = first;
  }

  std::vector<std::uint32_t> seen_by(count, count);
  for (std::uint32_t place = 0; place < count; ++place) {
    starts_.push_back(reached_.size());
    group_of_[place] = root(place);
    if (group_of_[place] != place) continue;
    seen_by[place] = place;
    reached_.push_back(place);
    for (std::size_t next = starts_.back(); next < reached_.size(); ++next) {
      for (const std::uint32_t to : onward[reached_[next]]) {
        if (seen_by[to] != place) reached_.push_back(to);
        seen_by[to] = place;
      }
    }
    std::sort(reached_.begin() + starts_.back(), reached_.end());
  }
  starts_.push_back(reached_.size());
  for (std::uint32_t& each : reached_) each = regions_[each];
}

std::size_t Reachability::bytes() const { return bytes_of(regions_, group_of_, starts_, reached_); }

}  // namespace throng
