#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "scene/simulation.hpp"
#include "viewer/behavior_watch.hpp"
#include "viewer/history.hpp"

namespace throng::samples {

inline constexpr Name kNoise = "noise";
inline constexpr float kNoiseSeconds = 1;
inline constexpr std::size_t kChartSteps = 120;

/// A simulation in a user's hands: played, rewound, ordered about and reloaded. It knows no window.
/// What came of each request, good or bad, is in notice().
class Session {
 public:
  struct Notice {
    std::string text;
    bool is_error = false;
    std::uint64_t number = 0;  ///< Rises with each one.
  };

  Session(Simulation simulation, std::size_t rewind_bytes);

  const Simulation& simulation() const { return simulation_; }
  const World& world() const { return simulation_.world(); }
  std::uint64_t tick() const { return simulation_.tick(); }

  bool paused = false;
  float speed = 1;  ///< Simulated seconds for each real one; above 0.

  /// Takes the steps that are due after this many real seconds. Where they would hold the window up,
  /// the simulation falls behind instead.
  void advance(double seconds);
  /// One step, which drops what had been rewound.
  void step();
  /// Pauses at `target`, or as near to it as the history reaches. The state is the one it had then.
  void seek(std::uint64_t target);
  /// Seeks by this many ticks, back if negative, and steps on past the history's end.
  void skip(std::int64_t ticks);
  const History& history() const { return history_; }
  std::uint64_t first_tick() const { return history_.empty() ? tick() : history_.before(0).tick; }
  std::uint64_t last_tick() const { return last_tick_; }

  void select(std::vector<AgentId> agents);
  std::span<const AgentId> selection() const { return selection_; }
  /// The first of the selection, or null.
  AgentId inspected() const { return selection_.empty() ? AgentId{} : selection_.front(); }

  /// Sends the selection, or everyone if there is none. Their behaviors start again once they are there.
  void send(Vec3 goal);
  /// Drops a square box, or takes away the one that is there.
  void toggle_obstacle(Vec3 point, float width);
  /// The `displaced` and `trapped` events of the last second, with their ticks.
  const std::deque<std::pair<std::uint64_t, Event>>& displacements() const { return displacements_; }
  void make_noise(Vec3 point, float range);
  const Edits& edits() const { return edits_; }

  /// Reloads the behaviors if a file has changed. Call it a few times a second.
  void check_files();
  /// Why the files' behaviors are not the ones that run; empty if they are.
  const std::string& reload_error() const { return reload_error_; }

  std::uint32_t threads() const { return threads_; }
  std::uint32_t most_threads() const;
  void set_threads(std::uint32_t count);
  void set_isa(Isa isa) { succeeded(simulation_.world().set_isa(isa)); }
  /// Of the last kChartSteps steps, oldest first.
  const std::deque<StepStats>& timings() const { return timings_; }

  const Notice& notice() const { return notice_; }
  void tell(std::string text) { notice_ = {std::move(text), false, notice_.number + 1}; }
  /// Makes a failure the notice.
  bool succeeded(const Status& status);

  /// These rise whenever agents, navmesh or behaviors may look different.
  struct Versions {
    std::uint64_t agents = 0, ground = 0, behaviors = 0;
  };
  const Versions& versions() const { return versions_; }

 private:
  bool simulate();
  void end_errands();
  void note_displacements();
  void remember();
  void trace_inspected();

  std::unique_ptr<Scheduler> scheduler_;
  Simulation simulation_;
  History history_;
  BehaviorWatch watch_;
  Edits edits_;
  std::vector<AgentId> selection_;
  std::deque<StepStats> timings_;
  std::deque<std::pair<std::uint64_t, Event>> displacements_;
  Notice notice_;
  std::string reload_error_;
  Versions versions_;
  std::uint64_t last_tick_ = 0;
  std::uint32_t threads_;
  double owed_seconds_ = 0;
};

}  // namespace throng::samples
