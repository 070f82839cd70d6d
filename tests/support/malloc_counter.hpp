#pragma once

#include <cstdint>

namespace throng::test {

/// Calls to malloc and its kin, on any thread, since the program began. Add malloc_counter.cpp to the
/// test's sources.
std::uint64_t malloc_calls();

/// False under a sanitizer or without glibc: a test should then skip.
bool can_count_mallocs();

}  // namespace throng::test
