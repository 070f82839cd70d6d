#include <DetourNavMesh.h>

#include "base/stream.hpp"
#include "tests/fuzz/readers.hpp"
#include "throng/compile.hpp"
#include "throng/detour.hpp"
#include "throng/import.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

using Input = std::span<const std::byte>;

constexpr std::uint32_t kAgents = 8;

void step(World& world, int steps) {
  for (int count = 0; count < steps; ++count) insist(world.step(0.05F));
  const std::string fault = first_fault(world);
  insist(fault.empty(), fault.c_str());
}

/// The depot with agents in the middle of things, put back as it was at each call.
World& busy_depot() {
  static World world = depot_world({.max_agents = kAgents});
  static const Bytes image = [] {
    fill_depot(world, kAgents);
    step(world, 12);
    Bytes taken(world.rollback_size());
    insist(world.take_rollback(taken));
    return taken;
  }();
  // So that a save can name it.
  [[maybe_unused]] static const bool knows_chunk = navigation(world)->add_chunk(depot_chunks()[4]).ok();
  insist(world.restore_rollback(image));
  return world;
}

Status read_save(Input input) {
  World& world = busy_depot();
  static const std::uint64_t before = world.state_hash();
  if (const Result<LoadReport> loaded = world.load(resealed(input)); !loaded) {
    insist(world.state_hash() == before, "a refused file changed the world");
    return loaded.status();
  }
  step(world, 3);
  for (const AgentId agent : world.columns().ids) {
    if (agent) insist(world.remove_agent(agent));
  }
  step(world, 1);
  return {};
}

std::vector<Bytes> save_seeds() {
  World& world = busy_depot();
  std::vector<Bytes> seeds{insist(world.save())};
  step(world, 70);
  insist(navigation(world)->add_obstacle({.shape = ObstacleShape::box, .position = {8, 0, 8}, .width = 4}));
  insist(world.minds().post(world.columns().ids[0], Name("hit")));
  insist(world.move_to(world.columns().ids[1], {21, 3, 14}));
  seeds.push_back(insist(world.save()));
  insist(navigation(world)->add_chunk(depot_chunks()[4]));
  insist(navigation(world)->remove_tiles({{1, 0, 1}, {2, 0, 10}}));
  seeds.push_back(insist(world.save()));
  return seeds;
}

Status run_behavior(const Result<Behavior>& behavior) {
  THRONG_TRY(behavior.status());
  insist(insist(Behavior::from_bytes(behavior->to_bytes())).hash() == behavior->hash(),
         "saving changed a behavior");
  insist(!disassemble(*behavior).empty() && !to_dot(*behavior).empty(), "a listing is empty");
  World world = insist(World::create({.max_agents = 2}));
  const SenseProfileId senses = insist(world.senses().add_profile({.cone_degrees = 360}));
  const Result<BehaviorId> id = world.minds().add(*behavior);
  if (!id) return {};  // It may need leaves of a game.
  const AgentId agent = insist(world.add_agent({.senses = senses, .behavior = *id}));
  insist(world.add_agent({.position = {1, 0, 1}, .faction = 1, .senses = senses, .behavior = *id}));
  step(world, 4);
  insist(world.minds().post(agent, Name("hit")));
  step(world, 2);
  insist(world.load(insist(world.save())));
  insist(world.remove_agent(agent));
  return {};
}

Result<Behavior> compile_text(Input input) {
  const Result<TreeDocument> document =
      parse_trees({reinterpret_cast<const char*>(input.data()), input.size()}, "no-folder/tree.xml");
  THRONG_TRY(document.status());
  static const NodeCatalog catalog;
  return compile(*document, catalog, {.stub_unknown = true});
}

std::vector<Bytes> xml_seeds() {
  return {source_file("tests/kernel/behavior/data/soldier.xml"), source_file("tests/hard_use/depot.xml"),
          source_file("samples/scenes/guards.xml"), source_file("samples/scenes/sentries.xml")};
}

std::string xml_words() {
  std::string words =
      "Action Condition Control Decorator SubTree SubTreePlus SequenceStar TreeNodesModel include path "
      "input_port "
      "output_port inout_port default type _autoremap __shared_blackboard _failureIf _successIf _skipIf "
      "_while "
      "_onSuccess _onFailure _onHalted _post true false SUCCESS FAILURE RUNNING SKIPPED ";
  const NodeCatalog catalog;
  for (const NodeModel* model : catalog.models()) {
    words += model->id + " ";
    for (const PortModel& port : model->ports) words += port.name + " " + port.fallback + " ";
  }
  return words;
}

std::vector<Bytes> bytecode_seeds() {
  std::vector<Bytes> seeds{source_file("tests/kernel/behavior/data/soldier-v1.bt")};
  for (const Behavior& tree : depot_trees()) seeds.push_back(tree.to_bytes());
  return seeds;
}

Status walk_on(const Result<NavMesh>& mesh) {
  THRONG_TRY(mesh.status());
  Result<NavQuery> query = NavQuery::create(*mesh);
  Result<World> world = create_world(
      {.max_agents = 2}, {.meshes = {*mesh}, .quick_search_nodes = 64, .max_obstacles = 1, .max_links = 1});
  if (!query || !world) return {};
  const Result<Vec3> from = query->random_point(), to = query->random_point();
  if (!from || !to) return {};
  static_cast<void>(query->path(*from, *to, true));
  static_cast<void>(query->ray(*from, *to));
  if (const Result<AgentId> agent = world->add_agent({.position = *from, .body = {.speed = 20}}))
    static_cast<void>(world->move_to(*agent, *to, {.accept_nearest = true}));
  static_cast<void>(navigation(*world)->add_obstacle({.position = *to}));
  const SightRay ray = {*from + Vec3{0, 1, 0}, *to};
  std::uint8_t clear = 0;
  static_cast<void>(world->senses().test_rays({&ray, 1}, {&clear, 1}));
  step(*world, 3);
  return {};
}

std::vector<Bytes> navmesh_seeds() {
  const Geometry room = insist(parse_geometry(source_file("tests/fuzz/seeds/room.map"), "room.map"));
  return {source_file("tests/navmesh/io/version-1.navmesh"), depot_navigation().meshes[1].to_bytes(),
          insist(NavMesh::bake(room, {.tile_size = 4, .level_sight = true})).to_bytes(),
          insist(depot_navigation().meshes[1].without_tiles()).to_bytes()};
}

Status read_chunk(Input input) {
  const Result<NavChunk> chunk = NavChunk::from_bytes(resealed(input));
  THRONG_TRY(chunk.status());
  insist(insist(NavChunk::from_bytes(chunk->to_bytes())).hash() == chunk->hash(), "saving changed a chunk");
  World& world = busy_depot();
  const std::uint64_t before = world.state_hash();
  if (const Status added = navigation(world)->add_chunk(*chunk); !added) {
    insist(world.state_hash() == before, "a refused chunk changed the world");
    return added;
  }
  step(world, 3);
  insist(navigation(world)->remove_tiles(chunk->region()));
  step(world, 1);
  return {};
}

std::vector<Bytes> chunk_seeds() { return {depot_chunks()[1].to_bytes(), depot_chunks()[9].to_bytes()}; }

/// The depot as a tile set, and its first tile alone.
std::vector<Bytes> mset_seeds() {
  const DetourMesh owner = insist(to_detour(depot_navigation().meshes[1]));
  const dtNavMesh& detour = *owner;
  const auto data_of = [&](int tile) {
    return std::as_bytes(std::span(detour.getTile(tile)->data, detour.getTile(tile)->dataSize));
  };
  constexpr int kTiles = 3;
  Writer writer("TESM", 1);
  writer.put(kTiles);
  writer.put_bytes(std::as_bytes(std::span(detour.getParams(), 1)));
  for (int tile = 0; tile < kTiles; ++tile) {
    writer.put(static_cast<std::uint32_t>(detour.getTileRef(detour.getTile(tile))));
    writer.put(static_cast<std::uint32_t>(data_of(tile).size()));
    writer.put_bytes(data_of(tile));
  }
  Bytes set = writer.finish();
  set.resize(set.size() - sizeof(std::uint64_t));  // The format has no checksum.
  return {set, Bytes(data_of(0).begin(), data_of(0).end())};
}

Status read_level(Input input, const char* path) {
  const Result<Geometry> level = parse_geometry(input, path);
  THRONG_TRY(level.status());
  for (const std::uint32_t index : level->indices)
    insist(index < level->vertices.size(), "an index is out of range");
  // A large level takes too long to bake.
  for (const Vec3 vertex : level->vertices) {
    if (std::abs(vertex.x) > 40 || std::abs(vertex.z) > 40) return {};
  }
  static_cast<void>(walk_on(NavMesh::bake(*level, {.cell = 1, .level_sight = true})));
  return {};
}

Status read_gltf(Input input) { return read_level(input, "no-folder/level.gltf"); }

std::vector<Bytes> seeds_named(std::initializer_list<std::string> names) {
  std::vector<Bytes> seeds;
  for (const std::string& name : names) seeds.push_back(source_file("tests/fuzz/seeds/" + name));
  return seeds;
}

std::vector<Bytes> obj_seeds() {
  return {source_file("samples/scenes/storeys.obj"), source_file("samples/scenes/door.obj"),
          source_file("tests/fuzz/seeds/floor.obj")};
}

}  // namespace

std::vector<FuzzedReader> library_readers() {
  return {
      {"save", read_save, save_seeds},
      {"bytecode", [](Input input) { return run_behavior(Behavior::from_bytes(resealed(input))); },
       bytecode_seeds},
      {"navmesh", [](Input input) { return walk_on(NavMesh::from_bytes(resealed(input))); }, navmesh_seeds},
      {"chunk", read_chunk, chunk_seeds},
      {"xml", [](Input input) { return run_behavior(compile_text(input)); }, xml_seeds, xml_words()},
      {"mset", [](Input input) { return walk_on(NavMesh::from_bytes(input)); }, mset_seeds},
      {"obj", [](Input input) { return read_level(input, "level.obj"); }, obj_seeds,
       "v vt vn f l o g usemtl"},
      {"map", [](Input input) { return read_level(input, "level.map"); },
       [] { return std::vector<Bytes>{source_file("tests/fuzz/seeds/room.map")}; }},
      {"gltf", read_gltf,
       [] {
         return seeds_named({"floor.gltf", "floor.glb", "deformed.gltf"});
       },
       "normalized byteOffset byteStride extensions extensionsRequired extras images mimeType skins joints "
       "animations targets weights VEC2 VEC4 MAT4 true null minVersion"},
      {"meshopt", read_gltf,
       [] {
         return seeds_named({"meshopt.glb", "meshopt.gltf"});
       },
       "filter NONE OCTAHEDRAL QUATERNION EXPONENTIAL INDICES"},
      {"draco", read_gltf,
       [] {
         return seeds_named({"draco.glb", "draco-skinned.glb"});
       }},
  };
}

}  // namespace throng::test
