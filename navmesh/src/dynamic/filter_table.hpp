#pragma once

#include <tuple>

#include "base/arena.hpp"
#include "base/stream.hpp"
#include "throng/navigation.hpp"

namespace throng {

/// A world's area filters, and the areas that are closed to all of them.
class FilterTable {
 public:
  FilterTable(Arena& arena, std::uint32_t capacity)
      : tally_(arena.state<Tally>(1)), filters_(arena.state<AreaFilter>(capacity)) {}

  std::span<const AreaFilter> all() const { return filters_.first(tally_[0].count); }
  std::uint64_t closed_areas() const { return tally_[0].closed_areas; }
  Status check(AreaFilterId id) const;

  /// The new filter is the last of all().
  Status add(const AreaFilter& filter);
  Status set(AreaFilterId id, const AreaFilter& filter);
  void toggle_area(std::uint8_t area) { tally_[0].closed_areas ^= std::uint64_t{1} << area; }

  void save(Writer& writer) const;
  Status load(Reader& reader);
  bool has_flags() const;
  void save_flags(Writer& writer) const;
  void load_flags(Reader& reader);
  auto arrays() { return std::tuple(tally_, filters_); }

 private:
  struct Tally {
    std::uint64_t closed_areas;
    std::uint32_t count;
  };

  std::span<Tally> tally_;
  std::span<AreaFilter> filters_;
};

}  // namespace throng
