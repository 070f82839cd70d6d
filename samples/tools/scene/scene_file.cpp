#include <algorithm>
#include <map>

#include "scene/bounds.hpp"
#include "scene/json.hpp"
#include "scene/scene.hpp"
#include "scene/text.hpp"
#include "scene/town.hpp"

namespace throng::samples {
namespace {

constexpr float kLargest = 1e6;
constexpr float kSmallest = 1e-6F;

void read_bake(const JsonValue& json, BakeDef& bake) {
  json["cell"].read(bake.cell, 0, 10);
  json["climb"].read(bake.climb, 0, 100);
  json["slope"].read(bake.slope, 0, 85);
  json["tile_size"].read(bake.tile_size, 0, kMaxCoordinate);
  json["up"].read_choice(bake.up, kUpAxisNames);
  json["scale"].read(bake.scale, kSmallest, kLargest);
  json["winding"].read_choice(bake.winding, kWindingNames);
}

void read_town(const JsonValue& json, Scene& scene) {
  if (!json) return;
  if (!scene.level.empty()) json.fail(R"(give "level" or "town", not both)");
  TownDef town;
  json["blocks"].required().read(town.blocks, 1, 10000);
  json["block_size"].read(town.block_size, 1, 1000);
  json["street_width"].read(town.street_width, 1, 1000);
  if (town.size() > kMaxCoordinate)
    json.fail(formatted("is %g m across, and may be %g", town.size(), kMaxCoordinate));
  scene.geometry = town_geometry(town);
}

void read_capacities(const JsonValue& json, WorldDef& world, NavigationDef& navigation) {
  json["events_per_agent"].read(world.events_per_agent, 1, 256);
  json["known_things"].read(world.senses.known_things, 1, kMaxKnownThings);
  json["max_stimuli"].read(world.senses.max_stimuli, 0, 1000000);
  json["rays_per_step"].read(world.senses.rays_per_step, 0, 16000000);
  json["search_budget"].read(navigation.search_budget);
  json["corridor_polygons"].read(navigation.corridor_polygons, 30, 30000);
  json["tiles_per_step"].read(navigation.tiles_per_step, 1);
  json["max_obstacles"].read(navigation.max_obstacles, 0, 65536);
}

void read_body(const JsonValue& json, Body& body) {
  json["radius"].read(body.radius, 0.01F, 100);
  json["height"].read(body.height, 0.01F, 100);
  json["speed"].read(body.speed, 0, 1000);
  json["acceleration"].read(body.acceleration, 0.001F, kLargest);
  json["turn_rate"].read(body.turn_rate, 0.001F, kLargest);
  json["stopping_distance"].read(body.stopping_distance, 0, kMaxCoordinate);
  json["priority"].read(body.priority, 0.001F, 1000);
  json["layers"].read_mask(body.layers);
  json["avoids"].read_mask(body.avoids);
  json["mover"].read_choice(body.mover, {"crowd", "immovable", "host"});
}

SenseProfile read_senses(const JsonValue& json) {
  constexpr float kFarthest = 100000;
  SenseProfile senses;
  json["factions"].read_mask(senses.factions);
  json["stimulus_factions"].read_mask(senses.stimulus_factions);
  json["sight_range"].read(senses.sight_range, 0, kFarthest);
  json["lose_range"].read(senses.lose_range, 0, kFarthest);
  json["cone_degrees"].read(senses.cone_degrees, kSmallest, 360);
  json["max_height_difference"].read(senses.max_height_difference, 0, kFarthest);
  json["line_of_sight"].read(senses.line_of_sight);
  json["hearing_range"].read(senses.hearing_range, 0, kFarthest);
  json["muffling"].read(senses.muffling, 0, 1);
  json["proximity_range"].read(senses.proximity_range, 0, kFarthest);
  json["memory"].read(senses.memory, 0, 86400);
  json["min_reaction_time"].read(senses.min_reaction_time, 0, 60);
  json["max_reaction_time"].read(senses.max_reaction_time, 0, 60);
  json["time_to_notice"].read(senses.time_to_notice, 0, 3600);
  json["overlook_chance"].read(senses.overlook_chance, 0, 1);
  json["position_error"].read(senses.position_error, 0, 10);
  json["aim_error_degrees"].read(senses.aim_error_degrees, 0, 180);
  json["eye_height"].read(senses.eye_height, 0, 10);
  json["target_points"].read(senses.target_points, 1, kMaxTargetPoints);
  json["vertical_cone_degrees"].read(senses.vertical_cone_degrees, kSmallest, 180);
  json["awareness_gain"].read(senses.awareness_gain, 0, 1000);
  json["awareness_drain"].read(senses.awareness_drain, 0, 1000);
  json["muffled_confidence"].read(senses.muffled_confidence, 0, 1);
  return senses;
}

Profile read_profile(const JsonValue& json, const std::string& name) {
  Profile profile{.name = name};
  read_body(json, profile.body);
  json["faction"].read(profile.faction, 0, 31);
  json["congestion_weight"].read(profile.congestion_weight, 0, 10);
  if (const JsonValue senses = json["senses"]) profile.senses = read_senses(senses);
  json["behavior"].read_path(profile.behavior);
  return profile;
}

void read_starts(const JsonValue& json, Group& group) {
  const JsonValue at = json["at"], count = json["count"];
  at.read(group.at);
  count.read(group.count, 0, kMaxAgents);
  if (static_cast<bool>(at) == static_cast<bool>(count)) json.fail(R"(give either "at" or "count")");
  group.region = read_region(json["region"]);
  if (const JsonValue facing = json["facing"]) {
    Vec3& direction = group.facing.emplace();
    facing.read(direction);
    if (direction.x == 0 && direction.z == 0) facing.fail("must point somewhere in the ground plane");
  }
}

void read_goals(const JsonValue& json, Group& group) {
  const JsonValue goal = json["goal"], goals = json["goals"];
  if (goal && goals) json.fail(R"(give "goal" or "goals", not both)");
  if (goal.is_text()) {
    std::size_t choice = 0;
    goal.read_choice(choice, {"roam", "roam_and_insist"});
    group.roams = true;
    group.keeps_goal = choice == 1;
  } else if (goal) {
    goal.read(group.goals.emplace_back());
  }
  goals.read(group.goals);
  if (goals && group.goals.size() != group.size()) {
    goals.fail(formatted("has %zu points for %u agents", group.goals.size(), group.size()));
  }
}

void read_tiers(const JsonValue& json, Scene& scene) {
  for (const JsonValue& item : json["tiers"].items()) {
    Tier& tier = scene.tiers.emplace_back();
    item["beyond"].read(tier.beyond, 0, kLargest);
    item["think_every"].read(tier.think_every, 1, kSlowestTierRate);
    item["sense_every"].read(tier.sense_every, 1, kSlowestTierRate);
    item["avoid_every"].read(tier.avoid_every, 1, kSlowestTierRate);
    item["move_every"].read(tier.move_every, 1, kSlowestTierRate);
  }
  json["points_of_interest"].read(scene.points_of_interest);
}

void read_profiles_and_groups(const JsonValue& json, Scene& scene) {
  std::vector<std::string> names;
  for (const auto& [name, profile] : json["profiles"].required().members()) {
    scene.profiles.push_back(read_profile(profile, name));
    names.push_back(name);
  }
  const JsonValue groups = json["groups"];
  std::uint64_t agents = 0;
  for (const JsonValue& item : groups.required().items()) {
    Group& group = scene.groups.emplace_back();
    item["profile"].required().read_choice(group.profile, names);
    item["name"].read(group.name);
    read_starts(item, group);
    read_goals(item, group);
    item["tier"].read(group.tier, 0, scene.tiers.size());
    agents += group.size();
  }
  if (agents == 0) groups.fail("there are no agents");
  if (agents > kMaxAgents) groups.fail(formatted("there are more than %u agents", kMaxAgents));
}

/// A profile's place decides its ids in a save file and its random numbers, and the order of JSON's keys
/// means nothing. So profiles go in the order in which groups use them, and then by name.
void sort_profiles(Scene& scene) {
  std::map<std::string, std::size_t> first_use;
  std::vector<std::string> used;
  for (const Group& group : scene.groups)
    first_use.emplace(used.emplace_back(scene.profiles[group.profile].name), first_use.size());
  std::ranges::sort(scene.profiles, {}, [&](const Profile& profile) {
    return std::pair(first_use.contains(profile.name) ? first_use[profile.name] : SIZE_MAX, profile.name);
  });
  for (std::size_t group = 0; group < used.size(); ++group)
    scene.groups[group].profile = first_use[used[group]];
}

std::vector<Limit> read_expect(const JsonValue& json) {
  std::vector<Limit> limits;
  for (std::size_t index = 0; index < kMetricCount; ++index) {
    const auto metric = static_cast<Metric>(index);
    if (const JsonValue most = json[name_of(metric)]) {
      most.read(limits.emplace_back(Limit{metric, 0}).most, 0, 1e12);
    }
  }
  return limits;
}

}  // namespace

std::optional<Bounds> read_region(const JsonValue& json) {
  if (!json) return std::nullopt;
  std::vector<Vec3> corners;
  json.read(corners);
  if (corners.size() != 2) json.fail("must be two opposite corners of a box");
  return bounds_of(corners);
}

Result<Scene> read_scene(const std::string& path) {
  const auto file = JsonFile::read(path);
  THRONG_TRY(file);
  const JsonValue json = file->root();
  Scene scene{.path = path};
  json["level"].read_path(scene.level);
  read_town(json["town"], scene);
  read_bake(json["bake"], scene.bake);
  json["sight"].read_choice(scene.bake.level_sight, kSightNames);
  if (scene.bake.level_sight && !scene.has_level()) json["sight"].fail("needs a level");
  json["rate"].read(scene.rate, 1, 1000);
  json["seconds"].read(scene.seconds, 0, kLargest);
  json["seed"].read(scene.world.seed);
  read_capacities(json["capacities"], scene.world, scene.navigation);
  read_tiers(json, scene);
  read_profiles_and_groups(json, scene);
  scene.expect = read_expect(json["expect"]);
  scene.monitors = read_monitors(json["monitors"], scene.groups.size());
  if (const JsonValue rules = json["rules"]) scene.rules = read_rules(rules);
  THRONG_TRY(file->finish());
  sort_profiles(scene);
  if (scene.rules) THRONG_TRY(scene.rules()->generate(scene).at(path.c_str()));
  return scene;
}

}  // namespace throng::samples
