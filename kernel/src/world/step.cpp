#include <chrono>
#include <cmath>
#include <utility>

#include "jobs/float_mode.hpp"
#include "world/parts.hpp"

namespace throng {
namespace {

/// Shorter steps would overflow the velocities worked out from them.
constexpr float kShortestStep = 1e-6F;

using Timer = std::chrono::steady_clock;

float milliseconds(Timer::duration duration) {
  return std::chrono::duration<float, std::milli>(duration).count();
}

/// Runs phases back to back, with one reading of the clock between each two.
class PhaseRunner {
 public:
  PhaseRunner(Profiler* profiler, StepStats& stats) : profiler_(profiler), stats_(stats) {
    stats.phase_ms = {};
  }

  template <typename Body>
  void operator()(Phase phase, const Body& body) {
    {
      const ProfiledZone zone(profiler_, Profiler::Zone::phase,
                              profiler_ != nullptr ? name_of(phase) : nullptr);
      body();
    }
    const Timer::time_point now = Timer::now();
    stats_.phase_ms[static_cast<std::size_t>(phase)] += milliseconds(now - last_);
    stats_.step_ms = milliseconds(now - start_);
    last_ = now;
  }

 private:
  Profiler* profiler_;
  StepStats& stats_;
  Timer::time_point start_ = Timer::now();
  Timer::time_point last_ = start_;
};

}  // namespace

Status World::step(float dt) {
  const FloatMode mode;
  if (!(dt >= 0) || std::isinf(dt)) {
    return Status::error(StatusCode::invalid_argument, "dt is %g, but must be finite and not negative", dt);
  }
  Core& core = parts_->core;
  Crowd& crowd = parts_->crowd;
  if (dt < kShortestStep) {
    core.events.clear_published();
    return {};
  }

  const ProfiledZone zone(core.jobs.profiler(), Profiler::Zone::step, "step");
  PhaseRunner run(core.jobs.profiler(), parts_->stats);
  const float parts_needed = std::ceil(dt / parts_->max_substep_seconds);
  const bool too_long = parts_needed > static_cast<float>(parts_->max_substeps);
  const std::uint32_t substeps = too_long ? parts_->max_substeps : static_cast<std::uint32_t>(parts_needed);

  for (std::uint32_t substep = 0; substep < substeps; ++substep) {
    Clock& clock = core.clock();
    clock.dt = too_long ? parts_->max_substep_seconds : dt / parts_needed;
    clock.time += clock.dt;
    ++clock.tick;
    run(Phase::index, [&] { crowd.index(substep == 0 ? dt : 0); });
    run(Phase::perceive, [&] { core.perception->step(); });
    run(Phase::decide, [&] { core.minds->step(); });
    run(Phase::plan, [&] { core.navigator->step(); });
    run(Phase::follow, [&] { crowd.follow(); });
    run(Phase::avoid, [&] { crowd.avoid(); });
    run(Phase::move, [&] { crowd.move(); });
  }

  run(Phase::publish, [&] {
    core.count(Counter::agents, core.agents.count(), 0);
    core.count(Counter::time_dropped, too_long ? 1 : 0, 0);
    core.count(Counter::events_dropped, core.events.publish(), 0);
    parts_->stats.counters = core.take_counters();
    parts_->stats.bytes = sizeof(Parts) + core.arena.bytes() + parts_->pages.spare_bytes();
    for (const Subsystem* subsystem : parts_->subsystems())
      parts_->stats.bytes += subsystem->bytes_outside_arena();
  });
  return std::exchange(core.step_status, {});
}

}  // namespace throng
