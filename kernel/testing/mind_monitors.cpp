#include <algorithm>
#include <array>

#include "stepping.hpp"
#include "throng/testing/monitors.hpp"

namespace throng::testing {
namespace {

constexpr float kStandingSpeed = 0.05F;  // Metres a second.

bool has_faction(std::uint32_t mask, std::uint8_t faction) { return (mask >> faction & 1) != 0; }

bool is_in_any(const World& world, AgentId agent, const std::vector<Name>& states) {
  return !states.empty() && std::ranges::find(states, world.minds().state(agent)) != states.end();
}

/// The nearest enemy that the agent knows it sees, or null.
AgentId enemy_seen_by(const World& world, AgentId agent, std::uint8_t faction, std::uint32_t enemies) {
  std::array<KnownThing, kMaxKnownThings> things;
  for (const KnownThing& thing : std::span(things).first(world.senses().knowledge(agent, things))) {
    const bool is_enemy = !thing.kind && thing.faction != faction && has_faction(enemies, thing.faction);
    if (is_enemy && thing.seen && !thing.lost) return thing.source;
  }
  return {};
}

class FlipFlopMonitor final : public Monitor {
 public:
  explicit FlipFlopMonitor(const FlipFlopDef& def) : def_(def) {}
  const char* name() const override { return "flip_flop"; }

  void look(const World& world, const Report& report) override {
    for (const Event& event : world.events()) {
      if (event.kind != EventKind::state_entered) continue;
      std::vector<Entry>& recent = entries_[event.agent];
      std::erase_if(recent, [&](const Entry& entry) { return world.time() - entry.time > def_.seconds; });
      if (!recent.empty() && recent.back().state == event.name) continue;  // Starting again is no flip.
      const Name before = recent.empty() ? event.name : recent.back().state;
      recent.push_back({event.name, world.time()});
      if (std::ranges::count(recent, event.name, &Entry::state) < static_cast<std::ptrdiff_t>(def_.entries))
        continue;
      report(event.agent, "entered " + std::string(world.minds().text_of(event.name)) + " " +
                              std::to_string(def_.entries) + " times within " + text_of(def_.seconds) +
                              " s, last from " + std::string(world.minds().text_of(before)));
    }
  }

 private:
  struct Entry {
    Name state;
    double time;
  };
  FlipFlopDef def_;
  PerAgent<std::vector<Entry>> entries_;
};

class WallAttackMonitor final : public Monitor {
 public:
  WallAttackMonitor(Name event, Ground ground) : event_(event), ground_(std::move(ground)) {}
  const char* name() const override { return "wall_attack"; }

  void look(const World& world, const Report& report) override {
    const AgentColumns agents = world.columns();
    for (const Event& event : world.events()) {
      if (event.kind != EventKind::emitted || event.name != event_ || !ground_.wall_between) continue;
      if (!world.contains(event.agent) || !world.contains(event.other)) continue;
      const Vec3 from = position_of(agents, event.agent), to = position_of(agents, event.other);
      if (!ground_.wall_between(from, to)) continue;
      report(event.agent, "attacked agent " + std::to_string(event.other.index) + " through a wall, from " +
                              text_of(from) + " to " + text_of(to));
    }
  }

 private:
  Name event_;
  Ground ground_;
};

class IdleMonitor final : public Monitor {
 public:
  explicit IdleMonitor(IdleDef def) : def_(std::move(def)) {}
  const char* name() const override { return "idle"; }

  void look(const World& world, const Report& report) override {
    for (const Event& event : world.events()) {
      if (event.kind == EventKind::emitted) spells_[event.agent] = {};
    }
    const AgentColumns agents = world.columns();
    for (const AgentId agent : agents.ids) {
      const std::uint8_t faction = agents.faction[agent.index];
      if (!agent || !has_faction(def_.factions, faction)) continue;
      const Vec2 velocity{agents.velocity_x[agent.index], agents.velocity_z[agent.index]};
      const bool idles = length(velocity) < kStandingSpeed && !is_in_any(world, agent, def_.excused);
      const AgentId enemy = idles ? enemy_seen_by(world, agent, faction, def_.enemies) : AgentId{};
      if (spells_[agent].update(static_cast<bool>(enemy), world.time()) <= def_.seconds) continue;
      report(agent, "has stood for over " + text_of(def_.seconds) + " s with agent " +
                        std::to_string(enemy.index) + " in sight");
    }
  }

 private:
  IdleDef def_;
  PerAgent<HoldTimer> spells_;
};

class ReactionMonitor final : public Monitor {
 public:
  ReactionMonitor(ReactionDef def, Ground ground) : def_(std::move(def)), ground_(std::move(ground)) {}
  const char* name() const override { return "reaction"; }

  void look(const World& world, const Report& report) override {
    const AgentColumns agents = world.columns();
    std::vector<AgentId> enemies;
    std::ranges::copy_if(agents.ids, std::back_inserter(enemies), [&](AgentId agent) {
      return agent && has_faction(def_.enemies, agents.faction[agent.index]);
    });
    for (const AgentId agent : agents.ids) {
      const std::uint8_t faction = agents.faction[agent.index];
      if (!agent || !has_faction(def_.factions, faction)) continue;
      const AgentId enemy = first_in_view(world, agents, agent, enemies);
      Notes& notes = notes_[agent];
      notes.reacted = enemy && (notes.reacted || reacts(world, agent, faction));
      if (notes.waiting.update(enemy && !notes.reacted, world.time()) <= def_.seconds) continue;
      report(agent, "has not reacted within " + text_of(def_.seconds) + " s to agent " +
                        std::to_string(enemy.index));
    }
  }

 private:
  struct Notes {
    HoldTimer waiting;
    bool reacted = false;  ///< Since an enemy last came into an empty view.
  };

  bool reacts(const World& world, AgentId agent, std::uint8_t faction) const {
    if (!def_.states.empty()) return is_in_any(world, agent, def_.states);
    return static_cast<bool>(enemy_seen_by(world, agent, faction, def_.enemies));
  }

  AgentId first_in_view(const World& world, const AgentColumns& agents, AgentId agent,
                        const std::vector<AgentId>& enemies) const {
    const SenseProfileId id = world.senses().profile_of(agent);
    if (id == SenseProfileId::none) return {};
    const SenseProfile senses = *world.senses().profile(id);
    const Vec3 eye = position_of(agents, agent);
    const Vec2 facing{agents.facing_x[agent.index], agents.facing_z[agent.index]};
    const float least_cosine = direction_of(senses.cone_degrees * kPi / 360).x;
    for (const AgentId enemy : enemies) {
      const Vec3 way = position_of(agents, enemy) - eye;
      if (dot(way, way) >= senses.sight_range * senses.sight_range) continue;
      if (agents.faction[enemy.index] == agents.faction[agent.index]) continue;
      if (std::abs(way.y) > senses.max_height_difference) continue;
      if (dot(facing, normalized(flat(way), facing)) < least_cosine) continue;
      if (!senses.line_of_sight || !ground_.wall_between || !ground_.wall_between(eye, eye + way))
        return enemy;
    }
    return {};
  }

  ReactionDef def_;
  Ground ground_;
  PerAgent<Notes> notes_;
};

}  // namespace

std::unique_ptr<Monitor> flip_flop_monitor(const FlipFlopDef& def) {
  return std::make_unique<FlipFlopMonitor>(def);
}

std::unique_ptr<Monitor> wall_attack_monitor(Name event, Ground ground) {
  return std::make_unique<WallAttackMonitor>(event, std::move(ground));
}

std::unique_ptr<Monitor> idle_monitor(const IdleDef& def) { return std::make_unique<IdleMonitor>(def); }

std::unique_ptr<Monitor> reaction_monitor(const ReactionDef& def, Ground ground) {
  return std::make_unique<ReactionMonitor>(def, std::move(ground));
}

}  // namespace throng::testing
