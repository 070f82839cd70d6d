#pragma once

#include <cstdint>
#include <memory>

#include "throng/host.hpp"

namespace throng {

/// Runs tasks in a oneTBB arena of its own. The calling thread is one of the workers.
class TbbScheduler final : public Scheduler {
 public:
  /// Zero threads means one per core. oneTBB starts no more threads than there are cores unless the
  /// program raises its global_control; the tasks then take turns, with the same result.
  explicit TbbScheduler(std::uint32_t threads = 0);
  ~TbbScheduler() override;

  std::uint32_t worker_count() const override { return workers_; }
  void run(std::uint32_t count, Task task, void* context) override;

 private:
  struct Threads;
  std::uint32_t workers_;
  std::unique_ptr<Threads> threads_;
};

}  // namespace throng
