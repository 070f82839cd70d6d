#include "scene/report.hpp"

#include <algorithm>
#include <cinttypes>
#include <cmath>

#include "scene/text.hpp"

namespace throng::samples {
namespace {

constexpr double kWarmUpSeconds = 2;
constexpr double kFrameMs = 1000.0 / 60;

std::string bar(double share) {
  constexpr int kWidth = 30;
  const auto filled = static_cast<std::size_t>(std::lround(std::clamp(share, 0.0, 1.0) * kWidth));
  return std::string(filled, '#') + std::string(kWidth - filled, '.');
}

std::string capacity_warnings(const Report& report) {
  constexpr std::pair<Counter, const char*> kSettings[] = {{Counter::events_dropped, "events_per_agent"},
                                                           {Counter::senses_deferred, "rays_per_step"},
                                                           {Counter::stimuli_dropped, "max_stimuli"}};
  std::string text;
  for (const auto& [counter, setting] : kSettings) {
    const std::uint64_t total = report.totals[static_cast<std::size_t>(counter)];
    if (total == 0) continue;
    text += formatted("%s: %" PRIu64 "; raise the scene's capacities.%s\n", name_of(counter), total, setting);
  }
  return text;
}

}  // namespace

double percentile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size())));
  return values[std::clamp<std::size_t>(rank, 1, values.size()) - 1];
}

std::uint64_t warm_up_ticks(const Scene& scene) {
  return static_cast<std::uint64_t>(kWarmUpSeconds * scene.rate);
}

std::string Report::json() const {
  std::string text = formatted("{\n  \"agents\": %u,\n  \"ticks\": %" PRIu64 ",\n", agents, ticks);
  text += formatted("  \"threads\": %u,\n  \"isa\": \"%s\",\n", threads, name_of(isa));
  text +=
      formatted("  \"state_hash\": \"%016" PRIx64 "\",\n  \"mean_speed\": %.4f,\n", state_hash, mean_speed);
  text += "  \"all_routed_tick\": " + (all_routed_tick ? std::to_string(*all_routed_tick) : "null") + ",\n";
  text += formatted("  \"bytes_per_agent\": %.1f,\n", bytes_per_agent);
  text +=
      formatted("  \"step_ms\": {\"p50\": %.6f, \"p99\": %.6f, \"max\": %.6f},\n", p50_ms, p99_ms, max_ms);
  text += "  \"phase_ms\": {";
  for (std::size_t index = 0; index < kPhaseCount; ++index) {
    text += formatted("%s\n    \"%s\": %.6f", index == 0 ? "" : ",", name_of(static_cast<Phase>(index)),
                      phase_ms[index]);
  }
  text += "\n  },\n  \"counters\": {";
  for (std::size_t index = 0; index < kCounterCount; ++index) {
    text += formatted("%s\n    \"%s\": %" PRIu64, index == 0 ? "" : ",", name_of(static_cast<Counter>(index)),
                      totals[index]);
  }
  return text + "\n  }\n}\n";
}

std::string Report::summary() const {
  std::string text = formatted("%u agents, %" PRIu64 " ticks, %u %s, %s\n\n", agents, ticks, threads,
                               threads == 1 ? "thread" : "threads", name_of(isa));
  text += "step        of a 60 Hz frame (16.7 ms)\n";
  const auto row = [&](const char* name, double ms, double whole) {
    const double share = whole > 0 ? ms / whole : 0;
    text += formatted("  %-9s %s %8.3f ms %4.0f%%\n", name, bar(share).c_str(), ms, 100 * share);
  };
  row("median", p50_ms, kFrameMs);
  row("99th", p99_ms, kFrameMs);
  row("worst", max_ms, kFrameMs);
  text += "phase       of the median step\n";
  for (std::size_t index = 0; index < kPhaseCount; ++index) {
    row(name_of(static_cast<Phase>(index)), phase_ms[index], p50_ms);
  }
  text += formatted("\nmean speed %.2f m/s, %.0f bytes an agent, state hash %016" PRIx64 "\n", mean_speed,
                    bytes_per_agent, state_hash);
  if (unreachable_orders > 0)
    text += formatted("orders to an unreachable goal: %" PRIu64 "\n", unreachable_orders);
  return text + capacity_warnings(*this);
}

void Reporter::record() {
  const World& world = simulation_.world();
  const AgentColumns agents = world.columns();
  double speeds = 0;
  for (std::size_t index = 0; index < agents.ids.size(); ++index) {
    const float x = agents.velocity_x[index], z = agents.velocity_z[index];
    if (agents.ids[index]) speeds += std::sqrt(x * x + z * z);
  }
  steps_.push_back({world.stats(), speeds / std::max(1U, world.agent_count())});
  warm_up_steps_ += simulation_.tick() <= warm_up_ticks(simulation_.scene());
  if (!all_routed_tick_) watch_routes(agents);
  for (const Event& event : world.events()) unreachable_orders_ += event.kind == EventKind::unreachable;
}

void Reporter::watch_routes(const AgentColumns& agents) {
  routed_.resize(agents.ids.size());
  bool waiting = false;
  for (std::size_t index = 0; index < agents.ids.size(); ++index) {
    if (!agents.ids[index] || routed_[index] || agents.route[index] == RouteStatus::none) continue;
    routed_[index] = agents.route[index] != RouteStatus::pending;
    waiting = waiting || !routed_[index];
  }
  if (!waiting) all_routed_tick_ = simulation_.tick();
}

Report Reporter::report() const {
  const World& world = simulation_.world();
  const Scheduler* scheduler = simulation_.scene().world.scheduler;
  Report report{
      .agents = std::max(static_cast<std::uint32_t>(simulation_.agents().size()), world.agent_count()),
      .ticks = simulation_.tick(),
      .threads = scheduler != nullptr ? scheduler->worker_count() : 1,
      .isa = world.isa(),
      .state_hash = world.state_hash(),
      .all_routed_tick = all_routed_tick_,
      .unreachable_orders = unreachable_orders_};
  report.bytes_per_agent = static_cast<double>(world.stats().bytes) / std::max(1U, report.agents);
  for (const Step& step : steps_) {
    report.max_ms = std::max<double>(report.max_ms, step.stats.step_ms);
    for (std::size_t index = 0; index < kCounterCount; ++index)
      report.totals[index] += step.stats.counters[index];
  }

  const auto steady = std::span(steps_).subspan(warm_up_steps_ < steps_.size() ? warm_up_steps_ : 0);
  const auto rank = [&](double share, const auto& time_of) {
    std::vector<double> times;
    for (const Step& step : steady) times.push_back(time_of(step.stats));
    return percentile(std::move(times), share);
  };
  report.p50_ms = rank(0.5, std::mem_fn(&StepStats::step_ms));
  report.p99_ms = rank(0.99, std::mem_fn(&StepStats::step_ms));
  for (std::size_t index = 0; index < kPhaseCount; ++index) {
    report.phase_ms[index] = rank(0.5, [&](const StepStats& stats) { return stats.phase_ms[index]; });
  }
  for (const Step& step : steady) report.mean_speed += step.mean_speed / static_cast<double>(steady.size());
  return report;
}

}  // namespace throng::samples
