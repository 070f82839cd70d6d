#include "throng/tbb_scheduler.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace throng {
namespace {

std::uint32_t allowed_threads() {
  return static_cast<std::uint32_t>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace

struct TbbScheduler::Threads {
  explicit Threads(std::uint32_t count) : arena(static_cast<int>(count)) {}
  tbb::task_arena arena;
};

TbbScheduler::TbbScheduler(std::uint32_t threads)
    : workers_(threads != 0 ? threads : allowed_threads()),
      threads_(std::make_unique<Threads>(std::min(workers_, allowed_threads()))) {}

TbbScheduler::~TbbScheduler() = default;

void TbbScheduler::run(std::uint32_t count, Task task, void* context) {
  threads_->arena.execute([&] {
    // The static partitioner gives task i to the same thread each time, which keeps caches warm.
    tbb::parallel_for(
        std::uint32_t{0}, count, [&](std::uint32_t index) { task(context, index); },
        tbb::static_partitioner());
  });
}

}  // namespace throng
