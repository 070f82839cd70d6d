#include "perception/target_index.hpp"

#include <cassert>
#include <cmath>

namespace throng {
namespace {

constexpr std::uint32_t kMostWithoutGrid = 32;
constexpr float kSmallestCell = 0.5F;
constexpr float kLargestCell = 256;
// How many share a target's cell, on average.
constexpr float kWantedCompany = 8;
constexpr float kMostCompany = 20;

void set_cell_size(Layer& layer, float size) {
  layer.cell_size = std::clamp(size, kSmallestCell, kLargestCell);
  layer.cells_per_metre = 1 / layer.cell_size;
}

}  // namespace

TargetIndex::TargetIndex(Arena& arena, std::uint32_t capacity)
    : x_(arena.scratch<float>(capacity + kSlotsPerGroup)),
      y_(arena.scratch<float>(capacity + kSlotsPerGroup)),
      z_(arena.scratch<float>(capacity + kSlotsPerGroup)),
      tag_(arena.scratch<Tag>(capacity + kSlotsPerGroup)),
      unsorted_(arena.scratch<Tag>(capacity)),
      cells_(arena.scratch<std::uint32_t>(capacity > kMostWithoutGrid ? 2 * capacity : 0)) {}

Layer TargetIndex::reserve(std::uint32_t count, float reach) {
  assert(used_ + count <= tag_.size());
  Layer layer = {&x_[used_], &y_[used_], &z_[used_], &tag_[used_], cells_.data() + used_cells_, count,
                 1,          0,          0};
  used_ += count;
  if (count <= kMostWithoutGrid || reach == 0) return layer;
  while (2 * layer.side * layer.side < count) layer.side *= 2;  // So fewer than 2 * count cells.
  set_cell_size(layer, 2 * reach);                              // A probe then covers two rows.
  used_cells_ += layer.side * layer.side + 1;
  return layer;
}

bool TargetIndex::refine_cells(Layer& layer, std::span<const std::uint32_t> counts, std::uint32_t stride) {
  std::uint64_t pairs = 0;
  for (const std::uint32_t count : counts) pairs += std::uint64_t{count} * count;
  const std::uint32_t sampled = (layer.count + stride - 1) / stride;
  const float company = 1 + static_cast<float>((pairs - sampled) * stride) / static_cast<float>(sampled);
  if (company <= kMostCompany || layer.cell_size == kSmallestCell) return false;
  set_cell_size(layer, layer.cell_size * std::sqrt(kWantedCompany / company));
  return true;
}

}  // namespace throng
