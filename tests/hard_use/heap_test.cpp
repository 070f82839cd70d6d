// The C++ heap fails at one allocation of a call after another. Where a call makes many, a sample of them
// fails; THRONG_HEAP_FAILURES=N sets its size.
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <pugixml.hpp>

#include "base/heap_guard.hpp"
#include "base/random.hpp"
#include "base/stream.hpp"
#include "tests/hard_use/depot.hpp"
#include "tests/hard_use/failing_heap.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/floors.hpp"
#include "throng/bake_report.hpp"
#include "throng/detour.hpp"
#include "throng/file.hpp"
#include "throng/import.hpp"
#include "throng/nav_query.hpp"
#include "throng/navmesh.h"
#include "throng/rehearsal.hpp"

namespace throng::test {
namespace {

using Bytes = std::vector<std::byte>;

/// An exception that reaches it ends the program.
class StrictScheduler final : public Scheduler {
 public:
  std::uint32_t worker_count() const override { return 2; }
  void run(std::uint32_t count, Task task, void* context) noexcept override {
    while (count-- > 0) task(context, count);
  }
};
StrictScheduler strict;

template <typename Call>
auto under(HeapFailure failure, const Call& call, std::size_t least_size = 0) {
  const FailingHeap heap(failure, least_size);
  return call();
}

/// Calls attempt(failure) for the allocations of the last call that was made under(), and checks for leaks.
void for_each_failure(const std::function<void(HeapFailure)>& attempt) {
  constexpr std::int64_t kEnds = 8;  // A call's first and last allocations are each of their own kind.
  const char* wanted = std::getenv("THRONG_HEAP_FAILURES");
  const std::int64_t count = heap_calls();
  const std::int64_t stride = 1 + count / std::max(wanted != nullptr ? std::atoi(wanted) : 50, 1);
  ASSERT_GT(count, 0);
  Random random(count);
  for (std::int64_t call = 0; call < count; ++call) {
    if (call >= kEnds && call < count - kEnds && random.below(stride) != 0) continue;
    for (const bool lasting : {false, true}) {
      SCOPED_TRACE("allocation " + std::to_string(call) + " of " + std::to_string(count) +
                   (lasting ? ", and all later" : ""));
      const std::int64_t blocks = heap_blocks();
      attempt({call, lasting});
      if (::testing::Test::HasFailure()) return;
      ASSERT_EQ(heap_blocks(), blocks) << "leaked";
    }
  }
}

/// For a call that makes something new. It may also get by without the memory, as a stable sort does.
template <typename Make, typename Digest>
void check_making(const char* name, const Make& make, const Digest& digest, std::size_t least_size = 0) {
  SCOPED_TRACE(name);
  const auto wanted = digest(must(make()));
  ASSERT_OK(under({}, make, least_size));
  int refusals = 0;
  for_each_failure([&](HeapFailure failure) {
    auto made = under(failure, make, least_size);
    refusals += made ? 0 : 1;
    ASSERT_TRUE(made ? ::testing::AssertionResult(digest(*std::move(made)) == wanted)
                     : fails(made, StatusCode::out_of_memory));
  });
  EXPECT_GT(refusals, 0);
}

template <typename Values>
std::uint64_t hash_of(const Values& values) {
  return hash_bytes(std::as_bytes(std::span(values)));
}

const auto own_hash = [](const auto& made) { return made.hash(); };

// Worlds

constexpr std::uint32_t kAgents = 8;
constexpr Vec3 kHall{5, 0, 12}, kIsland{29, 0, 5};

/// The state, and the ground that follows from it, which the state hash does not see.
std::uint64_t digest(const World& world) {
  std::uint64_t hash = world.state_hash();
  for (const std::uint32_t mesh : {0, 1}) {
    for (const NavPolygon& polygon : navigation(world)->polygons(mesh))
      hash = mix(hash + hash_of(polygon.corners));
  }
  NavQuery query = must(NavQuery::create(world));
  const Result<Path> path = query.path({5, 0, 1}, kIsland, true);
  return mix(hash + (path ? hash_of(path->corners) + static_cast<std::uint64_t>(path->cost * 100) : 0));
}

void step(World& world, int steps) {
  for (int count = 0; count < steps; ++count) insist(world.step(0.05F));
}

void rebuild_all_tiles(World& world) {
  while (navigation(world)->pending_tiles() > 0) step(world, 1);
}

/// With carved tiles, and an agent on the first link.
World busy_world() {
  World world = depot_world({.max_agents = kAgents + 1, .scheduler = &strict});
  fill_depot(world, kAgents);
  const AgentId walker = must(world.add_agent({.position = {22.9F, 0, 4}}));
  insist(world.move_to(walker, kIsland));
  while (!navigation(world)->crossing(walker)) step(world, 1);
  return world;
}

/// The same at a time when it has other obstacles, links, filters and areas.
World changed_world() {
  World world = busy_world();
  Navigation& ground = *navigation(world);
  insist(ground.remove_obstacle({0, 1}));
  insist(ground.add_obstacle({.position = kHall}));
  rebuild_all_tiles(world);
  insist(ground.add_obstacle({.position = {20, 0, 10}}));
  insist(ground.remove_link({0, 1}));
  insist(ground.add_filter({}));
  insist(ground.set_area_open(1, false));
  return world;
}

Bytes image_of(const World& world) {
  Bytes image(world.rollback_size());
  insist(world.take_rollback(image));
  return image;
}

/// A refused call leaves the world as if it had not been made, and can be made again.
void check_change(const char* name, const std::function<Status(World&)>& call,
                  const std::function<World()>& make_world = busy_world) {
  SCOPED_TRACE(name);
  const auto go_on = [&](World& world) {
    step(world, 2);
    const std::uint64_t without = digest(world);
    insist(call(world));
    step(world, 2);
    return mix(without + digest(world));
  };
  World untouched = make_world(), changed = make_world();
  const std::uint64_t before = digest(untouched), later = go_on(untouched);
  ASSERT_OK(under({}, [&] { return call(changed); }));
  const std::uint64_t after = digest(changed);
  int refusals = 0;
  for_each_failure([&](HeapFailure failure) {
    World world = make_world();
    const Status status = under(failure, [&] { return call(world); });
    ASSERT_EQ(digest(world), status ? after : before);
    if (status) return;
    ++refusals;
    ASSERT_TRUE(fails(status, StatusCode::out_of_memory));
    ASSERT_EQ(go_on(world), later);
  });
  EXPECT_GT(refusals, 0);
}

TEST(FailedHeap, InMakingOrSavingAWorld) {
  const NavigationDef& ground = depot_navigation();
  check_making(
      "create_world", [&] { return create_world({.max_agents = kAgents, .scheduler = &strict}, ground); },
      digest);
  const World world = changed_world();
  check_making(
      "save", [&] { return world.save(); }, hash_of<Bytes>);
}

TEST(FailedHeap, IsNotMetByTheStateHashOrByARollbackThatLeavesTheGroundAlone) {
  World world = busy_world();
  const std::uint64_t before = world.state_hash();
  Bytes image(world.rollback_size());
  EXPECT_OK(under({0, true}, [&] { return world.take_rollback(image); }));
  step(world, 3);
  EXPECT_OK(under({0, true}, [&] { return world.restore_rollback(image); }));
  EXPECT_EQ(under({0, true}, [&] { return world.state_hash(); }), before);
}

TEST(FailedHeap, InMakingOrStreamingChunks) {
  const NavMesh& level = depot_navigation().meshes[0];
  const NavChunk& bridge = depot_chunks()[4];
  const Bytes file = bridge.to_bytes();
  const Geometry floor = floors({{0, 0, 6, 6}});
  const Bounds corner{{1, 0, 1}, {2, 0, 2}};
  check_making(
      "without_tiles", [&] { return level.without_tiles(); }, own_hash);
  check_making(
      "cut", [&] { return NavChunk::cut(level, corner); }, own_hash);
  check_making(
      "bake", [&] { return NavChunk::bake(level, corner, floor); }, own_hash);
  check_making(
      "from_bytes", [&] { return NavChunk::from_bytes(file); }, own_hash);
  check_change("add_chunk", [&](World& world) { return navigation(world)->add_chunk(bridge); });
  check_change("remove_tiles", [&](World& world) { return navigation(world)->remove_tiles({kHall, kHall}); });
}

TEST(FailedHeap, InChangingFiltersAreasOrLinks) {
  AreaFilter dry;
  dry.allowed = 1;
  check_change("add_filter", [&](World& world) { return navigation(world)->add_filter(dry).status(); });
  check_change("set_filter", [&](World& world) { return navigation(world)->set_filter({}, dry); });
  check_change("set_area_open", [](World& world) { return navigation(world)->set_area_open(1, false); });
  check_change("add_link", [](World& world) {
    return navigation(world)->add_link({kHall, kIsland}).status();
  });
  check_change("remove_link", [](World& world) { return navigation(world)->remove_link({0, 1}); });
}

TEST(FailedHeap, InChangingObstacles) {
  const auto add = [](World& world) { return navigation(world)->add_obstacle({.position = kHall}).status(); };
  check_change("the first add_obstacle", add, [] { return depot_world({.max_agents = 1}); });
  check_change("add_obstacle", add);
  check_change("move_obstacle", [](World& world) { return navigation(world)->move_obstacle({0, 1}, kHall); });
  check_change("remove_obstacle", [](World& world) { return navigation(world)->remove_obstacle({0, 1}); });
}

TEST(FailedHeap, InRestoringOrLoading) {
  const Bytes image = image_of(changed_world()), file = must(changed_world().save());
  const auto load = [&](World& world) { return world.load(file).status(); };
  check_change("restore_rollback", [&](World& world) { return world.restore_rollback(image); });
  check_change("load", load);
  check_change("load on another level", load, [] {
    NavigationDef ground = depot_navigation();
    ground.meshes[1] = ground.meshes[0];
    World world = must(create_world({.max_agents = kAgents + 1}, ground));
    insist(set_up_depot(world));
    return world;
  });
}

TEST(FailedHeap, InAStepMovesTheAgentsAndLeavesTheTilesPending) {
  for (const bool carved_before : {false, true}) {
    const auto make_world = [&] {
      World world = carved_before ? busy_world() : depot_world({.max_agents = kAgents, .scheduler = &strict});
      if (!carved_before) fill_depot(world, kAgents);
      insist(navigation(world)->add_obstacle({.position = kHall}));
      return world;
    };
    World undisturbed = make_world();
    ASSERT_OK(under({}, [&] { return undisturbed.step(0.05F); }));
    const std::uint32_t pending = navigation(undisturbed)->pending_tiles();
    const std::uint64_t after = digest(undisturbed);
    rebuild_all_tiles(undisturbed);
    int refusals = 0;
    for_each_failure([&](HeapFailure failure) {
      World world = make_world();
      const std::uint64_t places = hash_of(world.columns().x);
      const Bytes image = image_of(world);
      const Status status = under(failure, [&] { return world.step(0.05F); });
      if (!status) {
        ++refusals;
        ASSERT_TRUE(fails(status, StatusCode::out_of_memory, "tiles stay pending"));
        ASSERT_GT(navigation(world)->pending_tiles(), pending);
        ASSERT_NE(hash_of(world.columns().x), places);
        ASSERT_EQ(first_fault(world), "");

        // Its ground is still just what follows from its state.
        World twin = depot_world({.max_agents = kAgents + 1});
        ASSERT_OK(twin.load(must(world.save())));
        ASSERT_EQ(digest(world), digest(twin));
        rebuild_all_tiles(world);
        rebuild_all_tiles(twin);
        ASSERT_EQ(digest(world), digest(twin));
        ASSERT_EQ(navigation(world)->polygons().size(), navigation(undisturbed)->polygons().size());

        ASSERT_OK(world.restore_rollback(image));
        step(world, 1);
      }
      ASSERT_EQ(digest(world), after);
    });
    EXPECT_GT(refusals, 0);
  }
}

TEST(FailedHeap, InAQuery) {
  const World world = busy_world();
  AreaFilter dry;
  dry.allowed = 1;
  // A refused call is made again, and must then give what it would have.
  const auto ask = [&](const std::function<Result<NavQuery>()>& create) {
    const auto answers = [&]() -> Result<std::uint64_t> {
      Result<NavQuery> query = create();
      THRONG_TRY(query.status());
      const auto twice = [](const auto& call) {
        auto first = call();
        return first.status().code() == StatusCode::out_of_memory ? call() : first;
      };
      const Result<Path> walk = twice([&] { return query->wander_path(kHall, {.range = 20}); });
      THRONG_TRY(walk.status());
      const std::uint64_t hash = hash_of(walk->corners);
      const Result<Path> path = twice([&] { return query->path(kHall, kIsland, true); });
      THRONG_TRY(path.status());
      Vec3 points[4];
      THRONG_TRY(twice([&] { return query->wander(kHall, {}, points); }).status());
      return hash + hash_of(path->corners) + hash_of(path->links) + hash_of(points);
    };
    check_making("NavQuery", answers, std::identity());
  };
  ask([&] { return NavQuery::create(world); });
  ask([&] { return NavQuery::create(depot_navigation().meshes[0], dry); });
}

// Meshes and files

const Geometry& yard() {
  static const Geometry level = floors({{0, 0, 6, 6}, {6, 2, 12, 4, 0, 1}});
  return level;
}

Result<NavMesh> bake_yard() {
  return NavMesh::bake(yard(), {.cell = 0.4F, .tile_size = 7, .scheduler = &strict});
}

TEST(FailedHeap, InExplainingABake) {
  const Geometry level = floors({{0, 0, 3, 2}, {3, 0, 5, 2, 0.7F, 0.7F}});
  const BakeDef def{.scheduler = &strict};
  const NavMesh mesh = must(NavMesh::bake(level, def));
  check_making(
      "explain_bake", [&] { return explain_bake(mesh, level, def); },
      [](const BakeReport& made) { return made.gaps.at(0).measured; });
}

TEST(FailedHeap, InBakingLoadingOrConvertingAMesh) {
  check_making("bake", bake_yard, own_hash);
  const NavMesh mesh = must(bake_yard());
  const Bytes file = mesh.to_bytes();
  check_making(
      "from_bytes", [&] { return NavMesh::from_bytes(file, &strict); }, own_hash);
  const DetourMesh detour = must(to_detour(mesh));
  check_making(
      "adopt_detour", [&] { return adopt_detour(*detour, &strict); }, own_hash);
  check_making(
      "to_detour", [&] { return to_detour(mesh); },
      [](const DetourMesh& made) { return must(adopt_detour(*made)).hash(); });
}

TEST(FailedHeap, InSavingLeavesTheOldFileAlone) {
  const NavMesh mesh = must(bake_yard());
  const std::string path = ::testing::TempDir() + "throng-heap-" + std::to_string(getpid()) + ".navmesh";
  const Bytes old(3);
  const auto save = [&] { return mesh.save(path.c_str()); };
  ASSERT_OK(write_file(path.c_str(), old));
  ASSERT_OK(under({}, save));
  for_each_failure([&](HeapFailure failure) {
    ASSERT_OK(write_file(path.c_str(), old));
    ASSERT_TRUE(fails(under(failure, save), StatusCode::out_of_memory));
    ASSERT_EQ(must(read_file(path.c_str())), old);
    ASSERT_FALSE(std::filesystem::exists(path + ".partial"));
  });
  ASSERT_OK(save());
  check_making(
      "load", [&] { return NavMesh::load(path.c_str()); }, own_hash);
  std::filesystem::remove(path);
}

TEST(FailedHeap, InImporting) {
  const auto shape = [](const Geometry& level) { return hash_of(level.vertices) + hash_of(level.indices); };
  for (const char* name : {"floor.obj", "room.map"}) {
    const std::string path = source_path("tests/fuzz/seeds/") + name;
    check_making(
        name, [&] { return load_geometry(path.c_str()); }, shape);
    check_making(
        name, [&] { return load_level(path.c_str(), {.cell = 0.5F}); }, own_hash);
  }
  // The JSON parser asks for small blocks in its destructors, where no failure can be caught.
  constexpr std::size_t kLarge = 4096;
  Bytes gltf = must(read_file(source_path("tests/fuzz/seeds/floor.gltf").c_str()));
  const std::string note = "\"extras\": \"" + std::string(4 * kLarge, 'x') + "\",";
  const auto bytes = std::as_bytes(std::span(note));
  gltf.insert(gltf.begin() + 1, bytes.begin(), bytes.end());
  check_making(
      "glTF", [&] { return parse_geometry(gltf, "floor.gltf"); }, shape, kLarge);
}

// Trees

TEST(FailedHeap, InCompilingOrLoadingATree) {
  const std::string path = source_path("tests/hard_use/depot.xml");
  const NodeCatalog catalog;
  const CompileOptions options{.main_tree = "Guard"};
  check_making(
      "load_trees", [&] { return load_trees(path); }, [](const TreeDocument& made) { return to_xml(made); });
  const TreeDocument document = must(load_trees(path));
  const auto saved = [](const Behavior& made) { return made.to_bytes(); };
  check_making(
      "compile", [&] { return compile(document, catalog, options); }, saved);
  check_making(
      "load_behavior", [&] { return load_behavior(path, catalog, options); }, saved);
  const std::string including = "<root BTCPP_format='4'><include path='" + path + "'/></root>";
  check_making(
      "compile_xml", [&] { return compile_xml(including, catalog, options); }, saved);
  const Bytes bytecode = depot_trees()[0].to_bytes();
  check_making(
      "Behavior::from_bytes", [&] { return Behavior::from_bytes(bytecode); }, saved);
}

TEST(FailedHeap, InChangingACatalogOrARehearsal) {
  const NodeModel model{.id = "OpenTheHeavyDoorSlowly", .ports = {{.name = "door"}}};
  const auto extend = [&](NodeCatalog& catalog) {
    const Status declared = catalog.declare("the number of doors", ValueType::integer);
    return declared ? catalog.add(model) : declared;
  };
  NodeCatalog extended;
  ASSERT_OK(under({}, [&] { return extend(extended); }));
  for_each_failure([&](HeapFailure failure) {
    NodeCatalog catalog;
    ASSERT_TRUE(fails(under(failure, [&] { return extend(catalog); }), StatusCode::out_of_memory));
    ASSERT_EQ(catalog.models().size() + 1, extended.models().size());
    ASSERT_OK(extend(catalog));
  });

  const TreeDocument document =
      must(parse_trees("<root><BehaviorTree ID='A'><Knock/></BehaviorTree></root>"));
  const RehearsalDef def{.scripted = {{"Knock", "F"}}};
  const ScriptedLeaf longer{"Knock", std::string(40, 'S')};
  const auto rehearse = [&](HeapFailure failure) {
    TreeDocument trees = document;
    NodeCatalog catalog;
    return under(failure, [&] {
      Result<Rehearsal> made = Rehearsal::create(std::move(trees), std::move(catalog), def);
      return made ? made->script(longer) : made.status();
    });
  };
  ASSERT_OK(rehearse({}));
  for_each_failure(
      [&](HeapFailure failure) { ASSERT_TRUE(fails(rehearse(failure), StatusCode::out_of_memory)); });
}

// Other ways to the heap

TEST(FailedHeap, ThroughTheCApi) {
  const Bytes file = must(bake_yard()).to_bytes();
  const auto play = [&]() -> Result<std::uint64_t> {
    ThrongNavMesh* mesh = nullptr;
    ThrongWorld* world = nullptr;
    ThrongBuffer* buffer = nullptr;
    ThrongObstacleDef crate;
    throng_obstacle_def_init(&crate, sizeof crate);
    crate.position = {3, 0, 3};
    ThrongObstacle obstacle;
    ThrongError error;
    const bool done =
        throng_navmesh_from_bytes(file.data(), file.size(), nullptr, &mesh, &error) == THRONG_OK &&
        throng_world_create_on_meshes(nullptr, nullptr, &mesh, 1, &world, &error) == THRONG_OK &&
        throng_obstacle_add(world, &crate, &obstacle, &error) == THRONG_OK &&
        throng_world_step(world, 0.05F, &error) == THRONG_OK &&
        throng_navmesh_to_bytes(mesh, &buffer, &error) == THRONG_OK;
    const std::uint64_t hash = throng_world_state_hash(world) + throng_buffer_size(buffer);
    throng_buffer_destroy(buffer);
    throng_world_destroy(world);
    throng_navmesh_destroy(mesh);
    if (done) return hash;
    return Status::error(static_cast<StatusCode>(error.status), "%s", error.message);
  };
  check_making("C", play, std::identity());
}

void* take_block(std::size_t size) { return ::operator new(size, std::nothrow); }
void give_block(void* block) { ::operator delete(block); }

/// Large blocks are few among all, so a sample of all would miss them.
TEST(FailedHeap, InABakesGridOrPugixml) {
  constexpr std::size_t kLarge = 1024;
  check_making("bake", bake_yard, own_hash, kLarge);

  const std::string path = source_path("tests/hard_use/depot.xml");
  pugi::set_memory_management_functions(take_block, give_block);
  check_making(
      "load_trees", [&] { return load_trees(path); }, [](const TreeDocument& made) { return to_xml(made); },
      kLarge);
  const TreeDocument document = must(load_trees(path));
  const auto write = [&] { return guard_heap([&] { return Result(to_xml(document)); }); };
  check_making("to_xml", write, std::identity(), kLarge);
  pugi::set_memory_management_functions(std::malloc, std::free);
}

}  // namespace
}  // namespace throng::test
