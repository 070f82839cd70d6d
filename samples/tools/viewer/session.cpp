#include "viewer/session.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "scene/text.hpp"
#include "throng/tbb_scheduler.hpp"

namespace throng::samples {
namespace {

constexpr std::chrono::milliseconds kStepsInAFrame{12};

bool is_on_its_way(AgentStatus status) {
  return status == AgentStatus::waiting_for_path || status == AgentStatus::walking ||
         status == AgentStatus::queueing || status == AgentStatus::waiting_at_link ||
         status == AgentStatus::crossing_link || status == AgentStatus::waiting_for_ground ||
         status == AgentStatus::dormant;
}

bool covers(const ObstacleDef& box, Vec3 point) {
  const Vec3 offset = point - box.position;
  return std::max(std::abs(offset.x), std::abs(offset.z)) <= box.width / 2 && std::abs(offset.y) < box.height;
}

std::vector<std::uint64_t> behavior_hashes(const World& world) {
  std::vector<std::uint64_t> hashes;
  for (const Behavior* behavior : behaviors_of(world)) hashes.push_back(behavior->hash());
  return hashes;
}

}  // namespace

Session::Session(Simulation simulation, std::size_t rewind_bytes)
    : simulation_(std::move(simulation)), history_(rewind_bytes), threads_(most_threads()) {
  constexpr std::uint32_t kStateChanges = 5;
  succeeded(simulation_.world().minds().keep_state_changes(kStateChanges));
  watch_.watch(simulation_);
  remember();
}

bool Session::succeeded(const Status& status) {
  if (!status) notice_ = {status.message(), true, notice_.number + 1};
  return status.ok();
}

void Session::advance(double seconds) {
  if (paused) return;
  const double period = 1 / simulation_.scene().rate;
  const auto deadline = std::chrono::steady_clock::now() + kStepsInAFrame;
  owed_seconds_ += seconds * speed;
  while (owed_seconds_ >= period && !paused && std::chrono::steady_clock::now() < deadline) {
    step();
    owed_seconds_ -= period;
  }
  owed_seconds_ = std::min(owed_seconds_, period);
}

bool Session::simulate() {
  ++versions_.agents;
  if (!succeeded(simulation_.step())) {
    paused = true;
    return false;
  }
  end_errands();
  note_displacements();
  const StepStats& stats = world().stats();
  if (stats[Counter::tiles_rebuilt] != 0) ++versions_.ground;
  return true;
}

void Session::step() {
  history_.forget_after(tick());
  const bool stepped = simulate();
  last_tick_ = tick();
  if (!stepped) return;
  if (timings_.size() == kChartSteps) timings_.pop_front();
  timings_.push_back(world().stats());
  const auto ticks_in_a_second = static_cast<std::uint64_t>(std::ceil(simulation_.scene().rate));
  if (tick() % ticks_in_a_second == 0) remember();
}

// An image follows every edit, so stepping on from the last image always repeats what happened.
void Session::remember() {
  ++versions_.agents;
  last_tick_ = tick();
  succeeded(history_.record(tick(), world(), edits_));
}

void Session::seek(std::uint64_t target) {
  paused = true;
  if (history_.empty()) {
    succeeded(Status::error(StatusCode::capacity, "To rewind, raise --rewind-mb: each image takes %.1f MB.",
                            static_cast<double>(world().least_rollback_size()) / (1 << 20)));
    return;
  }
  target = std::clamp(target, first_tick(), last_tick_);
  const History::EventRunner& moment = history_.before(target);
  if (tick() > target || tick() < moment.tick) {
    if (!succeeded(simulation_.world().restore_rollback(moment.image))) return;
    edits_ = moment.edits;
    displacements_.clear();
    trace_inspected();
    ++versions_.agents;
    ++versions_.ground;
  }
  while (tick() < target) {
    if (!simulate()) return;
  }
}

void Session::skip(std::int64_t ticks) {
  paused = true;
  const std::uint64_t target = std::max<std::int64_t>(0, static_cast<std::int64_t>(tick()) + ticks);
  if (ticks < 0 || tick() < last_tick_) seek(target);
  if (ticks < 0) return;
  for (std::uint64_t next = tick(); next < target; ++next) step();
}

void Session::select(std::vector<AgentId> agents) {
  selection_ = std::move(agents);
  trace_inspected();
  ++versions_.agents;
}

void Session::trace_inspected() {
  succeeded(simulation_.world().minds().set_traced(world().contains(inspected()) ? inspected() : AgentId{}));
}

void Session::send(Vec3 goal) {
  World& world = simulation_.world();
  std::size_t sent = 0;
  Status refusal = Status::error(StatusCode::stale_handle, "There is nobody to send.");
  for (const AgentId agent : selection_.empty() ? world.columns().ids : selection()) {
    const Result<AgentState> state = world.agent(agent);
    if (!state) continue;
    if (state->body.mover != Mover::crowd) {
      refusal = Status::error(StatusCode::invalid_argument, "Agent %u takes no orders: it is %s.",
                              agent.index, name_of(state->status));
      continue;
    }
    // First, since halting a node that walks stops the agent.
    const BehaviorId behavior = world.minds().behavior_of(agent);
    if (behavior != BehaviorId::none && world.minds().assign(agent, BehaviorId::none)) {
      edits_.errands.push_back({agent, behavior});
    }
    refusal = world.move_to(agent, goal, {.accept_nearest = true});
    if (refusal) ++sent;
  }
  if (sent != 0 || succeeded(refusal)) {
    tell(formatted("Sent %zu agent%s to %.1f, %.1f.", sent, sent == 1 ? "" : "s", goal.x, goal.z));
  }
  remember();
}

void Session::note_displacements() {
  const auto ticks_shown = static_cast<std::uint64_t>(simulation_.scene().rate);
  while (!displacements_.empty() && displacements_.front().first + ticks_shown < tick())
    displacements_.pop_front();
  for (const Event& event : world().events()) {
    if (event.kind == EventKind::displaced || event.kind == EventKind::trapped)
      displacements_.emplace_back(tick(), event);
  }
}

void Session::end_errands() {
  World& world = simulation_.world();
  const AgentColumns agents = world.columns();
  std::erase_if(edits_.errands, [&](const Edits::Errand& errand) {
    if (!world.contains(errand.agent)) return true;
    if (is_on_its_way(agents.status[errand.agent.index])) return false;
    succeeded(world.minds().assign(errand.agent, errand.behavior));
    return true;
  });
}

void Session::toggle_obstacle(Vec3 point, float width) {
  Navigation* ground = navigation(simulation_.world());
  if (ground == nullptr) {
    succeeded(
        Status::error(StatusCode::unsupported, "Obstacles need a level, and this scene is open space."));
    return;
  }
  const auto there = std::ranges::find_if(
      edits_.obstacles, [&](const Edits::Obstacle& obstacle) { return covers(obstacle.def, point); });
  if (there != edits_.obstacles.end()) {
    if (!succeeded(ground->remove_obstacle(there->id))) return;
    edits_.obstacles.erase(there);
    tell("Took an obstacle away.");
  } else {
    const ObstacleDef box{.shape = ObstacleShape::box, .position = point, .width = width, .depth = width};
    const Result<ObstacleId> added = ground->add_obstacle(box);
    if (!succeeded(added.status())) return;
    edits_.obstacles.push_back({*added, box});
    tell("Dropped an obstacle. Click its base to take it away.");
  }
  remember();
}

void Session::make_noise(Vec3 point, float range) {
  const StimulusDef noise{.kind = kNoise, .position = point, .range = range, .lifetime = kNoiseSeconds};
  if (!succeeded(simulation_.world().senses().emit(noise).status())) return;
  const bool has_ears = std::ranges::any_of(simulation_.scene().profiles, [](const Profile& profile) {
    return profile.senses && profile.senses->hearing_range > 0;
  });
  tell(has_ears ? "Made a noise." : "Made a noise, but no profile in this scene has a hearing_range.");
  remember();
}

void Session::check_files() {
  // The mend may be in an included file that never compiled, and so is not watched.
  if (!watch_.changed() && reload_error_.empty()) return;
  const std::vector<std::uint64_t> before = behavior_hashes(world());
  const Status reloaded = simulation_.reload_behaviors();
  reload_error_ = reloaded.message();
  watch_.watch(simulation_);
  ++versions_.behaviors;
  if (behavior_hashes(world()) == before) {
    if (reloaded) tell("Reloaded: the behaviors act as before.");
    return;
  }
  // An image fits only the behaviors that it was taken with.
  history_.clear();
  tell("Reloaded: the changed behaviors start again.");
  remember();
}

std::uint32_t Session::most_threads() const {
  const Scheduler* given = simulation_.scene().world.scheduler;
  return given != nullptr ? given->worker_count() : 1;
}

void Session::set_threads(std::uint32_t count) {
  threads_ = std::clamp(count, 1U, most_threads());
  auto scheduler = std::make_unique<TbbScheduler>(threads_);
  simulation_.world().set_scheduler(scheduler.get());
  scheduler_ = std::move(scheduler);
}

}  // namespace throng::samples
