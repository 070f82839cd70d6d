#include "bench/budget/critical_path.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <vector>

#include "bench/budget/times.hpp"
#include "bench/step/sample_scenes.hpp"
#include "core/core.hpp"

namespace throng::bench {
namespace {

using Timer = std::chrono::steady_clock;

/// Claims the most workers, so that the world cuts its work for them, and runs all on the calling thread.
class TaskTimer final : public Scheduler, public TaskListener {
 public:
  std::uint32_t worker_count() const override { return kEstimatedWorkers.back(); }
  void run(std::uint32_t count, Task task, void* context) override {
    SerialScheduler().run(count, task, context);
  }

  void begin_loop() override {
    loop_starts_.push_back(task_ms_.size());
    last_ = Timer::now();
  }
  void end_task() override {
    const Timer::time_point now = Timer::now();
    task_ms_.push_back(std::chrono::duration<double, std::milli>(now - last_).count());
    last_ = now;
  }

  /// What so many workers would have saved since clear().
  double saving(std::uint32_t workers) const {
    double ms = std::accumulate(task_ms_.begin(), task_ms_.end(), 0.0);
    for (std::size_t loop = 0; loop < loop_starts_.size(); ++loop) {
      const std::size_t end = loop + 1 < loop_starts_.size() ? loop_starts_[loop + 1] : task_ms_.size();
      ms -= loop_ms(std::span(task_ms_).first(end).subspan(loop_starts_[loop]), workers);
    }
    return ms;
  }
  void clear() {
    task_ms_.clear();
    loop_starts_.clear();
  }

 private:
  std::vector<double> task_ms_;
  std::vector<std::size_t> loop_starts_;
  Timer::time_point last_;
};

}  // namespace

double loop_ms(std::span<const double> task_ms, std::uint32_t workers) {
  std::vector<double> busy_until(workers);
  for (const double ms : task_ms) *std::ranges::min_element(busy_until) += ms;
  return std::ranges::max(busy_until) + (task_ms.size() > 1 ? kBarrierMs : 0);
}

Result<Estimates> estimate_ticks(const samples::Scene& scene, Isa isa) {
  TaskTimer timer;
  auto simulation = start_scene(scene, &timer, isa);
  THRONG_TRY(simulation);
  WorldAccess::core(simulation->world()).jobs.set_listener(&timer);
  std::array<Times, kEstimatedWorkers.size()> times;
  times.fill(no_times_yet(scene));
  while (!simulation->finished()) {
    timer.clear();
    THRONG_TRY(simulation->step());
    const double serial = simulation->host_ms() + simulation->world().stats().step_ms;
    for (std::size_t at = 0; at < times.size(); ++at)
      times[at].ticks.push_back({.whole = serial - timer.saving(kEstimatedWorkers[at])});
  }
  Estimates estimates;
  std::ranges::transform(times, estimates.begin(),
                         [](const Times& each) { return each.ms(Statistic::median); });
  return estimates;
}

}  // namespace throng::bench
