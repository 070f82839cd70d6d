#include "scene/monitors.hpp"

#include "scene/json.hpp"
#include "scene/simulation.hpp"
#include "throng/testing/nav_ground.hpp"

namespace throng::samples {
namespace {

constexpr float kLongest = 1e6;  // Seconds.

Name read_name(const JsonValue& json) {
  std::string text;
  json.read(text);
  return {text};
}

std::vector<Name> read_names(const JsonValue& json) {
  std::vector<Name> names;
  for (const JsonValue& item : json.items()) names.push_back(read_name(item));
  return names;
}

void read_def(const JsonValue& json, testing::StuckDef& def) {
  json["metres"].read(def.metres, 0, kMaxCoordinate);
  json["queue_metres"].read(def.queue_metres, 0, kMaxCoordinate);
}
void read_def(const JsonValue& json, testing::StackingDef& def) { json["overlap"].read(def.overlap, 0, 1); }
void read_def(const JsonValue& json, testing::FlipFlopDef& def) {
  json["entries"].read(def.entries, 2, 1000);
}

void read_def(const JsonValue& json, testing::IdleDef& def) {
  json["factions"].read_mask(def.factions);
  json["enemies"].read_mask(def.enemies);
  def.excused = read_names(json["excused"]);
}

void read_def(const JsonValue& json, testing::ReactionDef& def) {
  json["factions"].read_mask(def.factions);
  json["enemies"].read_mask(def.enemies);
  def.states = read_names(json["states"]);
}

/// False turns a monitor off, true turns it on, and an object turns it on with settings.
template <typename Def>
void read_monitor(const JsonValue& json, std::optional<Def>& monitor) {
  if (!json) return;
  Def def;
  bool on = true;
  if (json.is_boolean()) {
    json.read(on);
  } else {
    json["seconds"].read(def.seconds, 0, kLongest);
    read_def(json, def);
  }
  monitor = on ? std::optional(def) : std::nullopt;
}

PatrolCheck read_patrol(const JsonValue& json, std::size_t group_count) {
  PatrolCheck patrol;
  json["group"].required().read(patrol.group, 0, group_count - 1);
  json["waypoints"].required().read(patrol.def.waypoints);
  json["radius"].read(patrol.def.radius, 0, kMaxCoordinate);
  json["seconds"].read(patrol.def.seconds, 0, kLongest);
  patrol.def.state = read_name(json["state"]);
  return patrol;
}

}  // namespace

MonitorSettings read_monitors(const JsonValue& json, std::size_t group_count) {
  MonitorSettings settings;
  read_monitor(json["stuck"], settings.stuck);
  read_monitor(json["stacking"], settings.stacking);
  read_monitor(json["flip_flop"], settings.flip_flop);
  json["off_ground"].read(settings.off_ground);
  for (const JsonValue& item : json["patrols"].items())
    settings.patrols.push_back(read_patrol(item, group_count));
  if (const JsonValue attack = json["wall_attack"])
    settings.attack_event = read_name(attack["event"].required());
  read_monitor(json["idle"], settings.idle);
  read_monitor(json["reaction"], settings.reaction);
  return settings;
}

Result<testing::Watch> watch_over(const Simulation& simulation) {
  testing::Ground ground;
  if (navigation(simulation.world()) != nullptr) {
    auto query = NavQuery::create(simulation.world());
    THRONG_TRY(query);
    ground = testing::ground_of(*std::move(query));
  }
  const MonitorSettings& settings = simulation.scene().monitors;
  testing::Watch watch(simulation.scene().world.seed);
  if (settings.stuck) watch.add(stuck_monitor(*settings.stuck));
  if (settings.stacking) watch.add(stacking_monitor(*settings.stacking));
  if (settings.flip_flop) watch.add(flip_flop_monitor(*settings.flip_flop));
  if (settings.off_ground) watch.add(off_ground_monitor(ground));
  for (PatrolCheck patrol : settings.patrols) {
    const std::span<const AgentId> members = simulation.group(patrol.group);
    patrol.def.agents.assign(members.begin(), members.end());
    watch.add(patrol_monitor(patrol.def));
  }
  if (settings.attack_event) watch.add(wall_attack_monitor(settings.attack_event, ground));
  if (settings.idle) watch.add(idle_monitor(*settings.idle));
  if (settings.reaction) watch.add(reaction_monitor(*settings.reaction, ground));
  return watch;
}

}  // namespace throng::samples
