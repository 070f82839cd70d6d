#include "bench/budget/budget_file.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "scene/json.hpp"
#include "scene/text.hpp"

namespace throng::bench {
namespace {

using samples::JsonValue;
using Names = std::vector<std::string>;

constexpr const char* kMeasureNames[] = {"ms",
                                         "times_dtcrowd",
                                         "times_faster",
                                         "cost_per_agent",
                                         "estimated_speedup",
                                         "worst_over_median",
                                         "bytes_per_agent",
                                         "mean_speed",
                                         "overlap_share",
                                         "route_wait_ticks",
                                         "sense_gap_ms",
                                         "slow_move_share",
                                         "query_wait_ticks"};
constexpr double kSmallest = 1e-9, kLargest = 1e12;
constexpr double kMostSlack = 1.5;

template <typename Enum>
Names names_up_to(Enum last) {
  Names names;
  for (int value = 0; value <= static_cast<int>(last); ++value)
    names.push_back(name_of(static_cast<Enum>(value)));
  return names;
}

/// A key that takes one value or a list of them.
std::vector<JsonValue> one_or_more(const JsonValue& json) {
  if (!json) return {};
  if (!json.is_list()) return {json};
  if (json.items().empty()) json.fail("is an empty list");
  return json.items();
}

void read_outside_level(const JsonValue& json, Run& run) {
  std::string name;
  json.read(name);
  const char* folder = std::getenv("THRONG_TEST_DATA");
  run.scene.level = std::string(folder != nullptr ? folder : "") + "/" + name;
  std::error_code error;
  if (folder == nullptr || !std::filesystem::exists(run.scene.level, error))
    run.missing = "the folder THRONG_TEST_DATA has no " + name;
}

Run read_run(const std::string& name, const JsonValue& json) {
  Run run{.name = name};
  std::string path;
  json["scene"].required().read_path(path);
  if (auto scene = samples::read_scene(path)) {
    run.scene = *std::move(scene);
  } else {
    json["scene"].fail(scene.status().message());
  }
  if (const JsonValue level = json["outside_level"]) read_outside_level(level, run);
  json["seconds"].read(run.scene.seconds, 0, 1e6);
  if (run.scene.tick_count() == 0) json.fail("it lasts no tick");
  if (const std::optional<double> moment = run.scene.event_after_end())
    json.fail(samples::formatted("it ends before the scene's happening at %g s", *moment));
  json["threads"].read(run.threads, 1, 256);
  json["isa"].read_choice(run.isa, names_up_to(Isa::avx512));
  bool by_dtcrowd = false, by_stand_in = false, is_cheapest = false;
  json["dtcrowd"].read(by_dtcrowd);
  json["stand_in"].read(by_stand_in);
  json["cheapest"].read(is_cheapest);
  json["estimate_scaling"].read(run.estimates_scaling);
  if (by_stand_in) run.program = CrowdClass::stand_in;
  if (by_dtcrowd) run.program = is_cheapest ? CrowdClass::cheapest_dtcrowd : CrowdClass::dtcrowd;
  if (is_cheapest && !by_dtcrowd) json.fail(R"("cheapest" goes only with "dtcrowd")");
  if (run.estimates_scaling && (run.threads != 1 || run.program))
    json.fail(R"("estimate_scaling" needs a run of Throng on one thread)");
  if (by_stand_in && (by_dtcrowd || run.isa != Isa::best))
    json.fail(R"("stand_in" takes neither "dtcrowd" nor "isa")");
  if (by_dtcrowd && (run.threads != 1 || run.isa != Isa::best))
    json.fail(R"(dtCrowd takes neither "threads" nor "isa")");
  const auto thinks = [](const samples::Profile& profile) { return !profile.behavior.empty(); };
  if (run.program && (run.scene.rules || std::ranges::any_of(run.scene.profiles, thinks)))
    json.fail("dtCrowd only steers, so its scene can have neither behaviors nor rules");
  return run;
}

class Reader {
 public:
  explicit Reader(Budgets& budgets) : budgets_(budgets) {}

  void read(const JsonValue& json) {
    json["repeats"].read(budgets_.repeats, 1, 100);
    json["retries"].read(budgets_.retries, 0, 100);
    json["slack"].read(budgets_.slack, 1, kMostSlack);
    for (const auto& [name, run] : json["runs"].required().members()) {
      budgets_.runs.push_back(read_run(name, run));
      run_names_.push_back(name);
    }
    if (const JsonValue baseline = json["baseline"]) baseline_ = read_run_name(baseline, true);
    const JsonValue list = json["budgets"];
    for (const JsonValue& budget : list.required().items()) read_budget(budget);
    if (budgets_.rows.empty()) list.fail("there are none");
    read_chart(json["chart"]);
  }

 private:
  std::size_t read_run_name(const JsonValue& json, std::optional<bool> by_dtcrowd = {}) const {
    std::size_t run = run_names_.size();
    json.required().read_choice(run, run_names_);
    if (run < run_names_.size() && by_dtcrowd && budgets_.runs[run].by_dtcrowd() != *by_dtcrowd)
      json.fail(*by_dtcrowd ? R"(must be a run with "dtcrowd": true)"
                            : "must be a run of Throng, not of dtCrowd");
    return run;
  }

  /// Returns the end of the row's name.
  static std::string read_time(const JsonValue& json, Row& row) {
    const JsonValue of = json["of"], phases = json["phase"];
    if (row.measure >= Measure::estimated_speedup) {
      if (of || phases) json.fail(R"(only a time has "of" and "phase")");
      return "";
    }
    of.read_choice(row.statistic, names_up_to(Statistic::worst));
    Names phase_names;
    for (std::size_t phase = 0; phase < kTickPhaseCount; ++phase)
      phase_names.push_back(tick_phase_name(phase));
    std::string name = std::string("/") + name_of(row.statistic);
    for (const JsonValue& item : one_or_more(phases)) {
      std::size_t phase = 0;
      item.required().read_choice(phase, phase_names);
      name.append(row.phases.none() ? "/" : ",").append(phase_names[phase]);
      row.phases.set(phase);
    }
    return name;
  }

  void read_other_side(const JsonValue& json, Row& row) const {
    const JsonValue against = json["against"];
    if (row.measure == Measure::times_faster || row.measure == Measure::cost_per_agent) {
      row.against = read_run_name(against, false);
    } else if (against) {
      against.fail("goes only with times_faster and cost_per_agent");
    }
    if (row.measure != Measure::times_dtcrowd) return;
    row.against = baseline_;
    if (!baseline_) json["measure"].fail(R"(times_dtcrowd needs the file's "baseline")");
  }

  void read_budget(const JsonValue& json) {
    Row row;
    json["measure"].required().read_choice(row.measure, names_up_to(Measure::query_wait_ticks));
    json["target"].required().read(row.target, is_timed(row.measure) ? kSmallest : 0, kLargest);
    if (const JsonValue documented = json["documented"])
      documented.read(row.documented.emplace(), is_timed(row.measure) ? kSmallest : 0, kLargest);
    json["hardware"].read(row.hardware);
    read_other_side(json, row);
    std::string what = name_of(row.measure) + read_time(json, row);
    if (json["against"] && row.against && *row.against < run_names_.size())
      what += "/" + run_names_[*row.against];
    for (const JsonValue& run : one_or_more(json["run"].required())) {
      row.run = read_run_name(run, false);
      if (row.run == run_names_.size()) continue;
      if (row.against == row.run) json["against"].fail("is the budget's own run");
      if (row.measure == Measure::estimated_speedup && !budgets_.runs[row.run].estimates_scaling)
        run.fail(R"(must be a run with "estimate_scaling": true)");
      row.name = run_names_[row.run] + "/" + what + (row.hardware.empty() ? "" : "/" + row.hardware);
      budgets_.rows.push_back(row);
    }
  }

  void read_chart(const JsonValue& json) {
    if (const JsonValue line = json["line_ms"])
      line.read(budgets_.chart_line_ms.emplace(), kSmallest, kLargest);
    for (const auto& [name, runs] : json["curves"].members()) {
      Curve& curve = budgets_.curves.emplace_back(Curve{name});
      for (const JsonValue& run : one_or_more(runs.required())) curve.runs.push_back(read_run_name(run));
    }
  }

  Budgets& budgets_;
  Names run_names_;
  std::optional<std::size_t> baseline_;
};

}  // namespace

const char* name_of(Measure measure) { return kMeasureNames[static_cast<std::size_t>(measure)]; }

Result<Budgets> read_budgets(const std::string& path) {
  const auto file = samples::JsonFile::read(path);
  THRONG_TRY(file);
  Budgets budgets;
  Reader(budgets).read(file->root());
  THRONG_TRY(file->finish());
  return budgets;
}

}  // namespace throng::bench
