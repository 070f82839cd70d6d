#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace throng::samples {

/// Runs jobs in turn on one thread that lasts. A new thread for each job may start on its maker's core,
/// and so hold up a step.
template <class Value>
class WorkerThread {
 public:
  template <class Job>
  std::future<Value> submit(Job job) {
    const std::scoped_lock lock(mutex_);
    has_jobs_.notify_one();
    return jobs_.emplace_back(std::move(job)).get_future();
  }

 private:
  void run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_jobs_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
      std::packaged_task<Value()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any has_jobs_;
  std::deque<std::packaged_task<Value()>> jobs_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace throng::samples
