// Schedulers that shake out any dependence on task order or threads.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "throng/host.hpp"

namespace throng::test {

/// Runs the tasks one by one in a new order each time.
class ShuffledScheduler final : public Scheduler {
 public:
  explicit ShuffledScheduler(std::uint32_t workers) : workers_(workers) {}
  std::uint32_t worker_count() const override { return workers_; }
  void run(std::uint32_t count, Task task, void* context) override {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random_);
    for (const std::uint32_t index : order) task(context, index);
  }

 private:
  std::uint32_t workers_;
  std::mt19937 random_{1};
};

/// A thread per task. Unlike oneTBB, the thread sanitizer understands it.
class ThreadScheduler final : public Scheduler {
 public:
  explicit ThreadScheduler(std::uint32_t workers) : workers_(workers) {}
  std::uint32_t worker_count() const override { return workers_; }
  void run(std::uint32_t count, Task task, void* context) override {
    std::vector<std::thread> threads;
    for (std::uint32_t index = 0; index < count; ++index) threads.emplace_back(task, context, index);
    for (std::thread& thread : threads) thread.join();
  }

 private:
  std::uint32_t workers_;
};

}  // namespace throng::test
