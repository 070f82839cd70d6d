#include <algorithm>
#include <filesystem>

#include "bench/budget/output.hpp"
#include "scene/text.hpp"

namespace throng::bench {
namespace {

using samples::formatted;
using Cells = std::vector<std::string>;

/// The first column is set to the left, and so is the last if `ends_in_words`.
std::string aligned(const std::vector<Cells>& lines, bool ends_in_words = false) {
  if (lines.size() < 2) return "";
  std::vector<std::size_t> widths(lines[0].size());
  for (const Cells& line : lines) {
    for (std::size_t at = 0; at < line.size(); ++at) widths[at] = std::max(widths[at], line[at].size());
  }
  if (ends_in_words) widths.back() = 0;
  std::string text;
  for (const Cells& line : lines) {
    text += formatted("%-*s", static_cast<int>(widths[0]), line[0].c_str());
    for (std::size_t at = 1; at < line.size(); ++at)
      text += formatted("  %*s", static_cast<int>(widths[at]), line[at].c_str());
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text + '\n';
}

std::string milliseconds(double ms) { return formatted("%.3f", ms); }
std::string figure(double value) { return formatted(value < 1000 ? "%.4g" : "%.0f", value); }

std::string limit_text(const Verdict& verdict) {
  return (more_is_better(verdict.row->measure) ? "at least " : "at most ") + figure(verdict.limit);
}

template <typename TimeOf>
std::string phase_table(const char* title, const Budgets& budgets, const Results& results,
                        const TimeOf& time_of) {
  std::vector<Cells> lines = {{title}};
  for (std::size_t phase = 0; phase < kTickPhaseCount; ++phase) lines[0].push_back(tick_phase_name(phase));
  for (std::size_t run = 0; run < budgets.runs.size(); ++run) {
    const std::optional<Timing>& timing = results.findings[run].timing;
    if (!timing || budgets.runs[run].program) continue;
    Cells& line = lines.emplace_back(Cells{budgets.runs[run].name});
    for (std::size_t phase = 0; phase < kTickPhaseCount; ++phase)
      line.push_back(milliseconds(time_of(timing->times, phase)));
  }
  return aligned(lines);
}

}  // namespace

std::string runs_table(const Budgets& budgets, const Results& results) {
  std::vector<Cells> lines = {
      {"run", "agents", "repeats", "median ms", "p99 ms", "worst ms", "at tick", "ns/agent", "m/s"}};
  for (std::size_t run = 0; run < budgets.runs.size(); ++run) {
    const auto& [timing, repeats, audit] = results.findings[run];
    if (!timing) continue;
    const Times& times = timing->times;
    const std::optional<double> speed = audit ? audit->mean_speed : timing->dtcrowd_speed;
    lines.push_back({budgets.runs[run].name, std::to_string(timing->agents), std::to_string(repeats),
                     milliseconds(times.ms(Statistic::median)), milliseconds(times.ms(Statistic::p99)),
                     milliseconds(times.ms(Statistic::worst)), std::to_string(times.worst_tick()),
                     formatted("%.0f", 1e6 * times.ms(Statistic::median) / timing->agents),
                     speed ? formatted("%.2f", *speed) : ""});
  }
  return aligned(lines);
}

std::string phase_tables(const Budgets& budgets, const Results& results) {
  const auto median = [](const Times& times, std::size_t phase) {
    return times.ms(Statistic::median, Phases().set(phase));
  };
  const auto in_worst_tick = [](const Times& times, std::size_t phase) {
    return times.ticks[times.worst_tick() - 1].phases[phase];
  };
  return phase_table("median ms", budgets, results, median) +
         phase_table("ms of the worst tick", budgets, results, in_worst_tick);
}

std::string scaling_table(const Budgets& budgets, const Results& results) {
  std::vector<Cells> lines = {{"estimated speed-up"}};
  for (const std::uint32_t workers : kEstimatedWorkers) lines[0].push_back(formatted("%u workers", workers));
  for (std::size_t run = 0; run < budgets.runs.size(); ++run) {
    const std::optional<Timing>& timing = results.findings[run].timing;
    if (!timing || !timing->estimates) continue;
    Cells& line = lines.emplace_back(Cells{budgets.runs[run].name});
    for (const double ms : *timing->estimates)
      line.push_back(formatted("%.1f", timing->times.ms(Statistic::median) / ms));
  }
  return aligned(lines);
}

std::string verdicts_table(const Results& results) {
  std::vector<Cells> lines = {{"budget", "measured", "limit", "documented", "verdict"}};
  for (const Verdict& verdict : results.verdicts) {
    const Row& row = *verdict.row;
    const std::string documented = row.documented ? figure(*row.documented) : "";
    if (verdict.outcome == Verdict::Outcome::skipped) {
      lines.push_back({row.name, "", "", documented, "skipped: " + verdict.note});
    } else {
      lines.push_back(
          {row.name, figure(verdict.value), limit_text(verdict), documented, name_of(verdict.outcome)});
    }
  }
  return aligned(lines, true);
}

std::string conclusion(const Budgets& budgets, const Results& results) {
  std::string text;
  for (const Verdict& verdict : results.verdicts) {
    if (verdict.outcome != Verdict::Outcome::over) continue;
    const std::filesystem::path scene = budgets.runs[verdict.row->run].scene.path;
    text += formatted("OVER %s is %s, and must be %s\n     %s: %s\n", verdict.row->name.c_str(),
                      figure(verdict.value).c_str(), limit_text(verdict).c_str(),
                      scene.filename().string().c_str(), verdict.note.c_str());
  }
  for (const std::string& divergence : results.divergences) text += "NOT DETERMINISTIC: " + divergence + "\n";
  const auto count = [&](Verdict::Outcome outcome) {
    return static_cast<std::size_t>(std::ranges::count(results.verdicts, outcome, &Verdict::outcome));
  };
  return text + formatted("%s: %zu ok, %zu over, %zu skipped\n",
                          !results.passed()                 ? "FAILED"
                          : count(Verdict::Outcome::ok) > 0 ? "passed"
                                                            : "not checked",
                          count(Verdict::Outcome::ok), count(Verdict::Outcome::over),
                          count(Verdict::Outcome::skipped));
}

}  // namespace throng::bench
