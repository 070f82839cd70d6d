#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace throng {

/// Lets large tables be changed in place, and put back if a later part of the change fails.
class UndoLog {
 public:
  /// Call it just before the change that `undo` takes back. Neither of those may allocate.
  template <typename Undo>
  void add(Undo undo) {
    entries_.emplace_back(std::move(undo));
  }

  void undo() {
    for (; !entries_.empty(); entries_.pop_back()) entries_.back()();
  }
  void keep() { entries_.clear(); }

 private:
  std::vector<std::function<void()>> entries_;
};

/// Makes sure that one more value can be put into the list without allocating.
template <typename T>
void reserve_one_more(std::vector<T>& list) {
  if (list.size() == list.capacity()) list.reserve(2 * list.size() + 1);
}

}  // namespace throng
