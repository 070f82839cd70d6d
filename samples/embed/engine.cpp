#include "engine.hpp"

#include <algorithm>
#include <new>

namespace engine {

JobSystem::JobSystem(std::uint32_t workers) {
  while (worker_count() < workers) threads_.emplace_back([this] { serve(); });
}

JobSystem::~JobSystem() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void JobSystem::run(std::uint32_t count, Task task, void* context) {
  std::unique_lock lock(mutex_);
  task_ = task;
  context_ = context;
  unstarted_ = unfinished_ = count;
  posted_.notify_all();
  take_tasks(lock);
  finished_.wait(lock, [this] { return unfinished_ == 0; });
}

void JobSystem::serve() {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    posted_.wait(lock, [this] { return closing_ || unstarted_ > 0; });
    take_tasks(lock);
  }
}

void JobSystem::take_tasks(std::unique_lock<std::mutex>& lock) {
  while (unstarted_ > 0) {
    const std::uint32_t index = --unstarted_;
    lock.unlock();
    task_(context_, index);
    lock.lock();
    if (--unfinished_ == 0) finished_.notify_one();
  }
}

void* Heap::allocate(std::size_t size, std::size_t alignment) {
  if (size > budget_ - in_use_) return nullptr;
  void* block = ::operator new (size, std::align_val_t{alignment}, std::nothrow);
  if (block != nullptr) {
    in_use_ += size;
    ++allocations_;
  }
  return block;
}

void Heap::deallocate(void* block, std::size_t size, std::size_t alignment) {
  in_use_ -= size;
  ::operator delete (block, std::align_val_t{alignment});
}

namespace {

/// Narrows the part of the ray that is inside the box, one axis at a time.
bool crosses(const throng::SightRay& ray, const Box& box) {
  float enter = 0;
  float leave = 1;
  for (const auto axis : {&throng::Vec3::x, &throng::Vec3::y, &throng::Vec3::z}) {
    const float start = ray.from.*axis;
    const float run = ray.to.*axis - start;
    if (run == 0) {
      if (start < box.low.*axis || start > box.high.*axis) return false;
      continue;
    }
    const float at_low = (box.low.*axis - start) / run;
    const float at_high = (box.high.*axis - start) / run;
    enter = std::max(enter, std::min(at_low, at_high));
    leave = std::min(leave, std::max(at_low, at_high));
  }
  return enter <= leave;
}

}  // namespace

void Physics::test(std::span<const throng::SightRay> rays, std::span<std::uint8_t> clear) {
  for (std::size_t index = 0; index < rays.size(); ++index) {
    const bool blocked = std::any_of(boxes_.begin(), boxes_.end(),
                                     [&](const Box& box) { return !box.glass && crosses(rays[index], box); });
    clear[index] = blocked ? 0 : 1;
    blocked_ += blocked ? 1 : 0;
  }
  cast_ += rays.size();
}

}  // namespace engine
