// A spatial hash of what can be noticed, built by a counting sort, with a layer for each faction.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>

#include "base/arena.hpp"
#include "perception/scan.hpp"

namespace throng {

/// Work space for layers that together hold up to `capacity` targets. It is rebuilt for each use.
class TargetIndex {
 public:
  TargetIndex() = default;
  TargetIndex(Arena& arena, std::uint32_t capacity);

  bool allocated() const { return !tag_.empty(); }
  /// Room for the tags to pass to add_layer.
  std::span<Tag> unsorted() { return unsorted_; }
  /// Ends all layers.
  void clear() { used_ = used_cells_ = 0; }

  /// Makes a layer for probes of about `reach` metres; with 0 it gets no grid. `locate(index)` gives the
  /// position of a target.
  template <typename Locate>
  Layer add_layer(std::span<const Tag> tags, float reach, const Locate& locate) {
    Layer layer = reserve(static_cast<std::uint32_t>(tags.size()), reach);
    fill(layer, tags, locate);
    return layer;
  }

  /// The same in two parts. Layers can be filled in parallel.
  Layer reserve(std::uint32_t count, float reach);
  template <typename Locate>
  void fill(Layer& layer, std::span<const Tag> tags, const Locate& locate) {
    const std::size_t first = layer.tag - tag_.data();
    const auto put = [&](std::uint32_t place, Tag tag, Vec3 position) {
      x_[first + place] = position.x;
      y_[first + place] = position.y;
      z_[first + place] = position.z;
      tag_[first + place] = tag;
    };
    if (layer.side == 1) {
      for (std::uint32_t place = 0; place < layer.count; ++place) {
        put(place, tags[place], locate(index_in_tag(tags[place])));
      }
      return;
    }
    const std::span<std::uint32_t> cells =
        cells_.subspan(layer.cell_start - cells_.data(), layer.side * layer.side + 1);
    const auto cell_at = [&](Vec3 position) -> std::uint32_t& {
      const std::uint32_t wrap = layer.side - 1;
      return cells[1 + (layer.cell_of(position.z) & wrap) * layer.side + (layer.cell_of(position.x) & wrap)];
    };
    const auto count_every = [&](std::size_t stride) {
      std::fill(cells.begin(), cells.end(), 0);
      for (std::size_t place = 0; place < tags.size(); place += stride)
        ++cell_at(locate(index_in_tag(tags[place])));
    };
    // A sample tells whether the cells are too full. An odd stride meets all sorts that are spawned in turn.
    const auto stride = static_cast<std::uint32_t>(std::min<std::size_t>(tags.size() / 512 | 1, 7));
    std::uint32_t attempt = 0;
    do {
      count_every(stride);
    } while (attempt++ < kMostRefinements && refine_cells(layer, cells, stride));
    if (stride > 1) count_every(1);
    std::exclusive_scan(cells.begin(), cells.end(), cells.begin(), 0U);
    for (const Tag tag : tags) {
      const Vec3 position = locate(index_in_tag(tag));
      put(cell_at(position)++, tag, position);
    }
  }

 private:
  static constexpr std::uint32_t kMostRefinements = 3;

  /// Makes the cells smaller if they are too full, going by counts of one target in `stride`. Returns whether
  /// it did.
  static bool refine_cells(Layer& layer, std::span<const std::uint32_t> counts, std::uint32_t stride);

  std::span<float> x_, y_, z_;
  std::span<Tag> tag_, unsorted_;
  std::span<std::uint32_t> cells_;
  std::uint32_t used_ = 0;
  std::uint32_t used_cells_ = 0;
};

}  // namespace throng
