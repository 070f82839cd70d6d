#include "behavior/reservations.hpp"

namespace throng {
namespace {

constexpr float kCellSize = 4;  // Metres.

std::int32_t cell_of(float coordinate) {
  return static_cast<std::int32_t>(std::floor(coordinate / kCellSize));
}

}  // namespace

ReservationIndex::ReservationIndex(Arena& arena, std::uint32_t capacity)
    : entries_(arena.scratch<Entry>(capacity)), buckets_(arena.scratch<std::uint32_t>(capacity)) {}

void ReservationIndex::reset(std::size_t count) {
  assert(count <= entries_.size());
  bucket_count_ = static_cast<std::uint32_t>(std::min(2 * count + 1, buckets_.size()));
  std::fill_n(buckets_.begin(), bucket_count_, 0);
  count_ = 0;
  widest_ = 0;
}

std::uint32_t& ReservationIndex::bucket(std::int32_t column, std::int32_t row) const {
  const std::uint64_t cell =
      std::uint64_t{static_cast<std::uint32_t>(row)} << 32 | static_cast<std::uint32_t>(column);
  return buckets_[scale_to_range(mix(cell), bucket_count_)];
}

void ReservationIndex::add(Slot owner, Vec3 point, float radius) {
  std::uint32_t& head = bucket(cell_of(point.x), cell_of(point.z));
  entries_[count_++] = {point, radius, owner, head};
  head = count_;
  widest_ = std::max(widest_, radius);
}

bool ReservationIndex::is_taken(Slot asker, Vec3 point, float radius) const {
  if (count_ == 0) return false;
  const float reach = std::max(radius, widest_);
  for (std::int32_t row = cell_of(point.z - reach); row <= cell_of(point.z + reach); ++row) {
    for (std::int32_t column = cell_of(point.x - reach); column <= cell_of(point.x + reach); ++column) {
      for (std::uint32_t at = bucket(column, row); at != 0; at = entries_[at - 1].next) {
        const Entry& other = entries_[at - 1];
        const float apart = std::max(radius, other.radius);
        if (other.owner != asker && dot(other.point - point, other.point - point) < apart * apart)
          return true;
      }
    }
  }
  return false;
}

}  // namespace throng
