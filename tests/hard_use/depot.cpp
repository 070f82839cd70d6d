#include "tests/hard_use/depot.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "tests/support/floors.hpp"
#include "throng/compile.hpp"

namespace throng::test {

const NavigationDef& depot_navigation() {
  static const NavigationDef def = [] {
    Geometry level = floors({{0, 0, 11, 20},
                             {11, 8, 13, 11},
                             {13, 0, 24, 20},
                             {3, 20, 11, 23},
                             {11, 20.5F, 19, 23, 0, 3},
                             {19, 12, 23, 23, 3, 3},
                             {26, 2, 31, 7}});
    level.volumes.push_back({.outline = {{3, 0, 3}, {8, 0, 3}, {8, 0, 7}, {3, 0, 7}}, .area = 1});
    NavigationDef made{
        .quick_search_nodes = 64, .corridor_polygons = 30, .max_obstacles = 12, .max_links = 6};
    for (const float radius : {0.3F, 0.7F})
      made.meshes.push_back(insist(NavMesh::bake(level, {.radius = radius, .cell = 0.25F, .tile_size = 8})));
    return made;
  }();
  return def;
}

const std::vector<NavChunk>& depot_chunks() {
  static const std::vector<NavChunk> chunks = [] {
    std::vector<NavChunk> made;
    for (const NavMesh& mesh : depot_navigation().meshes) {
      for (const Vec3 low : {Vec3{0, 0, 0}, Vec3{16, 0, 0}, Vec3{0, 0, 16}, Vec3{16, 0, 16}})
        made.push_back(insist(NavChunk::cut(mesh, {low, low + Vec3{16, 0, 16}})));
      const Geometry bridged = floors({{13, 0, 24, 20}, {24, 3, 26, 6}, {26, 2, 31, 7}});
      made.push_back(insist(NavChunk::bake(mesh, {{16, 0, 0}, {32, 0, 8}}, bridged)));
    }
    return made;
  }();
  return chunks;
}

Status add_missing_chunks(World& world, std::span<const std::byte> save) {
  const Result<std::vector<ChunkName>> missing = navigation(world)->missing_chunks(save);
  THRONG_TRY(missing);
  for (const NavChunk& chunk : depot_chunks()) {
    if (std::ranges::count(*missing, chunk.hash(), &ChunkName::hash) > 0)
      THRONG_TRY(navigation(world)->add_chunk(chunk));
  }
  return {};
}

const std::vector<Behavior>& depot_trees() {
  static const std::vector<Behavior> trees = [] {
    std::vector<Behavior> made;
    for (const char* name : {"Guard", "Stroller", "Porter"})
      made.push_back(
          insist(load_behavior(THRONG_SOURCE_DIR "/tests/hard_use/depot.xml", {}, {.main_tree = name})));
    return made;
  }();
  return trees;
}

Status set_up_depot(World& world) {
  THRONG_TRY(world.senses().add_profile({.sight_range = 6, .hearing_range = 10, .muffling = 0.5F}).status());
  const SenseProfile flawed{.proximity_range = 2,
                            .memory = 0.5F,
                            .time_to_notice = 0.1F,
                            .overlook_chance = 0.2F,
                            .position_error = 1};
  THRONG_TRY(world.senses().add_profile(flawed).status());
  for (const Behavior& tree : depot_trees()) THRONG_TRY(world.minds().add(tree).status());
  AreaFilter dry;
  dry.costs[1] = 5;
  return navigation(world)->add_filter(dry).status();
}

World depot_world(const WorldDef& def) {
  World world = insist(create_world(def, depot_navigation()));
  insist(set_up_depot(world));
  return world;
}

void fill_depot(World& world, std::uint32_t agents) {
  Navigation& ground = *navigation(world);
  insist(ground.add_obstacle({.position = {17, 0, 5}, .radius = 1}));
  insist(ground.add_link({.start = {23, 0, 4}, .end = {27, 0, 4}, .capacity = 1}));
  insist(ground.add_link({.start = {10, 0, 16}, .end = {14, 0, 16}, .host_run = true}));
  insist(world.senses().emit({.kind = Name("noise"), .position = {6, 0, 9}, .lifetime = 3}));
  Random random(agents);
  for (std::uint32_t index = 0; index < agents; ++index) {
    const AgentId agent = insist(
        world.add_agent({.position = {random.uniform(0, kDepotWidth), 0, random.uniform(0, kDepotDepth)},
                         .body = {.radius = index % 7 == 6 ? 0.6F : 0.2F, .speed = 4},
                         .faction = static_cast<std::uint8_t>(index % 5 == 2),
                         .senses = static_cast<SenseProfileId>((index + 1) % (kDepotProfiles + 1)),
                         .behavior = static_cast<BehaviorId>((index + 1) % (kDepotTrees + 1))}));
    if (world.minds().behavior_of(agent) == BehaviorId::none) insist(world.move_to(agent, {29, 0, 5}));
  }
}

std::string first_fault(const World& world) {
  const AgentColumns all = world.columns();
  std::uint32_t count = 0;
  for (std::uint32_t index = 0; index < all.ids.size(); ++index) {
    const auto fault = [&](const char* what) { return "agent " + std::to_string(index) + ": " + what; };
    const AgentId id = all.ids[index];
    if (static_cast<bool>(id) == (all.status[index] == AgentStatus::absent))
      return fault("its handle and its status disagree");
    if (!id) continue;
    ++count;
    if (id.index != index || !world.contains(id)) return fault("its handle is wrong");
    for (const auto& column : {all.x, all.y, all.z, all.velocity_x, all.velocity_z, all.wanted_velocity_x,
                               all.wanted_velocity_z, all.facing_x, all.facing_z}) {
      if (!std::isfinite(column[index])) return fault("a value is not finite");
    }
  }
  return count == world.agent_count() ? "" : "agent_count() differs from the columns";
}

}  // namespace throng::test
