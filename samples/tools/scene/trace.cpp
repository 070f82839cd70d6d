#include "scene/trace.hpp"

#include "scene/text.hpp"

namespace throng::samples {

double Trace::now() const {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start_).count();
}

void Trace::begin(Zone zone, const char* name, std::uint32_t worker) {
  Row& row = rows_[worker];
  row.open.push_back(row.spans.size());
  row.spans.push_back({name, zone, now(), 0});
}

void Trace::end(Zone /*zone*/, const char* /*name*/, std::uint32_t worker) {
  Row& row = rows_[worker];
  row.spans[row.open.back()].end_us = now();
  row.open.pop_back();
}

std::string Trace::json() const {
  constexpr const char* kZones[] = {"step", "phase", "task"};
  std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)"
                     "\n"
                     R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"Throng"}})";
  const auto add = [&](const std::string& event) { text.append(",\n").append(event); };
  for (std::size_t worker = 0; worker < rows_.size(); ++worker) {
    add(formatted(R"({"ph":"M","pid":1,"tid":%zu,"name":"thread_name","args":{"name":"worker %zu"}})",
                  worker + 1, worker));
    for (const Span& span : rows_[worker].spans) {
      add(formatted(R"({"ph":"X","pid":1,"tid":%zu,"cat":"%s","name":"%s","ts":%.3f,"dur":%.3f})", worker + 1,
                    kZones[static_cast<int>(span.zone)], span.name, span.begin_us,
                    span.end_us - span.begin_us));
    }
  }
  for (const auto& [time_us, stats] : counters_) {
    constexpr const char* kCounter = R"({"ph":"C","pid":1,"name":"%s","ts":%.3f,"args":{"value":%zu}})";
    for (std::size_t index = 0; index < kCounterCount; ++index) {
      add(formatted(kCounter, name_of(static_cast<Counter>(index)), time_us,
                    std::size_t{stats.counters[index]}));
    }
    add(formatted(kCounter, "bytes", time_us, stats.bytes));
  }
  return text + "\n]}\n";
}

}  // namespace throng::samples
