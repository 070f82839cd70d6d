#include "bench/budget/suite.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace throng::bench {
namespace {

using Runs = std::set<std::size_t>;

bool is_over(const Verdict& verdict) { return verdict.outcome == Verdict::Outcome::over; }

void add_timed_runs(const Row& row, Runs& runs) {
  if (is_audited(row.measure)) return;
  runs.insert(row.run);
  if (row.against) runs.insert(*row.against);
}

class Suite {
 public:
  Suite(const Budgets& budgets, const Plan& plan, Machine& machine)
      : budgets_(budgets), plan_(plan), machine_(machine) {
    results_.findings.resize(budgets.runs.size());
  }

  Result<Results> run() {
    Runs timed = plan_.more_runs;
    std::erase_if(timed, [&](std::size_t run) { return !machine_.lacks(budgets_.runs[run]).empty(); });
    for (const Row* row : plan_.rows) {
      results_.verdicts.push_back({.row = row, .note = reason_to_skip(*row)});
      if (!results_.verdicts.back().note.empty()) continue;
      add_timed_runs(*row, timed);
      if (is_audited(row->measure)) THRONG_TRY(audit(row->run));
    }
    for (std::uint32_t repeat = 0; repeat < budgets_.repeats; ++repeat) THRONG_TRY(time_each(timed));
    for (Verdict& verdict : results_.verdicts) {
      if (verdict.note.empty()) verdict = judged(*verdict.row);
    }
    for (std::uint32_t retry = 0; plan_.for_ci && retry < budgets_.retries; ++retry)
      THRONG_TRY(retry_misses());
    return std::move(results_);
  }

 private:
  std::string reason_to_skip(const Row& row) const {
    if (plan_.for_ci && row.measure == Measure::ms && row.hardware.empty())
      return "milliseconds depend on the hardware";
    if (!budgets_.runs[row.run].missing.empty()) return budgets_.runs[row.run].missing;
    Runs runs;
    add_timed_runs(row, runs);
    for (const std::size_t run : runs) {
      if (std::string lack = machine_.lacks(budgets_.runs[run]); !lack.empty()) return lack;
    }
    return "";
  }

  Verdict judged(const Row& row) const {
    const auto slack = plan_.for_ci ? std::optional(budgets_.slack) : std::nullopt;
    return judge(row, limit_of(row, slack), results_.findings);
  }

  /// A row that has held is not judged again, so both sides of a ratio always have as many repeats.
  Status retry_misses() {
    const auto may_be_noise = [](const Verdict& verdict) {
      return is_over(verdict) && is_timed(verdict.row->measure);
    };
    Runs runs;
    for (const Verdict& verdict : results_.verdicts) {
      if (may_be_noise(verdict)) add_timed_runs(*verdict.row, runs);
    }
    THRONG_TRY(time_each(runs));
    for (Verdict& verdict : results_.verdicts) {
      if (may_be_noise(verdict)) verdict = judged(*verdict.row);
    }
    return {};
  }

  /// Once each, so that a slow spell of the machine cannot take all the repeats of one.
  Status time_each(const Runs& runs) {
    for (const std::size_t run : runs) {
      auto timing = machine_.time(budgets_.runs[run]);
      THRONG_TRY(timing);
      compare_state(budgets_.runs[run], timing->state_hash);
      Findings& findings = results_.findings[run];
      if (findings.repeats++ == 0) {
        findings.timing = *std::move(timing);
      } else {
        findings.timing->times.add_repeat(timing->times);
        findings.timing->estimates = std::min(findings.timing->estimates, timing->estimates);
      }
    }
    return {};
  }

  Status audit(std::size_t run) {
    if (results_.findings[run].audit) return {};
    const auto audit = machine_.audit(budgets_.runs[run]);
    THRONG_TRY(audit);
    compare_state(budgets_.runs[run], audit->state_hash);
    results_.findings[run].audit = *audit;
    return {};
  }

  void compare_state(const Run& run, std::uint64_t hash) {
    const auto& [first_hash, first_run] =
        first_states_
            .try_emplace({run.scene.path, run.scene.level, run.scene.tick_count(), run.program}, hash, &run)
            .first->second;
    if (hash == first_hash) return;
    results_.divergences.insert(run.name + " (" + run.scene.path + ") ended with another state hash than " +
                                (first_run == &run ? "its first repeat" : first_run->name));
  }

  const Budgets& budgets_;
  const Plan& plan_;
  Machine& machine_;
  Results results_;
  std::map<std::tuple<std::string, std::string, std::uint64_t, std::optional<CrowdClass>>,
           std::pair<std::uint64_t, const Run*>>
      first_states_;
};

}  // namespace

bool Results::passed() const { return divergences.empty() && std::ranges::none_of(verdicts, is_over); }

Result<Results> run_suite(const Budgets& budgets, const Plan& plan, Machine& machine) {
  return Suite(budgets, plan, machine).run();
}

}  // namespace throng::bench
