#include "jobs/jobs.hpp"

#include <algorithm>
#include <cassert>

#include "jobs/float_mode.hpp"

namespace throng {

struct Jobs::Batch {
  Jobs& jobs;
  const char* name;
  const void* context;
  Call call;
  std::uint32_t workers;
};

Jobs::Jobs(Scheduler* scheduler) {
  set_scheduler(scheduler);
  max_workers_ = workers_;
}

void Jobs::set_scheduler(Scheduler* scheduler) {
  scheduler_ = scheduler;
  workers_ = scheduler != nullptr ? std::clamp(scheduler->worker_count(), 1U, max_workers_) : 1;
}

void Jobs::run(const char* name, std::uint32_t count, const void* context, Call call) {
  const std::uint32_t workers = std::min(workers_, count);
  if (workers == 0) return;
  if (workers == 1 || listener_ != nullptr) {
    const FloatMode mode;
    const ProfiledZone zone(profiler_, Profiler::Zone::task, name);
    if (listener_ != nullptr) listener_->begin_loop();
    for (std::uint32_t chunk = 0; chunk < count; ++chunk) {
      call(context, chunk, 0);
      if (listener_ != nullptr) listener_->end_task();
    }
    return;
  }
  for (std::uint64_t worker = 0; worker < workers; ++worker) {
    shares_[worker].next.store(static_cast<std::uint32_t>(count * worker / workers),
                               std::memory_order_relaxed);
    shares_[worker].end = static_cast<std::uint32_t>(count * (worker + 1) / workers);
  }
  Batch batch{*this, name, context, call, workers};
  scheduler_->run(workers, work, &batch);
}

void Jobs::work(void* batch, std::uint32_t worker) {
  assert(worker < kMaxWorkers);
  const auto& [jobs, name, context, call, workers] = *static_cast<Batch*>(batch);
  const FloatMode mode;
  const ProfiledZone zone(jobs.profiler_, Profiler::Zone::task, name, worker);
  for (std::uint32_t offset = 0; offset < workers; ++offset) {
    Share& share = jobs.shares_[(worker + offset) % workers];
    while (share.next.load(std::memory_order_relaxed) < share.end) {
      const std::uint32_t chunk = share.next.fetch_add(1, std::memory_order_relaxed);
      if (chunk < share.end) call(context, chunk, worker);
    }
  }
}

}  // namespace throng
