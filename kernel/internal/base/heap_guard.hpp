// Where a failure of the C++ heap becomes a Status.
//
// Between here and the allocation it travels as std::bad_alloc, so every source file on the way is listed in
// throng_use_heap(). A function that files without exceptions call must stop it.
#pragma once

#include <cstdlib>
#include <new>

#include "throng/status.hpp"

#if !defined(__cpp_exceptions) && !defined(THRONG_NO_EXCEPTIONS)
#error "list this source file in throng_use_heap()"
#endif

namespace throng {

inline Status heap_exhausted() {
  return Status::error(StatusCode::out_of_memory, "the heap has no memory left");
}

/// Runs `body`, which returns a Status or a Result.
template <typename Body>
auto guard_heap(const Body& body) -> decltype(body()) {
#ifdef __cpp_exceptions
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return heap_exhausted();
  }
#else
  return body();
#endif
}

/// Runs `body`, which returns nothing, and says whether the heap held out.
template <typename Body>
bool heap_suffices(const Body& body) {
#ifdef __cpp_exceptions
  try {
    body();
  } catch (const std::bad_alloc&) {
    return false;
  }
#else
  body();
#endif
  return true;
}

/// Sends on a failure that was stopped on its way, as operator new would have.
[[noreturn]] inline void raise_heap_failure() {
#ifdef __cpp_exceptions
  throw std::bad_alloc();
#else
  std::abort();
#endif
}

}  // namespace throng
