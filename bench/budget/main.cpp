// Holds scenes to the budgets of a file. Each budget is one benchmark of Google Benchmark, but their
// runs are shared and interleaved, so the benchmarks are gone through twice: to learn which the filter
// chooses, and after the measuring to report.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "bench/budget/output.hpp"
#include "command/command.hpp"
#include "scene/text.hpp"

namespace throng::bench {
namespace {

using samples::Exit;

constexpr const char* kUsage = R"(usage: ./dev budget [FILE.json] [OPTIONS]
  --ci                      hold ratios to what is documented, with slack, and skip milliseconds of no hardware
  --hardware=NAME           also hold the budgets for this hardware
  --repeats=N               instead of the file's
  --all                     also time the runs that no budget needs
  --phases                  print where the time goes
  --chart=F.png             draw the median tick against the count of agents
  --benchmark_filter=REGEX  only these budgets; --benchmark_list_tests names them all
  --benchmark_out=F.json    write the results in Google Benchmark's format
)";

/// Google Benchmark's other flags would repeat or skip the budgets.
constexpr std::string_view kPassedOn[] = {"--benchmark_filter", "--benchmark_list_tests",
                                          "--benchmark_out_format"};

struct Options {
  std::string file, hardware, chart, results;
  std::optional<std::uint32_t> repeats;
  bool for_ci = false, all = false, phases = false;
};

Status refusal(const std::string& argument, const char* cause) {
  return Status::error(StatusCode::invalid_argument, "%s: %s", argument.c_str(), cause);
}

Status take(const std::string& argument, Options& options) {
  const std::size_t equals = argument.find('=');
  const std::string name = argument.substr(0, equals);
  const std::string value = equals == std::string::npos ? "" : argument.substr(equals + 1);
  if (argument == "--ci") {
    options.for_ci = true;
  } else if (argument == "--all") {
    options.all = true;
  } else if (argument == "--phases") {
    options.phases = true;
  } else if (name == "--hardware" || name == "--chart") {
    if (value.empty()) return refusal(argument, "give a name after \"=\"");
    (name == "--chart" ? options.chart : options.hardware) = value;
  } else if (name == "--benchmark_out") {
    options.results = value;
  } else if (std::ranges::count(kPassedOn, name) > 0) {
    return {};
  } else if (name == "--repeats") {
    std::uint32_t& repeats = options.repeats.emplace();
    const char* end = std::from_chars(value.data(), value.data() + value.size(), repeats).ptr;
    if (*end != '\0' || repeats < 1 || repeats > 100) return refusal(argument, "give 1 to 100 after \"=\"");
  } else if (argument.starts_with('-') || !options.file.empty()) {
    return refusal(argument, "unknown argument; see --help");
  } else {
    options.file = argument;
  }
  return {};
}

/// The tables say more than Google Benchmark's console would.
class Silence final : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

/// Calls `body` for each row that the filter chooses, and returns how many it matched.
template <typename Body>
std::size_t as_benchmarks(const std::vector<const Row*>& rows, const Body& body) {
  benchmark::ClearRegisteredBenchmarks();
  for (const Row* row : rows) {
    benchmark::RegisterBenchmark(row->name.c_str(),
                                 [row, &body](benchmark::State& state) { body(state, *row); })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
  Silence silence;
  return benchmark::RunSpecifiedBenchmarks(&silence);
}

void report(benchmark::State& state, const Verdict& verdict) {
  if (verdict.outcome == Verdict::Outcome::skipped)
    return state.SkipWithError(("skipped: " + verdict.note).c_str());
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(verdict.ms / 1e3);
  state.counters["measured"] = verdict.value;
  state.counters["limit"] = verdict.limit;
  state.SetLabel(name_of(verdict.outcome) + (verdict.note.empty() ? "" : ": " + verdict.note));
}

/// Says on a terminal what it is at, since the suite takes minutes.
class TalkingMachine final : public Machine {
  Result<Timing> time(const Run& run) override {
    return saying("timing " + run.name, [&] { return Machine::time(run); });
  }
  Result<Audit> audit(const Run& run) override {
    return saying("watching " + run.name, [&] { return Machine::audit(run); });
  }

  template <typename Work>
  static std::invoke_result_t<Work> saying(const std::string& words, const Work& work) {
    const bool watched = isatty(STDERR_FILENO) != 0;
    if (watched) std::fputs(words.c_str(), stderr);
    auto result = work();
    if (watched) std::fputs("\r\033[K", stderr);
    return result;
  }
};

Result<std::vector<const Row*>> rows_for_hardware(const Budgets& budgets, const Options& options) {
  if (!options.hardware.empty() && std::ranges::count(budgets.rows, options.hardware, &Row::hardware) == 0)
    return refusal(options.file, ("no budget has the hardware \"" + options.hardware + "\"").c_str());
  std::vector<const Row*> rows;
  for (const Row& row : budgets.rows) {
    if (row.hardware.empty() || row.hardware == options.hardware) rows.push_back(&row);
  }
  return rows;
}

Result<Plan> plan_without_rows(const Budgets& budgets, const Options& options) {
  Plan plan{.for_ci = options.for_ci};
  for (std::size_t run = 0; options.all && run < budgets.runs.size(); ++run) plan.more_runs.insert(run);
  if (options.chart.empty()) return plan;
  if (budgets.curves.empty()) return refusal(options.file, "chart.curves: is missing, and --chart needs it");
  for (const Curve& curve : budgets.curves) plan.more_runs.insert(curve.runs.begin(), curve.runs.end());
  return plan;
}

Status check_files(const Budgets& budgets, const Options& options) {
  std::vector<std::string> inputs = {options.file};
  for (const Run& run : budgets.runs) std::ranges::copy(run.scene.files(), std::back_inserter(inputs));
  return samples::check_outputs(inputs, {options.chart, options.results});
}

Result<Exit> run(const Options& options) {
  auto budgets = read_budgets(options.file);
  THRONG_TRY(budgets);
  THRONG_TRY(check_files(*budgets, options));
  budgets->repeats = options.repeats.value_or(budgets->repeats);
  const auto rows = rows_for_hardware(*budgets, options);
  THRONG_TRY(rows);
  auto plan = plan_without_rows(*budgets, options);
  THRONG_TRY(plan);

  const std::size_t matched = as_benchmarks(*rows, [&](benchmark::State& state, const Row& row) {
    if (std::ranges::count(plan->rows, &row) == 0) plan->rows.push_back(&row);
    state.SkipWithError("not measured");
  });
  if (matched == 0) return refusal(options.file, "no budget is chosen");
  if (plan->rows.empty()) return Exit::done;  // They were only listed.

  TalkingMachine machine;
  const auto results = run_suite(*budgets, *plan, machine);
  THRONG_TRY(results);
  as_benchmarks(plan->rows, [&](benchmark::State& state, const Row& row) {
    report(state, *std::ranges::find(results->verdicts, &row, &Verdict::row));
  });
  const std::string text =
      runs_table(*budgets, *results) + (options.phases ? phase_tables(*budgets, *results) : "") +
      scaling_table(*budgets, *results) + verdicts_table(*results) + conclusion(*budgets, *results);
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    return Status::error(StatusCode::io, "cannot write to standard output");
  if (!options.chart.empty()) THRONG_TRY(draw_chart(*budgets, *results, options.chart));
  if (std::ranges::count(results->verdicts, Verdict::Outcome::skipped, &Verdict::outcome) ==
      std::ssize(plan->rows))
    return refusal(options.file, "every chosen budget was skipped, so nothing was checked");
  return results->passed() ? Exit::done : Exit::check_failed;
}

/// Google Benchmark would end the program on some of its flags, with a status that means something else here.
Result<Exit> start(int count, char** arguments) {
  Options options;
  for (const std::string argument : std::span(arguments, count).subspan(1)) {
    if (argument == "--help") {
      std::fputs(kUsage, stdout);
      return Exit::done;
    }
    THRONG_TRY(take(argument, options));
  }
  if (options.file.empty()) options.file = THRONG_SOURCE_DIR "/bench/budget/budgets.json";
  benchmark::Initialize(&count, arguments, [] {
    std::fputs("budget: a --benchmark_ option has a bad value; see --help\n", stderr);
    std::exit(static_cast<int>(Exit::bad_input));
  });
  for (const char* left : std::span(arguments, count)) {
    if (std::string_view(left).starts_with("--benchmark_")) return refusal(left, "give a value after \"=\"");
  }
  return run(options);
}

}  // namespace
}  // namespace throng::bench

int main(int count, char** arguments) {
  const auto exit = throng::bench::start(count, arguments);
  if (!exit) std::fprintf(stderr, "budget: %s\n", exit.status().message());
  return static_cast<int>(exit ? *exit : throng::samples::Exit::bad_input);
}
