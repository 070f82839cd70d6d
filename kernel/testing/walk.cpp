#include "throng/testing/walk.hpp"

#include <algorithm>

#include "stepping.hpp"

namespace throng::testing {
namespace {

constexpr std::size_t kLastStep = ~std::size_t{0};

float distance_to_segment(Vec2 point, Vec2 a, Vec2 b) {
  const Vec2 along = b - a;
  const float share = a == b ? 0 : std::clamp(dot(point - a, along) / dot(along, along), 0.0F, 1.0F);
  return length(a + along * share - point);
}

}  // namespace

Walk::Walk(World& world, AgentId agent, Vec3 goal, const WalkDef& def) : agent_(agent), seed_(def.seed) {
  error_ = follow(world, goal, def);
}

Status Walk::follow(World& world, Vec3 goal, const WalkDef& def) {
  THRONG_TRY(world.move_to(agent_, goal, def.options));
  const double start = world.time();
  const auto note = [&] {
    const Result<AgentState> state = world.agent(agent_);
    status_ = state ? state->status : AgentStatus::absent;
    seconds_ = static_cast<float>(world.time() - start);
    trail_.push_back(state ? state->position : trail_.back());
    ticks_.push_back(world.tick());
    return state.ok();
  };
  const auto ends_order = [&](const Event& event) {
    return event.agent == agent_ &&
           (event.kind == EventKind::arrived || event.kind == EventKind::unreachable);
  };
  note();
  return step_while(world, def.seconds, def.dt, def.game,
                    [&] { return note() && std::ranges::none_of(world.events(), ends_order); });
}

Verdict Walk::judge(const char* check, bool passed, const std::string& cause, std::size_t step) const {
  if (passed && error_.ok()) return {};
  const std::uint64_t tick = ticks_.empty() ? 0 : ticks_[std::min(step, ticks_.size() - 1)];
  return {{{check, agent_, tick, seed_, error_.ok() ? cause : error_.message()}}};
}

Verdict Walk::arrives_within(float seconds) const {
  const std::string cause = std::string(name_of(status_)) + " after " + text_of(seconds_) + " s, and had " +
                            text_of(seconds) + " s to arrive";
  return judge("arrives_within", status_ == AgentStatus::arrived && seconds_ <= seconds, cause, kLastStep);
}

Verdict Walk::ends_as(AgentStatus status) const {
  const std::string cause = std::string("it ended as ") + name_of(status_) + ", not " + name_of(status);
  return judge("ends_as", status_ == status, cause, kLastStep);
}

Verdict Walk::keeps_clear_of(Vec3 center, float radius) const {
  for (std::size_t step = 1; step < trail_.size(); ++step) {
    if (distance_to_segment(flat(center), flat(trail_[step - 1]), flat(trail_[step])) >= radius) continue;
    return judge(
        "keeps_clear_of", false,
        "came within " + text_of(radius) + " m of " + text_of(center) + ", at " + text_of(trail_[step]),
        step);
  }
  return judge("keeps_clear_of", true, {}, kLastStep);
}

Verdict Walk::walks_at_most(float most) const {
  return judge("walks_at_most", metres() <= most, "walked " + text_of(metres()) + " m, over " + text_of(most),
               kLastStep);
}

float Walk::metres() const {
  float total = 0;
  for (std::size_t step = 1; step < trail_.size(); ++step)
    total += flat_distance(trail_[step - 1], trail_[step]);
  return total;
}

}  // namespace throng::testing
