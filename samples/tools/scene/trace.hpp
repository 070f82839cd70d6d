#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "throng/host.hpp"
#include "throng/stats.hpp"

namespace throng::samples {

/// A profiler that writes Chrome's trace format, which Perfetto opens: a row for each worker.
class Trace final : public Profiler {
 public:
  explicit Trace(std::uint32_t workers) : rows_(workers) {}

  void begin(Zone zone, const char* name, std::uint32_t worker) override;
  void end(Zone zone, const char* name, std::uint32_t worker) override;
  /// Call between steps.
  void add_counters(const StepStats& stats) { counters_.push_back({now(), stats}); }

  std::string json() const;

 private:
  struct Span {
    const char* name;
    Zone zone;
    double begin_us, end_us;
  };
  struct alignas(64) Row {
    std::vector<Span> spans;
    std::vector<std::size_t> open;
  };
  struct Sample {
    double time_us;
    StepStats stats;
  };

  double now() const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<Row> rows_;
  std::vector<Sample> counters_;
};

}  // namespace throng::samples
