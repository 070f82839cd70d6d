// What the host can supply: memory, threads and a profiler. Each must outlive the worlds that use it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace throng {

/// Called only from the thread that calls the world, never from a task.
class Allocator {
 public:
  /// Returns null on failure; the call that needed the memory then reports out_of_memory.
  virtual void* allocate(std::size_t size, std::size_t alignment) = 0;
  virtual void deallocate(void* block, std::size_t size, std::size_t alignment) = 0;

 protected:
  ~Allocator() = default;
};

/// The whole of what Throng needs from a job system.
class Scheduler {
 public:
  using Task = void (*)(void* context, std::uint32_t index);

  virtual ~Scheduler() = default;

  /// How many tasks can run at once. A world reads it when it is created, and uses at most 64.
  virtual std::uint32_t worker_count() const = 0;

  /// Calls task(context, i) once for each i below count, and returns when all have returned.
  /// Any order and any threads will do: tasks never wait for each other, and never call run().
  virtual void run(std::uint32_t count, Task task, void* context) = 0;
};

/// Runs everything on the calling thread. A world without a scheduler behaves the same.
class SerialScheduler final : public Scheduler {
 public:
  std::uint32_t worker_count() const override { return 1; }
  void run(std::uint32_t count, Task task, void* context) override {
    for (std::uint32_t index = 0; index < count; ++index) task(context, index);
  }
};

/// Brackets each step, phase and task. Names are string literals. Zones nest, and each ends on the
/// thread where it began. Tasks call from many threads, but never two at once with one `worker`.
class Profiler {
 public:
  enum class Zone : std::uint8_t { step, phase, task };
  virtual void begin(Zone zone, const char* name, std::uint32_t worker) = 0;
  virtual void end(Zone zone, const char* name, std::uint32_t worker) = 0;

 protected:
  ~Profiler() = default;
};

/// The instruction set of the SIMD kernels. All give the same bits.
enum class Isa : std::uint8_t { best, scalar, sse2, avx2, neon, avx512 };

/// Whether this build can run `isa` on this CPU.
bool is_supported(Isa isa);
const char* name_of(Isa isa);

}  // namespace throng
