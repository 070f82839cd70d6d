#include "rules/timed_events.hpp"

#include <algorithm>
#include <cmath>

#include "rules/combat.hpp"
#include "scene/json.hpp"
#include "scene/point_sampler.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

constexpr std::uint64_t kMostDraws = 32;  // Of a random goal, for one that is far enough.

/// Runs one event, at its time. Each chooses its points first, so that only its calls count as the host's.
class EventRunner {
 public:
  EventRunner(Simulation& simulation, std::size_t index)
      : simulation_(simulation), scene_(simulation.scene()), world_(simulation.world()), index_(index) {}

  Status operator()(const OrderAll& order) const {
    std::vector<Simulation::Order> orders;
    for (const AgentId agent : members_of(world_, order.factions)) {
      const AgentState state = *world_.agent(agent);
      if (state.body.mover != Mover::crowd) continue;
      const auto goal = order.goal ? order.goal : far_goal(order, agent, state);
      if (goal) orders.push_back({agent, *goal});
    }
    return simulation_.give(orders);
  }

  Status operator()(const Spawn& spawn) const {
    const auto profile = simulation_.find_profile(spawn.profile);
    THRONG_TRY(profile);
    const Group group{.profile = *profile, .count = spawn.count, .region = spawn.region};
    const auto starts = simulation_.sampler().late_starts(scene_, group, world_.columns(), key());
    THRONG_TRY(starts);
    AgentDef def = simulation_.agent_def(*profile);
    return simulation_.as_host([&]() -> Status {
      for (const PointSampler::Start& start : *starts) {
        def.position = start.position;
        def.facing = start.facing;
        THRONG_TRY(world_.add_agent(def));
      }
      return {};
    });
  }

  Status operator()(const StimulusDef& stimulus) const {
    return simulation_.as_host([&] { return world_.senses().emit(stimulus).status(); });
  }

  Status operator()(const DropObstacles& drop) const {
    const auto places = simulation_.sampler().scatter({.count = drop.count, .region = drop.region}, key());
    THRONG_TRY(places);
    std::vector<ObstacleDef> boxes;
    for (const PointSampler::Start& place : *places) {
      ObstacleDef& box = boxes.emplace_back(drop.box);
      box.position = place.position;
      // Any angle will do, and this one needs no trigonometry, which differs between C libraries.
      box.yaw = 100 * place.facing.x;
    }
    return simulation_.as_host([&]() -> Status {
      for (const ObstacleDef& box : boxes) THRONG_TRY(navigation(world_)->add_obstacle(box));
      return {};
    });
  }

 private:
  /// The keys of roamers lie below kMaxAgents.
  std::uint64_t key(std::uint64_t agent = 0, std::uint64_t draw = 0) const {
    return sample_key(scene_, world_, ((index_ + 1) * kMostDraws + draw) * kMaxAgents + agent);
  }

  std::optional<Vec3> far_goal(const OrderAll& order, AgentId agent, const AgentState& state) const {
    const auto alike = std::ranges::min_element(scene_.profiles, {}, [&](const Profile& profile) {
      return std::abs(profile.body.radius - state.body.radius);
    });
    const Group group{.profile = static_cast<std::size_t>(alike - scene_.profiles.begin()),
                      .region = order.region};
    std::optional<Vec3> farthest;
    float distance = -1;
    for (std::uint64_t draw = 0; draw < kMostDraws && distance < order.beyond; ++draw) {
      const auto goal = simulation_.sampler().roam_goal(group, state.position, key(agent.index, draw));
      if (!goal) break;
      if (distance_between(*goal, state.position) <= distance) continue;
      farthest = goal;
      distance = distance_between(*goal, state.position);
    }
    return farthest;
  }

  Simulation& simulation_;
  const Scene& scene_;
  World& world_;
  std::size_t index_;
};

class TimedEvents final : public Rules {
 public:
  explicit TimedEvents(std::vector<TimedEvent> list) : list_(std::move(list)) {}

  void adjust(WorldDef& def) override {
    for (const TimedEvent& event : list_) {
      const auto* spawn = std::get_if<Spawn>(&event.what);
      // One over the limit is refused as any number is, and cannot overflow.
      if (spawn != nullptr) def.max_agents = std::min(def.max_agents + spawn->count, kMaxAgents + 1);
    }
  }

  /// Finds now what would otherwise end the run halfway.
  Status set_up(Simulation& simulation) override {
    std::uint64_t obstacles = 0;
    for (std::size_t index = 0; index < list_.size(); ++index) {
      THRONG_TRY(check(simulation, list_[index], obstacles).at(place(index).c_str()));
    }
    return {};
  }

  Status before_step(Simulation& simulation) override {
    for (std::size_t index = 0; index < list_.size(); ++index) {
      if (!is_time(simulation, list_[index].at)) continue;
      THRONG_TRY(std::visit(EventRunner(simulation, index), list_[index].what)
                     .at((simulation.scene().path + ": rules: " + place(index)).c_str()));
    }
    return {};
  }

  double last_event_time() const override {
    double last = 0;
    for (const TimedEvent& event : list_) last = std::max<double>(last, event.at);
    return last;
  }

 private:
  static std::string place(std::size_t index) { return formatted("list[%zu]", index); }

  static Status check(const Simulation& simulation, const TimedEvent& event, std::uint64_t& obstacles) {
    if (const auto* spawn = std::get_if<Spawn>(&event.what))
      return simulation.find_profile(spawn->profile).status();
    const auto* drop = std::get_if<DropObstacles>(&event.what);
    if (drop == nullptr) return {};
    if (navigation(simulation.world()) == nullptr)
      return Status::error(StatusCode::invalid_argument, "obstacles need a level");
    obstacles += drop->count;
    const std::uint32_t most = simulation.scene().navigation.max_obstacles;
    if (obstacles <= most) return {};
    return Status::error(StatusCode::capacity, "there are over %u obstacles: raise capacities.max_obstacles",
                         most);
  }

  std::vector<TimedEvent> list_;
};

OrderAll read_order(const JsonValue& json) {
  OrderAll order{.region = read_region(json["region"])};
  json["factions"].read_mask(order.factions);
  json["beyond"].read(order.beyond, 0, kMaxCoordinate);
  if (const JsonValue goal = json["goal"]) goal.read(order.goal.emplace());
  if (order.goal && (order.region || json["beyond"]))
    json.fail(R"("goal" goes with neither "region" nor "beyond")");
  return order;
}

Spawn read_spawn(const JsonValue& json) {
  Spawn spawn{.region = read_region(json["region"])};
  json["profile"].required().read(spawn.profile);
  json["count"].read(spawn.count, 1, kMaxAgents);
  return spawn;
}

StimulusDef read_stimulus(const JsonValue& json) {
  StimulusDef stimulus;
  std::string kind;
  json["kind"].required().read(kind);
  if (kind.empty()) json["kind"].fail("must be a name");
  stimulus.kind = Name(kind);
  json["position"].required().read(stimulus.position);
  json["faction"].read(stimulus.faction, 0, 31);
  json["range"].read(stimulus.range, 0.01F, kMaxCoordinate);
  json["lifetime"].read(stimulus.lifetime, 0, kLargestSetting);
  json["visible"].read(stimulus.visible);
  json["audible"].read(stimulus.audible);
  if (!stimulus.visible && !stimulus.audible) json.fail("must be visible or audible");
  return stimulus;
}

DropObstacles read_obstacles(const JsonValue& json) {
  DropObstacles drop{.region = read_region(json["region"])};
  json["count"].read(drop.count, 1, 65536);
  json["width"].read(drop.box.width, 0.01F, 1000);
  json["depth"].read(drop.box.depth, 0.01F, 1000);
  json["height"].read(drop.box.height, 0.01F, 1000);
  json["see_through"].read(drop.box.see_through);
  return drop;
}

TimedEvent read_timed_event(const JsonValue& json) {
  TimedEvent event;
  json["at"].required().read(event.at, 0, kLargestSetting);
  int given = 0;
  const auto take = [&](const char* key, const auto& read) {
    if (!json[key]) return;
    event.what = read(json[key]);
    ++given;
  };
  take("order", read_order);
  take("spawn", read_spawn);
  take("stimulus", read_stimulus);
  take("obstacles", read_obstacles);
  if (given != 1) json.fail(R"(give one of "order", "spawn", "stimulus" and "obstacles")");
  return event;
}

}  // namespace

std::vector<TimedEvent> read_timed_events(const JsonValue& settings) {
  std::vector<TimedEvent> list;
  const JsonValue items = settings["list"];
  for (const JsonValue& item : items.required().items()) list.push_back(read_timed_event(item));
  return list;
}

RulesMaker timed_event_rules(const std::vector<TimedEvent>& list) {
  return [list] { return std::make_unique<TimedEvents>(list); };
}

}  // namespace throng::samples
