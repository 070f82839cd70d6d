// Tiles that come and go under a live world.
#include <map>
#include <set>

#include "agents/mesh_navigator.hpp"
#include "tests/navmesh/fixtures.hpp"
#include "tests/navmesh/levels/generator.hpp"

namespace throng::test {
namespace {

Bounds square(float x, float z, float side) { return {{x, 0, z}, {x + side, 0, z + side}}; }

/// Two banks, x up to 22 and from 28, and on request a bridge between them at z = 5.
Geometry banks(bool with_bridge) {
  std::vector<Slab> slabs{{0, 0, 22, 10}, {28, 0, 50, 10}};
  if (with_bridge) slabs.push_back({22, 3, 28, 7});
  return geometry_of(slabs);
}

NavMesh river(float radius = 0.3F) {
  return must(NavMesh::bake(banks(false), {.radius = radius, .cell = 0.25F, .tile_size = 10}));
}
NavChunk river_tile(const NavMesh& level, bool with_bridge) {
  return must(NavChunk::bake(level, square(20, 0, 10), banks(with_bridge)));
}
constexpr Vec3 kWestBank{5, 0, 5}, kEastBank{45, 0, 5};

std::vector<EventKind> kinds_until_next_step(World& world) {
  EXPECT_OK(world.step(kTick));
  std::vector<EventKind> kinds;
  for (const Event& event : world.events()) kinds.push_back(event.kind);
  return kinds;
}

TEST(Streaming, RegionsBakedApartJoinAsOneBakeDoes) {
  const GeneratedLevel level = generate_level(3);
  const BakeDef def{.tile_size = 12};
  const NavMesh whole = must(NavMesh::bake(level.geometry, def));
  const NavMesh index = must(NavMesh::from_bytes(must(whole.without_tiles()).to_bytes()));
  World world = world_on(index);
  const auto [low, high] = index.grid();
  const float side = 2 * index.tile_size();
  for (int column = 0; low.x + column * side < high.x - 1; ++column) {
    for (int row = 0; low.z + row * side < high.z - 1; ++row) {
      const Bounds region = square(low.x + column * side, low.z + row * side, side);
      const NavChunk chunk = must((column + row) % 2 == 0 ? NavChunk::bake(index, region, level.geometry, def)
                                                          : NavChunk::cut(whole, region));
      ASSERT_OK(navigation(world)->add_chunk(must(NavChunk::from_bytes(chunk.to_bytes()))));
    }
  }
  const Mesh& joined = static_cast<MeshNavigator*>(navigation(world))->navmesh.graph(0).mesh();
  for (std::size_t tile = 0; tile < joined.tiles.size(); ++tile) {
    const Tile &ours = *joined.tiles[tile], &theirs = *data_of(whole).mesh.tiles[tile];
    EXPECT_TRUE(std::ranges::equal(ours.portals, theirs.portals, [](const Portal& a, const Portal& b) {
      return a.to == b.to && a.a == b.a && a.b == b.b;
    })) << tile;
  }
  const NavQuery query = must(NavQuery::create(world));
  for (const Landmark& landmark : level.landmarks) {
    const Landmark& first = level.landmarks[0];
    EXPECT_EQ(must(query.reachable(first.position, landmark.position)), first.part == landmark.part)
        << landmark.name;
  }
}

/// A level of open, muddy and missing squares, in tiles of two by two.
class Squares {
 public:
  static constexpr int kTiles = 8, kSide = 2 * kTiles;
  static constexpr float kWidth = 8;
  static constexpr std::uint8_t kMud = 3;

  explicit Squares(std::uint64_t seed) : random_(seed) {
    for (int tile = 0; tile < kTiles * kTiles; ++tile) shuffle(tile);
    whole_.emplace(must(NavMesh::bake(geometry(false), def_)));
  }

  const NavMesh& whole() const { return *whole_; }
  NavMesh fresh_bake() const { return must(NavMesh::bake(geometry(true), def_)); }

  void change(Navigation& ground) {
    const int tile = static_cast<int>(random_.below(kTiles * kTiles));
    const std::uint32_t roll = random_.below(4);
    unloaded_[tile] = roll == 0;
    if (roll == 0) {
      ASSERT_OK(ground.remove_tiles(region_of(tile)));
      return;
    }
    if (roll == 1) shuffle(tile);
    // Erosion carries a change into the tiles round it.
    for (int other = 0; other < kTiles * kTiles; ++other) {
      const bool is_near =
          std::abs(other % kTiles - tile % kTiles) <= 1 && std::abs(other / kTiles - tile / kTiles) <= 1;
      if (other != tile && (roll != 1 || !is_near)) continue;
      changed_[other] |= roll == 1;
      if (unloaded_[other]) continue;
      ASSERT_OK(ground.add_chunk(chunks_.emplace_back(
          must(changed_[other] ? NavChunk::bake(whole(), region_of(other), geometry(false))
                               : NavChunk::cut(whole(), region_of(other))))));
    }
  }
  std::span<const NavChunk> chunks() const { return chunks_; }
  const BakeDef& def() const { return def_; }

  Geometry geometry(bool only_loaded) const {
    std::vector<Slab> slabs;
    for (int at = 0; at < kSide * kSide; ++at) {
      const int column = at % kSide, row = at / kSide;
      if (areas_[at] == kUnwalkable || (only_loaded && unloaded_[row / 2 * kTiles + column / 2])) continue;
      slabs.push_back(
          {column * kWidth, row * kWidth, (column + 1) * kWidth, (row + 1) * kWidth, 0, areas_[at]});
    }
    return geometry_of(slabs);
  }

 private:
  static Bounds region_of(int tile) {
    const int row = tile / kTiles;
    return square(2 * kWidth * (tile % kTiles), 2 * kWidth * row, 2 * kWidth);
  }

  void shuffle(int tile) {
    for (const int place : {0, 1, kSide, kSide + 1}) {
      const int at = tile / kTiles * 2 * kSide + tile % kTiles * 2 + place;
      const bool is_corner = at == 0 || at == kSide * kSide - 1;
      areas_[at] = !is_corner && random_.below(100) < 28 ? kUnwalkable : random_.below(6) == 0 ? kMud : 0;
    }
  }

  Random random_;
  BakeDef def_{.radius = 0.25F, .cell = 0.5F, .tile_size = 2 * kWidth};
  std::optional<NavMesh> whole_;
  std::array<std::uint8_t, std::size_t{kSide} * kSide> areas_{};
  std::array<bool, std::size_t{kTiles} * kTiles> unloaded_{}, changed_{};
  std::vector<NavChunk> chunks_;
};

TEST(Streaming, RandomChangesGiveThePathsOfAFreshBake) {
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    Squares level(seed);
    World world = world_on(level.whole());
    NavQuery ours = must(NavQuery::create(world));
    for (const int changes : {3, 10, 40}) {
      for (int change = 0; change < changes; ++change) level.change(*navigation(world));
      NavQuery fresh = must(NavQuery::create(level.fresh_bake()));
      double ratios = 0, paths = 0;
      for (int pair = 0; pair < 200; ++pair) {
        const Vec3 from = must(fresh.random_point()), to = must(fresh.random_point());
        const Path wanted = must(fresh.path(from, to)), found = must(ours.path(from, to));
        ASSERT_EQ(found.status == RouteStatus::complete, wanted.status == RouteStatus::complete) << seed;
        if (wanted.status != RouteStatus::complete) continue;
        ratios += std::abs(found.length / wanted.length - 1);
        ++paths;
      }
      EXPECT_LT(ratios / paths, 0.02) << seed;
    }
  }
}

TEST(Streaming, RoutesEndAsNearToTheirGoalsAsAnyGroundAllows) {
  int at_frontier = 0, partial = 0;
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    Squares level(seed);
    World world = world_on(level.whole());
    auto& ground = static_cast<MeshNavigator&>(*navigation(world));
    for (int change = 0; change < 30; ++change) level.change(ground);
    const FilteredView& view = ground.navmesh.view(0, AreaFilterId::standard);
    const NavGraph& graph = view.graph();
    Random random(seed);
    for (int pair = 0; pair < 300; ++pair) {
      const PolyId start = view.regions().random_poly(graph, random);
      const Vec3 goal{random.uniform(-30, 158), 0, random.uniform(-30, 158)};
      const Destination end =
          view.destination(location_in(graph, start, flat(graph.outline(start).middle())), goal, 0, true);
      if (end.status == RouteStatus::complete) continue;
      ++(end.status == RouteStatus::unloaded ? at_frontier : partial);
      float least = 1e30F;
      graph.for_each_poly([&](PolyId poly) {
        if (!view.leads_to(view.region(start), poly)) return;
        const auto offer = [&](Vec2 at) { least = std::min(least, length(at - flat(goal))); };
        if (end.status == RouteStatus::partial) return offer(closest_in_polygon(graph, poly, flat(goal)));
        for (const auto& [index, wall] : graph.tile_data(tile_of(poly)).frontiers) {
          if (index == index_of(poly)) offer(closest_on_segment(wall.from, wall.to, flat(goal)));
        }
      });
      ASSERT_NEAR(length(flat(end.location.at - goal)), least, 0.01F) << seed << " " << pair;
    }
  }
  EXPECT_GT(std::min(at_frontier, partial), 100);
}

/// Against a flood over the polygons.
void expect_regions_as_flooded(const FilteredView& view) {
  const NavGraph& graph = view.graph();
  std::map<std::uint32_t, GroundSize> sizes;
  std::set<PolyId> seen;
  graph.for_each_poly([&](PolyId seed) {
    if (!seen.insert(seed).second) return;
    EXPECT_TRUE(sizes.emplace(view.region(seed), 0).second) << "two parts have one label";
    for (std::vector<PolyId> stack{seed}; !stack.empty();) {
      const PolyId poly = stack.back();
      stack.pop_back();
      EXPECT_EQ(view.region(poly), view.region(seed));
      if (view.access().allows(graph, poly)) sizes[view.region(seed)] += ground_size(graph.info(poly).size);
      for (const Portal& portal : graph.portals(poly)) {
        const bool joins =
            view.access().passes(graph, poly, portal.to) && view.access().passes(graph, portal.to, poly);
        if (joins && seen.insert(portal.to).second) stack.push_back(portal.to);
      }
    }
  });
  for (const auto& [region, size] : sizes) EXPECT_EQ(view.regions().size(region), size);
}

TEST(Regions, FollowManyDoorsThatCloseAtOnce) {
  constexpr int kRooms = 5, kKinds = 4;
  constexpr float kApart = 48;
  for (const std::uint64_t seed : {1, 2, 3, 4, 5, 6}) {
    Random random(seed);
    std::vector<Slab> slabs;
    const auto add_corridor = [&](float x, float z, Vec2 along) {
      const auto door = static_cast<std::uint8_t>(1 + random.below(kKinds));
      for (const auto& [from, to, area] :
           {std::tuple<float, float, std::uint8_t>{0, 23, 0}, {26, 25, door}, {28, kApart, 0}})
        slabs.push_back(
            {x + along.x * from, z + along.z * from, x + along.x * to + 3, z + along.z * to + 3, 0, area});
    };
    for (int column = 0; column < kRooms; ++column) {
      for (int row = 0; row < kRooms; ++row) {
        for (const Vec2 along : {Vec2{1, 0}, Vec2{0, 1}}) {
          if (random.below(3) > 0) add_corridor(column * kApart, row * kApart, along);
        }
      }
    }
    World world = world_on(must(NavMesh::bake(geometry_of(slabs), {.cell = 0.5F, .tile_size = 8})));
    auto& ground = static_cast<MeshNavigator&>(*navigation(world));
    for (int round = 0; round < 30; ++round) {
      ASSERT_OK(ground.set_area_open(1 + random.below(kKinds), random.below(2) == 0));
      ASSERT_OK(world.step(kTick));
      expect_regions_as_flooded(ground.navmesh.view(0, AreaFilterId::standard));
      ASSERT_FALSE(HasFailure()) << seed << " " << round;
    }
  }
}

/// Against data that is worked out from nothing.
void expect_walls_as_gathered(const NavGraph& graph) {
  for (std::uint32_t tile = 0; tile < graph.tile_count(); ++tile) {
    EXPECT_TRUE(
        std::ranges::equal(graph.tile_data(tile).walls, make_tile_data(graph.mesh(), tile).walls,
                           [](const Wall& a, const Wall& b) { return a.from == b.from && a.to == b.to; }))
        << tile;
  }
}

TEST(Streaming, AWorldFollowsFromItsStateAndNotFromItsHistory) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    Squares level(seed);
    World world = world_on(level.whole(), 300);
    Navigation& ground = *navigation(world);
    const std::vector<AgentId> agents = add_roamers(world, 300, seed);
    Random random(seed);
    const auto point = [&] { return Vec3{random.uniform(0, 128), 0, random.uniform(0, 128)}; };
    std::vector<ObstacleId> walls;
    std::vector<LinkId> links;
    for (int round = 0; round < 40; ++round) {
      World twin = world_on(level.whole(), 300);
      const std::vector<std::byte> save = must(world.save());
      for (const ChunkName& name : must(ground.missing_chunks(save))) ADD_FAILURE() << name.hash;
      for (const ChunkName& name : must(navigation(twin)->missing_chunks(save)))
        ASSERT_OK(
            navigation(twin)->add_chunk(*std::ranges::find(level.chunks(), name.hash, &NavChunk::hash)));
      ASSERT_OK(twin.load(save).status());

      const ObstacleDef wall{
          .shape = ObstacleShape::box, .position = point(), .yaw = random.uniform(0, 3), .width = 20};
      const LinkDef link{.start = point(), .end = point(), .two_way = round % 2 == 0};
      const Bounds gone = square(point().x, point().z, 1);
      std::vector<Vec3> goals(20);
      std::ranges::generate(goals, point);
      for (World* each : {&world, &twin}) {
        Navigation& its = *navigation(*each);
        const ObstacleId added = must(its.add_obstacle(wall));
        if (round % 3 == 2) {
          ASSERT_OK(its.remove_obstacle(walls[round / 3]));
        }
        const Result<LinkId> linked = its.add_link(link);
        if (round % 4 == 3 && !links.empty()) {
          ASSERT_OK(its.remove_link(links.back()));
        }
        if (round % 5 == 0) {
          ASSERT_OK(its.set_area_open(Squares::kMud, round % 2 == 1));
        }
        if (round % 4 == 0) {
          ASSERT_OK(its.remove_tiles(gone));
        }
        for (std::size_t index = 0; index < goals.size(); ++index)
          ASSERT_OK(each->move_to(agents[(round * goals.size() + index) % agents.size()], goals[index],
                                  {.accept_nearest = index % 2 == 0}));
        run_for(*each, 0.3F);
        if (each == &world) continue;
        walls.push_back(added);
        if (round % 4 == 3 && !links.empty()) links.pop_back();
        if (linked) links.push_back(*linked);
      }
      ASSERT_EQ(world.state_hash(), twin.state_hash()) << seed << " " << round;
      EXPECT_EQ(must(must(NavQuery::create(world)).random_point_in_largest_part()),
                must(must(NavQuery::create(twin)).random_point_in_largest_part()));

      level.change(ground);
      const DynamicNavMesh& navmesh = static_cast<MeshNavigator&>(ground).navmesh;
      expect_regions_as_flooded(navmesh.view(0, AreaFilterId::standard));
      if (round % 8 == 7) expect_walls_as_gathered(navmesh.graph(0));
      ASSERT_FALSE(HasFailure()) << seed << " " << round;
    }
  }
}

TEST(Streaming, ABridgeIsBuiltAndDestroyedForEverySize) {
  const NavMesh narrow = river(), wide = river(0.8F);
  World world = must(create_world({}, {.meshes = {narrow, wide}}));
  Navigation& ground = *navigation(world);
  const AgentId man = must(world.add_agent({.position = kWestBank}));
  const AgentId ox = must(world.add_agent({.position = {5, 0, 2}, .body = {.radius = 0.8F}}));
  for (const AgentId agent : {man, ox}) ASSERT_OK(world.move_to(agent, kEastBank, {.accept_nearest = true}));
  run_for(world, 20);
  EXPECT_EQ(status_of(world, man), AgentStatus::stopped_short);

  ASSERT_OK(ground.add_chunk(river_tile(narrow, true)));
  run_for(world, 25);
  EXPECT_EQ(status_of(world, man), AgentStatus::arrived);
  EXPECT_LT(position_of(world, ox).x, 22);
  ASSERT_OK(ground.add_chunk(river_tile(wide, true)));
  while (position_of(world, ox).x < 23 && world.time() < 60) ASSERT_OK(world.step(kTick));
  ASSERT_GE(position_of(world, ox).x, 23);
  ASSERT_OK(ground.add_chunk(river_tile(wide, false)));
  EXPECT_EQ(kinds_until_next_step(world), std::vector{EventKind::displaced});
  EXPECT_LT(position_of(world, ox).x, 22);
}

TEST(Streaming, ObstaclesAndLinksApplyToTilesThatComeLater) {
  const NavMesh level = must(NavMesh::unloaded({{}, {50, 0, 10}}, {.cell = 0.25F, .tile_size = 10}));
  World world = world_on(level);
  Navigation& ground = *navigation(world);
  ASSERT_OK(ground.add_link({.start = {20, 0, 5}, .end = {30, 0, 5}}).status());
  const ObstacleId gate =
      must(ground.add_obstacle({.shape = ObstacleShape::box, .position = {35, 0, 5}, .depth = 12}));
  run_for(world, 0.1F);
  EXPECT_FALSE(ground.is_loaded(kWestBank));
  ASSERT_OK(ground.add_chunk(must(NavChunk::bake(level, level.grid(), banks(false)))));
  EXPECT_TRUE(ground.is_loaded(kWestBank));
  const NavQuery query = must(NavQuery::create(world));
  EXPECT_TRUE(must(query.reachable(kWestBank, {32, 0, 5})));
  EXPECT_FALSE(must(query.reachable(kWestBank, kEastBank)));
  ASSERT_OK(ground.remove_obstacle(gate));
  rebuild_all_tiles(world);
  EXPECT_TRUE(must(query.reachable(kWestBank, kEastBank)));
}

TEST(Streaming, AgentsSleepWhereTheirGroundHasGoneAndWakeWithTheirOrders) {
  World world = world_on(plain());
  Navigation& ground = *navigation(world);
  const Vec3 start = plain().grid().low + Vec3{3, 0, 3}, goal = start + Vec3{30, 0, 0};
  const AgentId walker = add_walker(world, start, goal);
  run_for(world, 0.5F);
  const Vec3 stood = position_of(world, walker);
  const Bounds home = square(start.x - 1, start.z - 1, 2);
  ASSERT_OK(ground.remove_tiles(home));
  EXPECT_EQ(kinds_until_next_step(world), std::vector{EventKind::went_dormant});
  const AgentId late = must(world.add_agent({.position = start + Vec3{0, 0.5F, 1}}));
  ASSERT_OK(world.steer(late, {0, 0, 1}));
  run_for(world, 3);
  EXPECT_EQ(position_of(world, walker), stood);
  EXPECT_EQ(must(world.holdup(walker)).kind, HoldupKind::unloaded);
  for (const AgentId agent : {walker, late}) EXPECT_EQ(status_of(world, agent), AgentStatus::dormant);

  ASSERT_OK(ground.add_chunk(must(NavChunk::cut(plain(), home))));
  EXPECT_EQ(kinds_until_next_step(world), std::vector(2, EventKind::woke));
  walk_out(world, walker, 30);
  EXPECT_EQ(status_of(world, walker), AgentStatus::arrived);
  EXPECT_EQ(status_of(world, late), AgentStatus::steered);
  EXPECT_GT(position_of(world, late).z, start.z + 15);
}

/// Loads only what is near the agent, until it arrives. Returns the metres walked.
float travel(const NavMesh& index, const Geometry& geometry, Vec3 from, Vec3 to) {
  World world = world_on(index);
  Navigation& ground = *navigation(world);
  const AgentId agent = must(world.add_agent({.position = from, .body = {.speed = 5}}));
  EXPECT_OK(world.move_to(agent, to));
  float metres = 0;
  for (int leg = 0; leg < 20 && status_of(world, agent) != AgentStatus::arrived; ++leg) {
    const Vec3 at = position_of(world, agent);
    EXPECT_OK(ground.remove_tiles(index.grid()));
    EXPECT_OK(ground.add_chunk(must(NavChunk::bake(index, square(at.x - 10, at.z - 10, 20), geometry))));
    for (int tick = 0; tick < 300; ++tick) {
      const Vec3 before = position_of(world, agent);
      EXPECT_OK(world.step(kTick));
      metres += length(position_of(world, agent) - before);
    }
    const AgentStatus status = status_of(world, agent);
    EXPECT_TRUE(status == AgentStatus::waiting_for_ground || status == AgentStatus::arrived)
        << name_of(status);
  }
  return status_of(world, agent) == AgentStatus::arrived ? metres : kUnlimited;
}

TEST(Streaming, AgentsHeadForUnloadedGoalsAndWaitAtTheEdge) {
  // A horseshoe, whose only way from end to end starts away from the goal.
  const Geometry geometry = geometry_of({{0, 0, 80, 18}, {0, 22, 80, 40}, {72, 18, 80, 22}});
  const BakeDef def{.cell = 0.5F, .tile_size = 10};
  const NavMesh with_graph = must(must(NavMesh::bake(geometry, def)).without_tiles());
  const NavMesh without = must(NavMesh::unloaded(with_graph.grid(), def));
  EXPECT_LT(travel(without, geometry, {5, 0, 5}, {75, 0, 5}), 72);
  EXPECT_LT(travel(with_graph, geometry, {5, 0, 5}, {5, 0, 35}), 160);
}

TEST(Streaming, ALinkThatEndsJustInsideAnUnloadedTileIsClosed) {
  const NavMesh level = river();
  World world = world_on(level);
  ASSERT_OK(navigation(world)->add_link({.start = {21, 0, 5}, .end = {30.8F, 0, 5}}));
  const auto crosses = [&] { return must(must(NavQuery::create(world)).reachable(kWestBank, {29, 0, 5})); };
  EXPECT_TRUE(crosses());
  ASSERT_OK(navigation(world)->remove_tiles(square(31, 1, 8)));
  EXPECT_FALSE(crosses());
}

TEST(Streaming, OneWhoWaitsLearnsWhenAFarTileShowsThatThereIsNoWay) {
  // The goal's island has its only unloaded tile at its far end.
  const NavMesh level = bake_slabs({{0, 0, 40, 10}, {50, 0, 120, 10}}, {.cell = 0.25F, .tile_size = 10});
  World world = world_on(level);
  for (const float x : {1.0F, 111.0F}) ASSERT_OK(navigation(world)->remove_tiles(square(x, 1, 8)));
  const AgentId agent = add_walker(world, {15, 0, 5}, {55, 0, 5});
  run_for(world, 10);
  ASSERT_EQ(must(world.agent(agent)).status, AgentStatus::waiting_for_ground);
  ASSERT_OK(navigation(world)->add_chunk(must(NavChunk::cut(level, square(111, 1, 8)))));
  EXPECT_EQ(count_of(run_for(world, 1), EventKind::unreachable), 1U);
}

TEST(Streaming, SightAndMemoryFollowTheLoadedGround) {
  const Geometry slabs = geometry_of({{0, 0, 160, 160}});
  const BakeDef def{.cell = 0.5F, .tile_size = 10, .level_sight = true};
  const NavMesh level = must(NavMesh::unloaded(square(0, 0, 160), def));
  World world = world_on(level, 1, {.chunk_history = 0});
  const auto is_floor_seen_through = [&] {
    const SightRay ray{{85, 1, 85}, {85, -1, 85}};
    std::uint8_t clear = 0;
    EXPECT_OK(world.senses().test_rays({&ray, 1}, {&clear, 1}));
    return clear != 0;
  };
  const auto bytes = [&] {
    run_for(world, 0.1F);
    return static_cast<double>(world.stats().bytes);
  };
  const double empty = bytes();
  EXPECT_TRUE(is_floor_seen_through());
  ASSERT_OK(navigation(world)->add_chunk(must(NavChunk::bake(level, square(0, 0, 160), slabs, def))));
  const double loaded = bytes();
  EXPECT_FALSE(is_floor_seen_through());
  ASSERT_OK(navigation(world)->remove_tiles(square(0, 0, 160)));
  EXPECT_TRUE(is_floor_seen_through());
  EXPECT_LT(bytes() - empty, (loaded - empty) / 2);
}

TEST(Streaming, LongRoutesWithoutLandmarksAreNearlyAsShort) {
  Squares squares(5);
  const NavMesh level = must(NavMesh::unloaded(squares.whole().grid(), squares.def()));
  World world = world_on(level);
  ASSERT_OK(navigation(world)->add_chunk(must(NavChunk::bake(level, level.grid(), squares.geometry(false)))));
  NavQuery exact = must(NavQuery::create(squares.whole()));
  const std::vector<Vec3> points = random_points(squares.whole(), 60);
  float walked = 0, shortest = 0;
  for (std::size_t index = 0; index < points.size(); index += 2) {
    const AgentId agent = must(world.add_agent({.position = points[index], .body = {.speed = 3}}));
    ASSERT_OK(world.move_to(agent, points[index + 1]));
    walked += walk_out(world, agent, 200).metres;
    shortest += must(exact.path(points[index], points[index + 1])).length;
    EXPECT_EQ(status_of(world, agent), AgentStatus::arrived) << index;
    ASSERT_OK(world.remove_agent(agent));
  }
  EXPECT_LT(walked, 1.06F * shortest);
}

TEST(Streaming, RollsBackAcrossChangesWithoutCopyingTiles) {
  const NavMesh level = river();
  World world = world_on(level, 64, {.chunk_history = 60});
  Navigation& ground = *navigation(world);
  const std::size_t plain_size = world.rollback_size();
  ASSERT_OK(ground.add_chunk(river_tile(level, true)));
  EXPECT_LT(world.rollback_size(), plain_size + 100);
  add_walker(world, {18, 0, 5}, kEastBank);
  run_for(world, 4);
  std::vector<std::byte> image(world.rollback_size());
  ASSERT_OK(world.take_rollback(image));
  const auto go_on = [&] {
    run_for(world, 0.5F);
    EXPECT_OK(ground.remove_tiles(square(21, 1, 18)));
    run_for(world, 1);
    return world.state_hash();
  };
  const std::uint64_t first = go_on();
  ASSERT_OK(world.restore_rollback(image));
  EXPECT_TRUE(must(must(NavQuery::create(world)).reachable(kWestBank, kEastBank)));
  EXPECT_EQ(go_on(), first);

  run_for(world, 3);
  const std::uint64_t later = world.state_hash();
  EXPECT_TRUE(fails(world.restore_rollback(image), StatusCode::mismatch, "chunk_history"));
  EXPECT_EQ(world.state_hash(), later);
}

TEST(Streaming, ASaveNamesItsChunks) {
  const NavMesh level = river();
  const NavChunk bridge = river_tile(level, true);
  World world = world_on(level), other = world_on(level);
  ASSERT_OK(navigation(world)->add_chunk(bridge));
  const std::vector<std::byte> save = must(world.save());
  const std::uint64_t before = other.state_hash();
  EXPECT_TRUE(fails(other.load(save).status(), StatusCode::mismatch, "from (20, 0) to (30, 10)"));
  EXPECT_EQ(other.state_hash(), before);
  const std::vector<ChunkName> missing = must(navigation(other)->missing_chunks(save));
  ASSERT_EQ(missing.size(), 1U);
  EXPECT_EQ(missing[0].hash, bridge.hash());
  ASSERT_OK(navigation(other)->add_chunk(bridge));
  ASSERT_OK(other.load(save).status());
  EXPECT_EQ(other.state_hash(), world.state_hash());
}

TEST(Streaming, RefusesAChunkThatDoesNotBelongAndSaysWhy) {
  const NavMesh level = river();
  World world = world_on(level);
  const std::uint64_t before = world.state_hash();
  const auto refused = [&](const NavMesh& other, const char* cause) {
    return fails(navigation(world)->add_chunk(must(NavChunk::cut(other, square(1, 1, 1)))),
                 StatusCode::mismatch, cause);
  };
  EXPECT_TRUE(refused(river(0.8F), "radius 0.8"));
  EXPECT_TRUE(refused(town(), "another grid"));
  EXPECT_TRUE(refused(must(NavMesh::bake(banks(true), {.cell = 0.25F, .tile_size = 10})), "another level"));
  std::vector<std::byte> bytes = river_tile(level, true).to_bytes();
  bytes[bytes.size() / 2] ^= std::byte{1};
  EXPECT_TRUE(fails(NavChunk::from_bytes(bytes).status(), StatusCode::bad_data, "checksum"));
  EXPECT_TRUE(fails(NavChunk::from_bytes(level.to_bytes()).status(), StatusCode::bad_data, "chunk"));
  EXPECT_TRUE(
      fails(NavChunk::cut(level, square(60, 0, 5)).status(), StatusCode::invalid_argument, "outside"));
  EXPECT_TRUE(
      fails(navigation(world)->remove_tiles(square(0, 0, -1)), StatusCode::invalid_argument, "low corner"));
  EXPECT_EQ(world.state_hash(), before);
}

TEST(Streaming, OpensStoredChunksAndTheirLevel) {
  World world = world_on(must(NavMesh::load(source_path("tests/navmesh/io/version-2.navmesh").c_str())));
  ASSERT_OK(navigation(world)->add_chunk(
      must(NavChunk::load(source_path("tests/navmesh/io/version-1.navchunk").c_str()))));
  EXPECT_EQ(navigation(world)->polygons().size(), 2U);
  NavQuery query = must(NavQuery::create(world));
  EXPECT_EQ(must(query.path(must(query.random_point_in_largest_part()),
                            navigation(world)->meshes()[0].bounds().high))
                .status,
            RouteStatus::unloaded);
}

}  // namespace
}  // namespace throng::test
