// Stand-ins for what an engine already has, each behind the interface that Throng asks for.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <throng/host.hpp>
#include <throng/senses.hpp>
#include <vector>

namespace engine {

/// Threads that take tasks from one batch at a time. The caller works too.
class JobSystem final : public throng::Scheduler {
 public:
  explicit JobSystem(std::uint32_t workers);
  ~JobSystem() override;

  std::uint32_t worker_count() const override { return static_cast<std::uint32_t>(threads_.size()) + 1; }
  void run(std::uint32_t count, Task task, void* context) override;

 private:
  void serve();
  void take_tasks(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable posted_, finished_;
  Task task_ = nullptr;
  void* context_ = nullptr;
  std::uint32_t unstarted_ = 0, unfinished_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

/// A heap with a budget. Throng never calls it from a task, so it needs no lock.
class Heap final : public throng::Allocator {
 public:
  explicit Heap(std::size_t budget) : budget_(budget) {}

  void* allocate(std::size_t size, std::size_t alignment) override;
  void deallocate(void* block, std::size_t size, std::size_t alignment) override;

  std::size_t bytes_in_use() const { return in_use_; }
  std::size_t allocations() const { return allocations_; }

 private:
  std::size_t budget_;
  std::size_t in_use_ = 0, allocations_ = 0;
};

struct Box {
  throng::Vec3 low, high;
  bool glass = false;  ///< It stops feet but not eyes, which a navmesh cannot know.
};

class Physics final : public throng::SightTester {
 public:
  explicit Physics(std::span<const Box> boxes) : boxes_(boxes) {}

  void test(std::span<const throng::SightRay> rays, std::span<std::uint8_t> clear) override;

  std::size_t rays_cast() const { return cast_; }
  std::size_t rays_blocked() const { return blocked_; }

 private:
  std::span<const Box> boxes_;
  std::size_t cast_ = 0, blocked_ = 0;
};

}  // namespace engine
