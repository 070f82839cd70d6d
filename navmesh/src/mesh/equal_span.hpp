#pragma once

#include <algorithm>
#include <span>

namespace throng {

/// The values of a sorted vector that have that key. Clang 14 cannot compile std::ranges::equal_range.
template <typename Values, typename Key, typename KeyOf>
auto equal_span(Values& values, const Key& key, const KeyOf& key_of) {
  const auto first = std::ranges::lower_bound(values, key, {}, key_of);
  return std::span(first, std::ranges::upper_bound(first, values.end(), key, {}, key_of));
}

}  // namespace throng
