#include <cstdio>

#include "command/inputs.hpp"
#include "scene/csv.hpp"
#include "scene/picture.hpp"
#include "scene/report.hpp"
#include "scene/text.hpp"
#include "scene/trace.hpp"

namespace throng::samples {
namespace {

struct RunOptions {
  SceneInput input;
  std::string tracks, events, report, picture, trace, save, resume;
};

/// Before any work, so that a typing slip costs neither a long run nor a file.
Status check_files(const RunOptions& options, const Scene& scene) {
  std::vector<std::string> inputs = scene.files();
  if (options.resume != options.save) inputs.push_back(options.resume);
  return check_outputs(
      inputs, {options.tracks, options.events, options.report, options.picture, options.trace, options.save});
}

Status resume(Simulation& simulation, const std::string& path) {
  const auto loaded = simulation.resume(path);
  THRONG_TRY(loaded);
  if (simulation.tick() > simulation.scene().tick_count()) {
    return Status::error(StatusCode::invalid_argument,
                         "%s: it was saved at %g s, after the run's end at %g s; raise --seconds",
                         path.c_str(), simulation.world().time(), simulation.scene().seconds);
  }
  if (loaded->level_changed)
    std::fputs("The level has changed: agents were placed and routed again.\n", stderr);
  if (loaded->behavior_changed) std::fputs("A behavior has changed: it starts again.\n", stderr);
  return {};
}

/// Every output that was asked for.
class Recorder {
 public:
  Recorder(const RunOptions& options, Simulation& simulation)
      : options_(options), simulation_(simulation), reporter_(simulation) {}

  Status begin() {
    THRONG_TRY(open(tracks_, options_.tracks, kTracksHeader));
    THRONG_TRY(open(events_, options_.events, kEventsHeader));
    if (!options_.picture.empty()) picture_.emplace(simulation_);
    if (!options_.trace.empty()) {
      simulation_.world().set_profiler(&trace_.emplace(simulation_.scene().world.scheduler->worker_count()));
    }
    return record_positions();
  }

  Status record_step() {
    reporter_.record();
    if (trace_) trace_->add_counters(simulation_.world().stats());
    if (events_) THRONG_TRY(events_->write(event_rows(simulation_)));
    return record_positions();
  }

  Status finish() {
    const Report report = reporter_.report();
    if (!options_.save.empty()) THRONG_TRY(simulation_.save(options_.save));
    if (tracks_) THRONG_TRY(tracks_->close());
    if (events_) THRONG_TRY(events_->close());
    if (!options_.report.empty()) THRONG_TRY(write_text(options_.report, report.json()));
    if (picture_) THRONG_TRY(picture_->save(options_.picture));
    if (trace_) THRONG_TRY(write_text(options_.trace, trace_->json()));
    std::printf("%s: %s", simulation_.scene().path.c_str(), report.summary().c_str());
    if (picture_) std::printf("picture: %s\n", options_.picture.c_str());
    return {};
  }

 private:
  static Status open(std::optional<StreamedFile>& file, const std::string& path, std::string_view header) {
    if (path.empty()) return {};
    auto opened = StreamedFile::open(path);
    THRONG_TRY(opened);
    return file.emplace(*std::move(opened)).write(header);
  }

  Status record_positions() {
    if (picture_) picture_->record();
    return tracks_ ? tracks_->write(track_rows(simulation_)) : Status{};
  }

  const RunOptions& options_;
  Simulation& simulation_;
  Reporter reporter_;
  std::optional<StreamedFile> tracks_, events_;
  std::optional<Picture> picture_;
  std::optional<Trace> trace_;
};

Result<Exit> run(RunOptions& options) {
  auto scene = options.input.read();
  THRONG_TRY(scene);
  THRONG_TRY(check_files(options, *scene));
  auto simulation = options.input.start(*std::move(scene));
  THRONG_TRY(simulation);
  if (!options.resume.empty()) THRONG_TRY(resume(*simulation, options.resume));

  Recorder recorder(options, *simulation);
  THRONG_TRY(recorder.begin());
  while (!simulation->finished()) {
    THRONG_TRY(simulation->step());
    THRONG_TRY(recorder.record_step());
    show_progress("running", simulation->tick(), simulation->scene().tick_count());
  }
  THRONG_TRY(recorder.finish());
  return Exit::done;
}

}  // namespace

void add_run(CommandLine& line) {
  const auto given = std::make_shared<RunOptions>();
  line.command("run", "Simulate a scene, or agents that roam a level", [given] { return run(*given); });
  given->input.add_options(line);
  line.text("--tracks", "F.csv", given->tracks, "Write every agent's position on every tick");
  line.text("--events", "F.csv", given->events, "Write every event");
  line.text("--report", "F.json", given->report, "Write times, counters and the state's hash");
  line.text("--picture", "F.png", given->picture, "Draw the level, agents, trails and density");
  line.text("--trace", "F.json", given->trace, "Write a Chrome trace, which Perfetto opens");
  line.text("--save", "F", given->save, "Write a save file at the end");
  line.text("--resume", "F", given->resume, "Go on from a save file, until --seconds in all");
}

}  // namespace throng::samples
