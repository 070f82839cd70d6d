#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <span>

#include "mesh/mesh.hpp"

namespace throng {

/// A chain of neighbouring polygons, in memory that the caller owns.
class PolyList {
 public:
  explicit PolyList(std::span<PolyId> room) : room_(room) {}

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == room_.size(); }
  PolyId operator[](std::uint32_t index) const {
    assert(index < size_);
    return room_[index];
  }
  PolyId back() const {
    assert(!empty());
    return room_[size_ - 1];
  }
  std::span<PolyId> all() const { return room_.first(size_); }
  /// For the caller to fill and then take in with resize().
  std::span<PolyId> spare() const { return room_.subspan(size_); }
  void resize(std::size_t size) {
    assert(size <= room_.size());
    size_ = static_cast<std::uint32_t>(size);
  }

  /// Adds a polygon, or drops the last if that is a step back. False if there is no room.
  bool step_to(PolyId poly) {
    if (size_ >= 2 && room_[size_ - 2] == poly) {
      --size_;
      return true;
    }
    if (full()) return false;
    room_[size_++] = poly;
    return true;
  }

  /// Puts `with` in place of the polygons from `first` up to `last`. False if there is no room.
  bool replace(std::uint32_t first, std::uint32_t last, std::span<const PolyId> with) {
    assert(first <= last && last <= size_);
    const std::size_t size = size_ - (last - first) + with.size();
    if (size > room_.size()) return false;
    std::memmove(room_.data() + first + with.size(), room_.data() + last, (size_ - last) * sizeof(PolyId));
    std::copy(with.begin(), with.end(), room_.begin() + first);
    resize(size);
    return true;
  }

 private:
  std::span<PolyId> room_;
  std::uint32_t size_ = 0;
};

}  // namespace throng
