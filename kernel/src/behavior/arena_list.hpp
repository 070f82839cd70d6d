#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "base/arena.hpp"

namespace throng {

/// A list of set-up that grows between steps. Making room is the only part that can fail.
template <typename T>
class ArenaList {
 public:
  Status make_room(Arena& arena, std::size_t more) {
    if (size_ + more <= items_.size()) return {};
    const std::uint64_t mark = arena.mark();
    const std::span<T> larger = arena.scratch<T>(std::max({size_ + more, 2 * items_.size(), std::size_t{4}}));
    THRONG_TRY(arena.settle(mark));
    std::copy_n(items_.begin(), size_, larger.begin());
    arena.release(items_.data());
    items_ = larger;
    return {};
  }
  void push(const T& item) { items_[size_++] = item; }
  void truncate(std::size_t size) { size_ = size; }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](std::size_t index) const { return items_[index]; }
  T* begin() const { return items_.data(); }
  T* end() const { return items_.data() + size_; }

 private:
  std::span<T> items_;
  std::size_t size_ = 0;
};

/// A copy that ends in a zero; null if the arena has failed.
inline const char* copy_text(Arena& arena, std::string_view text) {
  const std::span<char> copy = arena.scratch<char>(text.size() + 1);
  if (!copy.empty()) std::copy(text.begin(), text.end(), copy.begin());
  return copy.data();
}

}  // namespace throng
