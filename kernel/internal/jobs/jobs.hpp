#pragma once

#include <atomic>
#include <cstdint>

#include "throng/host.hpp"

namespace throng {

inline constexpr std::uint32_t kMaxWorkers = 64;

/// Hears of each chunk, for the estimate of scaling in bench/budget. With one, all run on the calling thread.
class TaskListener {
 public:
  virtual void begin_loop() = 0;
  virtual void end_task() = 0;

 protected:
  ~TaskListener() = default;
};

/// Spreads chunks of work over the host's scheduler.
///
/// It starts one task per worker. Each takes chunks from its own share, so that a chunk tends to stay
/// in one core's cache from phase to phase, and then helps with the others' shares. Which worker gets
/// which chunk is chance: use `worker` to choose work space, never to decide a result.
class Jobs {
 public:
  /// A null scheduler runs everything on the calling thread.
  explicit Jobs(Scheduler* scheduler);

  /// `worker` is always below this.
  std::uint32_t max_workers() const { return max_workers_; }
  /// How many the present scheduler gives.
  std::uint32_t workers() const { return workers_; }
  void set_scheduler(Scheduler* scheduler);
  Profiler* profiler() const { return profiler_; }
  void set_profiler(Profiler* profiler) { profiler_ = profiler; }
  void set_listener(TaskListener* listener) { listener_ = listener; }

  /// Calls body(chunk, worker) once for each chunk below `count`, under a FloatMode. `name` is a literal.
  template <typename Body>
  void for_each(const char* name, std::uint32_t count, const Body& body) {
    run(name, count, &body, [](const void* context, std::uint32_t chunk, std::uint32_t worker) {
      (*static_cast<const Body*>(context))(chunk, worker);
    });
  }

 private:
  using Call = void (*)(const void* context, std::uint32_t chunk, std::uint32_t worker);
  struct Batch;
  struct alignas(64) Share {
    std::atomic<std::uint32_t> next;
    std::uint32_t end;
  };

  void run(const char* name, std::uint32_t count, const void* context, Call call);
  static void work(void* batch, std::uint32_t worker);

  Scheduler* scheduler_ = nullptr;
  Profiler* profiler_ = nullptr;
  TaskListener* listener_ = nullptr;
  std::uint32_t max_workers_ = kMaxWorkers;
  std::uint32_t workers_ = 1;
  Share shares_[kMaxWorkers];
};

/// Tells the profiler, if there is one, of the zone that it lives in.
class ProfiledZone {
 public:
  ProfiledZone(Profiler* profiler, Profiler::Zone zone, const char* name, std::uint32_t worker = 0)
      : profiler_(profiler), zone_(zone), name_(name), worker_(worker) {
    if (profiler_ != nullptr) profiler_->begin(zone_, name_, worker_);
  }
  ProfiledZone(const ProfiledZone&) = delete;
  ProfiledZone& operator=(const ProfiledZone&) = delete;
  ~ProfiledZone() {
    if (profiler_ != nullptr) profiler_->end(zone_, name_, worker_);
  }

 private:
  Profiler* profiler_;
  Profiler::Zone zone_;
  const char* name_;
  std::uint32_t worker_;
};

}  // namespace throng
