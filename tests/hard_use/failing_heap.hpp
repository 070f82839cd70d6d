// Replaces operator new in the program that links it, so that chosen calls fail.
#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::test {

struct HeapFailure {
  std::int64_t first = -1;  ///< The call of operator new that fails, from 0; none if negative.
  bool lasting = false;     ///< Whether all later calls fail too.
};

/// While it lives, the heap fails as asked, on any thread. Make no assertion meanwhile.
class FailingHeap {
 public:
  /// Only blocks of at least `least_size` bytes count.
  explicit FailingHeap(HeapFailure failure, std::size_t least_size = 0);
  FailingHeap(const FailingHeap&) = delete;
  FailingHeap& operator=(const FailingHeap&) = delete;
  ~FailingHeap();
};

/// Calls of operator new under the last FailingHeap.
std::int64_t heap_calls();
/// Blocks that operator new has given and operator delete has not had back.
std::int64_t heap_blocks();

}  // namespace throng::test
