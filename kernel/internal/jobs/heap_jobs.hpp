#pragma once

#include "base/heap_guard.hpp"
#include "jobs/jobs.hpp"

namespace throng {

/// Jobs::for_each for chunks that allocate. A failure goes round the scheduler, to the calling thread.
template <typename Body>
void for_each_on_heap(Jobs& jobs, const char* name, std::uint32_t count, const Body& body) {
  std::atomic<bool> failed = false;
  jobs.for_each(name, count, [&](std::uint32_t chunk, std::uint32_t worker) {
    if (!failed && !heap_suffices([&] { body(chunk, worker); })) failed = true;
  });
  if (failed) raise_heap_failure();
}

}  // namespace throng
