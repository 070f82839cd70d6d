#include "bench/budget/verdict.hpp"

#include <algorithm>
#include <cinttypes>

#include "scene/text.hpp"

namespace throng::bench {
namespace {

using samples::formatted;

/// A clock too coarse for a phase reads zero, and a ratio needs more.
constexpr double kLeastMs = 1e-9;

double ms_of(const Row& row, const Timing& timing) {
  return std::max(timing.times.ms(row.statistic, row.phases), kLeastMs);
}

double timed_value(const Row& row, std::span<const Findings> findings) {
  const Timing& own = *findings[row.run].timing;
  if (!row.against) return ms_of(row, own);
  const Timing& other = *findings[*row.against].timing;
  if (row.measure == Measure::times_dtcrowd) return other.times.ms(Statistic::median) / ms_of(row, own);
  if (row.measure == Measure::times_faster) return ms_of(row, other) / ms_of(row, own);
  return (ms_of(row, own) / own.agents) / (ms_of(row, other) / other.agents);
}

std::string blame_of(const Verdict& verdict, const Times& times) {
  const Row& row = *verdict.row;
  const double allowed_ms = verdict.ms * (more_is_better(row.measure) ? verdict.value / verdict.limit
                                                                      : verdict.limit / verdict.value);
  const Blame blame = times.blame(row.statistic, row.phases, allowed_ms);
  return formatted(
      "%.3g ms where %.3g are allowed; phase %s takes %.0f%% of the %zu %s over (worst: tick %zu)",
      verdict.ms, allowed_ms, tick_phase_name(blame.phase), 100 * blame.share, blame.ticks,
      blame.ticks == 1 ? "tick" : "ticks", blame.worst_tick);
}

/// The slowest tick after the warm-up, over the median, both of the least times.
void judge_spike(Verdict& verdict, const Times& times, std::string& where) {
  const auto worst =
      std::ranges::max_element(std::span(times.ticks).subspan(times.warm_up), {}, &TickTime::whole);
  const std::size_t phase = std::ranges::max_element(worst->phases) - worst->phases.begin();
  const double median = std::max(Times{times.ticks, times.warm_up}.ms(Statistic::median), kLeastMs);
  verdict.ms = worst->whole;
  verdict.value = worst->whole / median;
  where = formatted("tick %td takes %.3g ms, most in phase %s, and the median %.3g ms",
                    &*worst - times.ticks.data() + 1, worst->whole, tick_phase_name(phase), median);
}

/// Returns the value, and says which phase answers for it.
double audited_value(Measure measure, const Audit& audit, std::string& where) {
  if (measure == Measure::mean_speed || measure == Measure::overlap_share) {
    where = measure == Measure::mean_speed ? "phases plan and avoid set the pace"
                                           : "phases avoid and move keep agents apart";
    return measure == Measure::mean_speed ? audit.mean_speed : audit.overlap_share;
  }
  if (measure == Measure::slow_move_share) {
    where = "phase move leaves SIMD at walls and where polygons or slopes change";
    return audit.slow_move_share;
  }
  const auto [longest, phase] =
      measure == Measure::route_wait_ticks ? std::pair(audit.route_ticks, Phase::plan)
      : measure == Measure::sense_gap_ms   ? std::pair(audit.sense_ms, Phase::perceive)
                                           : std::pair(audit.query_ticks, Phase::decide);
  const Wait wait = longest.value_or(Wait{});
  where = formatted("agent %u waited for phase %s (tick %" PRIu64 ")", wait.agent, name_of(phase), wait.tick);
  return wait.length;
}

}  // namespace

const char* name_of(Verdict::Outcome outcome) {
  constexpr const char* kNames[] = {"ok", "OVER", "skipped"};
  return kNames[static_cast<std::size_t>(outcome)];
}

double limit_of(const Row& row, std::optional<double> ci_slack) {
  if (!ci_slack || !is_timed(row.measure) || row.measure == Measure::ms) return row.target;
  const double documented = row.documented.value_or(row.target);
  return more_is_better(row.measure) ? documented / *ci_slack : documented * *ci_slack;
}

Verdict judge(const Row& row, double limit, std::span<const Findings> findings) {
  const Findings& own = findings[row.run];
  Verdict verdict{.row = &row, .limit = limit};
  if (row.measure == Measure::sense_gap_ms && !own.audit->sense_ms) verdict.note = "nobody has senses";
  if (row.measure == Measure::route_wait_ticks && !own.audit->route_ticks) verdict.note = "nobody has orders";
  if (row.measure == Measure::query_wait_ticks && !own.audit->query_ticks)
    verdict.note = "nobody makes a position query";
  if (!verdict.note.empty()) return verdict;
  std::string where;
  if (row.measure == Measure::worst_over_median) {
    judge_spike(verdict, own.timing->times, where);
  } else if (row.measure == Measure::estimated_speedup) {
    verdict.ms = own.timing->estimates.value().back();
    verdict.value = ms_of(row, *own.timing) / verdict.ms;
    where = formatted("on %u workers a tick would take %.3g ms", kEstimatedWorkers.back(), verdict.ms);
  } else if (is_timed(row.measure)) {
    verdict.ms = ms_of(row, *own.timing);
    verdict.value = timed_value(row, findings);
    where = blame_of(verdict, own.timing->times);
  } else if (is_audited(row.measure)) {
    verdict.value = audited_value(row.measure, *own.audit, where);
  } else {
    verdict.value = own.timing->bytes_per_agent;
    where = formatted("%.1f MB in all", verdict.value * own.timing->agents / 1e6);
  }
  const bool holds = more_is_better(row.measure) ? verdict.value >= limit : verdict.value <= limit;
  verdict.outcome = holds ? Verdict::Outcome::ok : Verdict::Outcome::over;
  if (!holds) verdict.note = where;
  return verdict;
}

}  // namespace throng::bench
