#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>

#include "core/core.hpp"
#include "stepping.hpp"
#include "throng/testing/monitors.hpp"

namespace throng::testing {
namespace {

constexpr float kLeastJump = 0.5F;  // Metres.

bool is_on_its_way(AgentStatus status) {
  return status == AgentStatus::waiting_for_path || status == AgentStatus::walking ||
         status == AgentStatus::queueing || status == AgentStatus::blocked ||
         status == AgentStatus::waiting_at_link;
}

class StuckMonitor final : public Monitor {
 public:
  explicit StuckMonitor(const StuckDef& def) : def_(def) {}
  const char* name() const override { return "stuck"; }

  void look(const World& world, const Report& report) override {
    const AgentColumns agents = world.columns();
    for (const AgentId agent : agents.ids) {
      if (!agent) continue;
      Notes& notes = notes_[agent];
      const Vec3 at = position_of(agents, agent);
      const AgentStatus status = agents.status[agent.index];
      const bool jumped = note_gain(world, agent, notes);
      const bool moved =
          !notes.place || jumped || (length(at - *notes.place) > def_.metres && notes.gain > 0);
      const bool held = is_on_its_way(status) && !moved;
      if (moved && notes.place) notes.last_headway = world.time();
      if (!held) {
        notes.place = at;
        notes.gain = 0;
      }
      // The other side's turn in a long passage starts far out of sight.
      const bool waits_turn = WorldAccess::core(world).agents.guidance[agent.index] == Guidance::wait;
      if (notes.held.update(held, world.time()) <= def_.seconds * (waits_turn ? 3 : 1)) continue;
      notes.held = {};
      if (is_in_a_queue(world, agents, agent) && has_headway_near(agents, at, world.time() - def_.seconds))
        continue;
      report(agent, std::string(name_of(status)) + " at " + text_of(at) + " for over " +
                        text_of(def_.seconds) + " s on its way to " + text_of(world.agent(agent)->goal));
    }
  }

 private:
  struct Notes {
    std::optional<Vec3> place;
    HoldTimer held;
    double last_headway = -kUnlimited;
    float gain = 0;  ///< Metres along its route since `place`; a push backwards takes some away.
    Vec3 last_at;
    Vec2 heading;  ///< From there: a unit vector, or zero without a route.
    double last_look = 0;
  };

  /// Returns whether it went further than walking and pushes can take it, as by a teleport.
  static bool note_gain(const World& world, AgentId agent, Notes& notes) {
    const AgentTable& agents = WorldAccess::core(world).agents;
    const Slot slot = agent.index;
    const Vec3 at = agents.position(slot);
    const Vec2 step = flat(at - std::exchange(notes.last_at, at));
    const double elapsed = world.time() - std::exchange(notes.last_look, world.time());
    notes.gain += dot(step, notes.heading);
    const Vec2 ahead{agents.corner_x[slot] - at.x, agents.corner_z[slot] - at.z};
    notes.heading = agents.is_guided(slot) && length(ahead) > 0 ? ahead * (1 / length(ahead)) : Vec2{};
    return length(step) > kLeastJump + 2 * agents.speed[slot] * elapsed;
  }

  static bool is_in_a_queue(const World& world, const AgentColumns& agents, AgentId agent) {
    std::array<AgentId, 8> neighbors;
    return std::ranges::any_of(
        std::span(neighbors).first(world.neighbors(agent, neighbors)), [&](AgentId other) {
          const float reach = 2 * (agents.radius[agent.index] + agents.radius[other.index]);
          return is_on_its_way(agents.status[other.index]) &&
                 flat_distance(position_of(agents, agent), position_of(agents, other)) < reach;
        });
  }

  bool has_headway_near(const AgentColumns& agents, Vec3 at, double since) {
    return std::ranges::any_of(agents.ids, [&](AgentId other) {
      return other && length(position_of(agents, other) - at) < def_.queue_metres &&
             notes_[other].last_headway > since;
    });
  }

  StuckDef def_;
  PerAgent<Notes> notes_;
};

class StackingMonitor final : public Monitor {
 public:
  explicit StackingMonitor(const StackingDef& def) : def_(def) {}
  const char* name() const override { return "stacking"; }

  void look(const World& world, const Report& report) override {
    if (world.time() < next_look_) return;
    next_look_ = world.time() + def_.seconds / kLooksPerSpell;
    const AgentColumns agents = world.columns();
    const std::vector<AgentId> partners = find_partners(world, agents);
    for (const AgentId agent : agents.ids) {
      const AgentId partner = partners[agent.index];
      if (!agent || spells_[agent].update(static_cast<bool>(partner), world.time()) <= def_.seconds) continue;
      report(agent, "inside agent " + std::to_string(partner.index) + " at " +
                        text_of(position_of(agents, agent)) + " for over " + text_of(def_.seconds) + " s");
    }
  }

 private:
  static constexpr float kLooksPerSpell = 10;

  bool are_stacked(const World& world, const AgentColumns& agents, AgentId a, AgentId b) const {
    const Vec3 apart = position_of(agents, b) - position_of(agents, a);
    const float reach = (1 - def_.overlap) * (agents.radius[a.index] + agents.radius[b.index]);
    if (std::abs(apart.z) > reach || length(flat(apart)) > reach) return false;
    if (apart.y >= agents.height[a.index] || -apart.y >= agents.height[b.index]) return false;
    const Body one = world.agent(a)->body, other = world.agent(b)->body;
    return (one.avoids & other.layers) != 0 || (other.avoids & one.layers) != 0;
  }

  /// Sweeps along x, and stops at each agent's first partner so that a pile is not quadratic. Only an
  /// unusually large agent goes on, and marks all that are in it, so that the others need not look as far.
  std::vector<AgentId> find_partners(const World& world, const AgentColumns& agents) const {
    std::vector<AgentId> order, partners(agents.ids.size());
    std::ranges::copy_if(agents.ids, std::back_inserter(order), [&](AgentId agent) {
      return agent && agents.status[agent.index] != AgentStatus::dormant;
    });
    if (order.empty()) return partners;
    const auto middle = order.begin() + std::ssize(order) / 2;
    std::ranges::nth_element(order, middle, {}, [&](AgentId agent) { return agents.radius[agent.index]; });
    const float usual = 2 * agents.radius[middle->index];
    std::ranges::sort(order, {},
                      [&](AgentId agent) { return std::pair(agents.x[agent.index], agent.index); });
    for (std::size_t at = 0; at < order.size(); ++at) {
      const AgentId agent = order[at];
      const float radius = agents.radius[agent.index];
      const float reach = (1 - def_.overlap) * (radius + std::max(radius, usual));
      for (const std::ptrdiff_t way : {-1, 1}) {
        for (std::size_t next = at + way; next < order.size() && (radius > usual || !partners[agent.index]);
             next += way) {
          if (std::abs(agents.x[order[next].index] - agents.x[agent.index]) > reach) break;
          if (!are_stacked(world, agents, agent, order[next])) continue;
          partners[agent.index] = order[next];
          if (radius > usual) partners[order[next].index] = agent;
        }
      }
    }
    return partners;
  }

  StackingDef def_;
  double next_look_ = 0;
  PerAgent<HoldTimer> spells_;
};

class OffGroundMonitor final : public Monitor {
 public:
  explicit OffGroundMonitor(Ground ground) : ground_(std::move(ground)) {}
  const char* name() const override { return "off_ground"; }

  void look(const World& world, const Report& report) override {
    if (!ground_.holds) return;
    const AgentColumns agents = world.columns();
    for (const AgentId agent : agents.ids) {
      const AgentStatus status = agents.status[agent.index];
      if (!agent || status == AgentStatus::crossing_link || status == AgentStatus::moved_by_host ||
          status == AgentStatus::dormant)
        continue;
      const Vec3 at = position_of(agents, agent);
      if (!ground_.holds(at)) report(agent, "there is no ground at " + text_of(at));
    }
  }

 private:
  Ground ground_;
};

class PatrolMonitor final : public Monitor {
 public:
  explicit PatrolMonitor(PatrolDef def) : def_(std::move(def)) {}
  const char* name() const override { return "patrol"; }

  void look(const World& world, const Report& report) override {
    const double passed = world.time() - last_time_.value_or(world.time());
    last_time_ = world.time();
    for (const AgentId agent : def_.agents) {
      if (!world.contains(agent)) continue;
      const bool patrols = !def_.state || world.minds().state(agent) == def_.state;
      const Vec3 at = position_of(world.columns(), agent);
      std::vector<double>& waits = waits_[agent];
      waits.resize(def_.waypoints.size());
      for (std::size_t index = 0; index < waits.size(); ++index) {
        if (patrols) waits[index] += passed;
        if (length(at - def_.waypoints[index]) <= def_.radius) waits[index] = 0;
        if (waits[index] <= def_.seconds) continue;
        report(agent, "has not been to waypoint " + std::to_string(index) + " at " +
                          text_of(def_.waypoints[index]) + " for over " + text_of(def_.seconds) + " s");
      }
    }
  }

 private:
  PatrolDef def_;
  std::optional<double> last_time_;
  PerAgent<std::vector<double>> waits_;
};

}  // namespace

std::unique_ptr<Monitor> stuck_monitor(const StuckDef& def) { return std::make_unique<StuckMonitor>(def); }

std::unique_ptr<Monitor> stacking_monitor(const StackingDef& def) {
  return std::make_unique<StackingMonitor>(def);
}

std::unique_ptr<Monitor> off_ground_monitor(Ground ground) {
  return std::make_unique<OffGroundMonitor>(std::move(ground));
}

std::unique_ptr<Monitor> patrol_monitor(const PatrolDef& def) { return std::make_unique<PatrolMonitor>(def); }

}  // namespace throng::testing
