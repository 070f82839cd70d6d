#include "bench/budget/times.hpp"

#include <algorithm>

#include "scene/report.hpp"

namespace throng::bench {
namespace {

std::size_t first_covered(const Times& times, Statistic statistic) {
  return statistic == Statistic::worst ? 0 : times.warm_up;
}

double ms_in(const std::vector<TickTime>& ticks, std::size_t first, Statistic statistic, Phases phases) {
  constexpr double kShares[] = {0.5, 0.99, 1};
  std::vector<double> values;
  for (std::size_t tick = first; tick < ticks.size(); ++tick) values.push_back(ticks[tick].of(phases));
  return samples::percentile(std::move(values), kShares[static_cast<std::size_t>(statistic)]);
}

const std::vector<TickTime>& ticks_for(const Times& times, Statistic statistic, Phases phases) {
  if (statistic == Statistic::worst || times.repeats.empty()) return times.ticks;
  return *std::ranges::min_element(times.repeats, {}, [&](const std::vector<TickTime>& repeat) {
    return ms_in(repeat, times.warm_up, statistic, phases);
  });
}

}  // namespace

const char* tick_phase_name(std::size_t phase) {
  return phase == 0 ? "host" : name_of(static_cast<Phase>(phase - 1));
}

const char* name_of(Statistic statistic) {
  constexpr const char* kNames[] = {"median", "p99", "worst"};
  return kNames[static_cast<std::size_t>(statistic)];
}

double TickTime::of(Phases chosen) const {
  if (chosen.none()) return whole;
  double sum = 0;
  for (std::size_t phase = 0; phase < kTickPhaseCount; ++phase) sum += chosen[phase] ? phases[phase] : 0;
  return sum;
}

TickTime tick_time(double host_ms, const StepStats& step) {
  TickTime time{host_ms + step.step_ms, {host_ms}};
  std::ranges::copy(step.phase_ms, time.phases.begin() + 1);
  return time;
}

Times no_times_yet(const samples::Scene& scene) {
  const std::uint64_t warm_up = samples::warm_up_ticks(scene);
  Times times{.warm_up = warm_up < scene.tick_count() ? warm_up : 0};
  times.ticks.reserve(scene.tick_count());
  return times;
}

void Times::add_repeat(const Times& repeat) {
  if (repeats.empty()) repeats.push_back(ticks);
  repeats.push_back(repeat.ticks);
  for (std::size_t tick = 0; tick < ticks.size(); ++tick) {
    TickTime& least = ticks[tick];
    least.whole = std::min(least.whole, repeat.ticks[tick].whole);
    for (std::size_t phase = 0; phase < kTickPhaseCount; ++phase)
      least.phases[phase] = std::min(least.phases[phase], repeat.ticks[tick].phases[phase]);
  }
}

double Times::ms(Statistic statistic, Phases phases) const {
  return ms_in(ticks_for(*this, statistic, phases), first_covered(*this, statistic), statistic, phases);
}

Blame Times::blame(Statistic statistic, Phases phases, double allowed_ms) const {
  const std::vector<TickTime>& covered = ticks_for(*this, statistic, phases);
  Blame blame;
  std::array<double, kTickPhaseCount> sums{};
  double total = 0, worst = -1;
  for (std::size_t tick = first_covered(*this, statistic); tick < ticks.size(); ++tick) {
    const double time = covered[tick].of(phases);
    if (time < allowed_ms) continue;
    ++blame.ticks;
    total += time;
    if (time > worst) blame.worst_tick = tick + 1;
    worst = std::max(worst, time);
    for (std::size_t phase = 0; phase < kTickPhaseCount; ++phase) {
      if (phases.none() || phases[phase]) sums[phase] += covered[tick].phases[phase];
    }
  }
  blame.phase = std::ranges::max_element(sums) - sums.begin();
  blame.share = total > 0 ? sums[blame.phase] / total : 0;
  return blame;
}

std::size_t Times::worst_tick() const {
  return std::ranges::max_element(ticks, {}, &TickTime::whole) - ticks.begin() + 1;
}

}  // namespace throng::bench
