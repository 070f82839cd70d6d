#include "rules/open_world.hpp"

#include <algorithm>
#include <map>

#include "rules/combat.hpp"
#include "rules/countryside.hpp"
#include "rules/worker_thread.hpp"
#include "scene/json.hpp"
#include "scene/point_sampler.hpp"

namespace throng::samples {
namespace {

/// An agent with nothing to do lingers for up to this many steps.
constexpr std::uint32_t kTicksPerTurn = 90;
/// Seconds by which the bakes of the bridge start ahead of their tick.
constexpr double kBakeLead = 1;

class OpenWorld final : public Rules {
 public:
  explicit OpenWorld(const OpenWorldDef& def)
      : def_(def), land_(def.size, def.bridge_column, def.bridge_row) {}

  Status generate(Scene& scene) const override {
    const Group& player = scene.groups[0];
    if (scene.has_level() || player.size() != 1 || scene.profiles[player.profile].body.mover != Mover::host) {
      return Status::error(
          StatusCode::invalid_argument,
          "open_world makes its own level, and its first group must be one host-moved agent");
    }
    scene.geometry = land_.geometry(land_.extent());
    land_.add_bridge(scene.streamed_geometry.emplace());
    std::vector<std::uint32_t> taken(land_.village_count());
    for (Group& group : scene.groups) {
      for (std::uint32_t member = 0; member < group.count; ++member) {
        // Neighbours in space are neighbours in memory, so whole blocks of them go dormant together.
        const auto village = static_cast<std::uint32_t>(std::uint64_t{member} * taken.size() / group.count);
        if (taken[village] == Countryside::kPlaces)
          return Status::error(StatusCode::capacity, "a village has room for %u agents: raise size",
                               taken[village]);
        group.at.push_back(land_.place(village, taken[village]++));
      }
    }
    scene.groups[0].at = {player_at(scene, 0)};
    return {};
  }

  Status start(Simulation& simulation) override {
    meshes_ = simulation.level().meshes;
    if (meshes_.size() != 1)
      return Status::error(StatusCode::invalid_argument,
                           "open_world streams one size of agent, and the scene has more");
    bake_def_ = simulation.scene().bake;
    const Vec3 player = player_at(simulation.scene(), 0);
    for (const Tile& tile : tiles_round(player)) {
      if (distance(tile, player) <= def_.view_distance) THRONG_TRY(load(simulation, tile));
    }
    return {};
  }

  Status before_step(Simulation& simulation) override {
    const Vec3 player = player_at(simulation.scene(), (simulation.tick() + 1) / simulation.scene().rate);
    THRONG_TRY(simulation.as_host(
        [&] { return simulation.world().write_position(simulation.agents()[0], player); }));
    const bool bridge_changes =
        is_time(simulation, def_.bridge_built) || is_time(simulation, def_.bridge_destroyed);
    for (const double seconds : {def_.bridge_built, def_.bridge_destroyed}) {
      if (!is_time(simulation, seconds - kBakeLead)) continue;
      for (const Tile& tile : bridge_tiles()) order_bake(tile, seconds == def_.bridge_built);
    }
    THRONG_TRY(bridge_changes ? rebuild_bridge(simulation) : stream(simulation, player));
    return simulation.give(errands(simulation));
  }

  Status before_load(Simulation& simulation, std::span<const std::byte> save) override {
    Navigation& ground = *navigation(simulation.world());
    const auto missing = ground.missing_chunks(save);
    THRONG_TRY(missing);
    for (const ChunkName& name : *missing) {
      for (const bool with_bridge : {false, true}) {
        const Result<NavChunk> chunk = bake(name.region, with_bridge);
        THRONG_TRY(chunk);
        if (chunk->hash() != name.hash) continue;
        THRONG_TRY(ground.add_chunk(*chunk));
        break;
      }
    }
    return {};
  }

  double last_event_time() const override { return def_.bridge_destroyed; }

 private:
  /// A column and a row of the grid.
  using Tile = std::pair<int, int>;

  Vec3 player_at(const Scene& scene, double seconds) const {
    const float speed = scene.profiles[scene.groups[0].profile].body.speed;
    return land_.on_ground(point_along(def_.course, static_cast<float>(seconds * speed)));
  }

  float tile_size() const { return meshes_[0].tile_size(); }
  Bounds region_of(Tile tile) const {
    const Vec3 low = Vec3{static_cast<float>(tile.first), 0, static_cast<float>(tile.second)} * tile_size();
    return {low, low + Vec3{tile_size(), 0, tile_size()}};
  }
  Vec3 middle_of(Tile tile) const { return (region_of(tile).low + region_of(tile).high) * 0.5F; }
  float distance(Tile tile, Vec3 point) const {
    return distance_between(middle_of(tile), {point.x, 0, point.z});
  }

  std::vector<Tile> tiles_in(const Bounds& region) const {
    const auto index = [&](float metres) {
      return static_cast<int>(std::clamp(metres, 0.0F, def_.size - 1) / tile_size());
    };
    std::vector<Tile> tiles;
    for (int row = index(region.low.z); row <= index(region.high.z); ++row) {
      for (int column = index(region.low.x); column <= index(region.high.x); ++column)
        tiles.emplace_back(column, row);
    }
    return tiles;
  }
  std::vector<Tile> tiles_round(Vec3 player) const {
    const Vec3 reach = Vec3{1, 0, 1} * (def_.view_distance + 4 * tile_size());
    return tiles_in({player - reach, player + reach});
  }
  /// Those whose bake the bridge can change.
  std::vector<Tile> bridge_tiles() const {
    const Vec3 margin{5, 0, 5};
    return tiles_in({land_.bridge().low - margin, land_.bridge().high + margin});
  }

  bool bridge_stands(const Simulation& simulation) const {
    const auto has_come = [&](double seconds) {
      return simulation.tick() >= std::round(seconds * simulation.scene().rate);
    };
    return has_come(def_.bridge_built) && !has_come(def_.bridge_destroyed);
  }

  Result<NavChunk> bake(const Bounds& region, bool with_bridge) const {
    Geometry geometry = land_.geometry(region);
    if (with_bridge) land_.add_bridge(geometry);
    return NavChunk::bake(meshes_[0], region, geometry, bake_def_);
  }

  /// Starts the tile's bake on another thread, unless that has been done.
  std::future<Result<NavChunk>>& order_bake(Tile tile, bool with_bridge) {
    with_bridge = with_bridge && std::ranges::count(bridge_tiles(), tile) > 0;
    std::future<Result<NavChunk>>& baking = baking_[{tile, with_bridge}];
    if (!baking.valid()) baking = baker_.submit([=, this] { return bake(region_of(tile), with_bridge); });
    return baking;
  }

  /// It waits for the bake, so the tile comes on this tick however long that takes.
  Status load(Simulation& simulation, Tile tile) {
    const Result<NavChunk> chunk = order_bake(tile, bridge_stands(simulation)).get();
    THRONG_TRY(chunk);
    return simulation.as_host([&] { return navigation(simulation.world())->add_chunk(*chunk); });
  }

  /// One tile a tick: the nearest that is missing comes, or else the furthest that is out of view goes.
  Status stream(Simulation& simulation, Vec3 player) {
    Navigation& ground = *navigation(simulation.world());
    std::vector<Tile> missing, unseen;
    for (const Tile& tile : tiles_round(player)) {
      const bool is_near = distance(tile, player) <= def_.view_distance + tile_size();
      if (is_near != ground.is_loaded(middle_of(tile))) (is_near ? missing : unseen).push_back(tile);
    }
    const auto distance_of = [&](Tile tile) { return distance(tile, player); };
    std::erase_if(baking_, [&](const auto& entry) { return !entry.second.valid(); });
    if (const auto next = std::ranges::min_element(missing, {}, distance_of); next != missing.end()) {
      if (distance_of(*next) <= def_.view_distance) return load(simulation, *next);
      if (baking_.size() < kMostBakes) order_bake(*next, bridge_stands(simulation));
    }
    if (unseen.empty()) return {};
    return simulation.as_host(
        [&] { return ground.remove_tiles(region_of(std::ranges::max(unseen, {}, distance_of))); });
  }

  Status rebuild_bridge(Simulation& simulation) {
    for (const Tile& tile : bridge_tiles()) {
      if (navigation(simulation.world())->is_loaded(middle_of(tile))) THRONG_TRY(load(simulation, tile));
    }
    return {};
  }

  std::vector<Simulation::Order> errands(const Simulation& simulation) const {
    const World& world = simulation.world();
    const AgentColumns agents = world.columns();
    std::vector<Simulation::Order> orders;
    for (std::uint32_t at = world.tick() % kTicksPerTurn; at < agents.ids.size(); at += kTicksPerTurn) {
      const AgentStatus status = agents.status[at];
      if (status == AgentStatus::dormant || status == AgentStatus::moved_by_host) continue;
      const Scene& scene = simulation.scene();
      const bool travels =
          scene.profiles[scene.groups[*simulation.group_of(agents.ids[at])].profile].name == "traveller";
      const bool is_done = status == AgentStatus::idle || status == AgentStatus::arrived ||
                           status == AgentStatus::crowded_out || status == AgentStatus::unreachable;
      // A villager whose bridge has fallen does not set off to find another.
      if (!is_done && (travels || agents.route[at] != RouteStatus::unloaded)) continue;
      const Vec3 here{agents.x[at], 0, agents.z[at]};
      const std::uint32_t home = land_.village_at(here);
      const std::uint32_t village = travels ? (home + 1) % land_.village_count() : home;
      const bool may_cross = travels || (home == land_.village_with_bridge() && bridge_stands(simulation));
      auto number = static_cast<std::uint32_t>(sample_key(scene, world, at) % Countryside::kPlaces);
      while (!may_cross &&
             land_.is_west_of_river(land_.place(village, number)) != land_.is_west_of_river(here))
        ++number;
      orders.push_back({agents.ids[at], land_.place(village, number)});
    }
    return orders;
  }

  static constexpr std::size_t kMostBakes = 16;

  OpenWorldDef def_;
  Countryside land_;
  std::vector<NavMesh> meshes_;
  BakeDef bake_def_;
  /// Only a head start: what is loaded when follows from the world alone.
  std::map<std::pair<Tile, bool>, std::future<Result<NavChunk>>> baking_;
  /// Last, since its jobs use the rest.
  WorkerThread<Result<NavChunk>> baker_;
};

}  // namespace

OpenWorldDef read_open_world(const JsonValue& settings) {
  OpenWorldDef def;
  settings["size"].read(def.size, 600, 16000);
  settings["view_distance"].read(def.view_distance, 1, 16000);
  const JsonValue course = settings["course"].required();
  course.read(def.course);
  if (def.course.empty()) course.fail("needs at least one point");
  settings["bridge_column"].read(def.bridge_column, 0, 24);
  settings["bridge_row"].read(def.bridge_row, 0, 24);
  settings["bridge_built"].read(def.bridge_built, 0, kLargestSetting);
  settings["bridge_destroyed"].read(def.bridge_destroyed, 0, kLargestSetting);
  return def;
}

RulesMaker open_world_rules(const OpenWorldDef& def) {
  return [def] { return std::make_unique<OpenWorld>(def); };
}

}  // namespace throng::samples
