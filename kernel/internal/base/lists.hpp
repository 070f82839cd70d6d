#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace throng {

/// The memory that some vectors hold.
template <typename... T>
std::size_t bytes_of(const std::vector<T>&... lists) {
  return ((lists.capacity() * sizeof lists[0]) + ...);
}

void sort_unique(auto& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

/// The values of a sorted vector that have that key. Clang 14 cannot compile std::ranges::equal_range.
template <typename Values, typename Key, typename KeyOf>
auto equal_span(Values& values, const Key& key, const KeyOf& key_of) {
  const auto first = std::ranges::lower_bound(values, key, {}, key_of);
  return std::span(first, std::ranges::upper_bound(first, values.end(), key, {}, key_of));
}

}  // namespace throng
