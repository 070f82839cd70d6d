// Links and closed areas make a small directed graph of regions. Its transitive closure is stored.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace throng {

/// A way from one region into another.
struct RegionEdge {
  std::uint32_t from, to;
  bool two_way;
};

/// Where passages lead, over any number of them. It holds only the regions that have one.
class Reachability {
 public:
  Reachability() = default;
  explicit Reachability(std::span<const RegionEdge> edges);

  /// The regions reachable from this one, itself too, in rising order. The span may point to `region`.
  std::span<const std::uint32_t> from(const std::uint32_t& region) const {
    const auto place = std::ranges::lower_bound(regions_, region);
    if (place == regions_.end() || *place != region) return {&region, 1};
    const std::uint32_t group = group_of_[place - regions_.begin()];
    return {reached_.data() + starts_[group], starts_[group + 1] - starts_[group]};
  }
  bool leads(std::uint32_t start, std::uint32_t end) const {
    return start == end || std::ranges::binary_search(from(start), end);
  }

  std::size_t bytes() const;

 private:
  std::vector<std::uint32_t> regions_;
  std::vector<std::uint32_t> group_of_;  ///< Regions joined both ways share the list of the first.
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> reached_;
};

}  // namespace throng
