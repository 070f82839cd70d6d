#pragma once

#include "core/core.hpp"

namespace throng {

/// The points that agents have reserved, in a spatial hash with chaining. It is rebuilt for each use.
class ReservationIndex {
 public:
  ReservationIndex() = default;
  /// An agent may be in it twice: with its old point, and with the one that it has just taken.
  ReservationIndex(Arena& arena, std::uint32_t capacity);

  /// Empties it, and makes ready for that many.
  void reset(std::size_t count);
  void add(Slot owner, Vec3 point, float radius);
  /// Whether another agent's point is within its own radius, or within this one.
  bool is_taken(Slot asker, Vec3 point, float radius) const;

 private:
  struct Entry {
    Vec3 point;
    float radius;
    Slot owner;
    std::uint32_t next;  ///< In its bucket: an index plus one, or zero.
  };
  std::uint32_t& bucket(std::int32_t column, std::int32_t row) const;

  std::span<Entry> entries_;
  std::span<std::uint32_t> buckets_;
  std::uint32_t count_ = 0;
  std::uint32_t bucket_count_ = 0;
  float widest_ = 0;
};

}  // namespace throng
