#include "tests/navmesh/fixtures.hpp"

namespace throng::test {
namespace {

void add_slab(Geometry& geometry, const Slab& slab, Vec3 shift) {
  const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
  for (const Vec3 corner : {Vec3{slab.low_x, slab.y, slab.low_z}, Vec3{slab.low_x, slab.y, slab.high_z},
                            Vec3{slab.high_x, slab.y + slab.rise, slab.high_z},
                            Vec3{slab.high_x, slab.y + slab.rise, slab.low_z}}) {
    geometry.vertices.push_back(corner + shift);
  }
  for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) geometry.indices.push_back(first + corner);
  geometry.areas.insert(geometry.areas.end(), 2, slab.area);
}

}  // namespace

Geometry geometry_of(const std::vector<Slab>& slabs, Vec3 shift) {
  Geometry geometry;
  for (const Slab& slab : slabs) add_slab(geometry, slab, shift);
  return geometry;
}

NavMesh bake_slabs(const std::vector<Slab>& slabs, const BakeDef& def, Vec3 shift) {
  return must(NavMesh::bake(geometry_of(slabs, shift), def));
}

const NavMesh& town() {
  static const NavMesh mesh = [] {
    std::vector<Slab> streets;
    for (const float at : {0, 28, 56, 84, 112})
      streets.insert(streets.end(), {{at, 0, at + 8, 120}, {0, at, 120, at + 8}});
    return bake_slabs(streets, {.cell = 0.25F, .tile_size = 10});
  }();
  return mesh;
}

const NavMesh& plain() {
  static const NavMesh mesh = bake_slabs({{0, 0, 60, 60}}, {.cell = 0.2F, .tile_size = 6});
  return mesh;
}

const NavMesh& maze() {
  static const NavMesh mesh = [] {
    std::vector<Slab> ways;
    for (int row = 0; row <= 32; ++row) {
      const auto z = static_cast<float>(row * 3);
      const float turn = row % 2 == 0 ? 98 : 0;
      ways.push_back({0, z, 100, z + 2});
      if (row < 32) ways.push_back({turn, z, turn + 2, z + 4});
    }
    return bake_slabs(ways, {.cell = 0.2F, .tile_size = 3.2F});
  }();
  return mesh;
}

const NavMesh& two_doors() {
  static const NavMesh mesh =
      bake_slabs({{-12, -6, -1, 22}, {1, -6, 12, 22}, {-1, -1, 1, 1, 0, kDoorArea}, {-1, 17, 1, 19}},
                 {.cell = 0.1F, .tile_size = 8});
  return mesh;
}

const NavMesh& rooms() {
  static const NavMesh kMesh = [] {
    constexpr float kDoorPlaces[] = {0, 1, 5, 5, 9, 10};
    Random random(3);
    std::vector<Slab> slabs;
    for (int room = 0; room < 25; ++room) {
      const int row = room / 5, column = room % 5;
      const float x = 12.0F * column, z = 12.0F * row;
      const float east = z + kDoorPlaces[random.below(6)], north = x + kDoorPlaces[random.below(6)];
      slabs.push_back({x, z, x + 11, z + 11});
      if (column < 4) slabs.push_back({x + 11, east, x + 12, east + 1});
      if (row < 4) slabs.push_back({north, z + 11, north + 1, z + 12});
    }
    return bake_slabs(slabs);
  }();
  return kMesh;
}

NavMesh rough_level(Vec3 shift) {
  Geometry geometry;
  for (const Slab& slab : {Slab{0, 0, 50, 40}, Slab{8, 2, 20, 7, 0, 0, 3}, Slab{20, 2, 34, 20, 3},
                           Slab{34, 14, 46, 19, 3, 0, -3}}) {
    add_slab(geometry, slab, shift);
  }
  Random random(3);
  for (int pillar = 0; pillar < 45; ++pillar) {
    const float x = random.uniform(2, 48);
    const Vec3 middle = Vec3{x, 0, random.uniform(9, 38)} + shift;
    const Vec2 turn = direction_of(random.uniform(0, kPi));
    const Vec3 along = Vec3{turn.x, 0, turn.z} * random.uniform(0.3F, 2.5F);
    const Vec3 across = Vec3{-turn.z, 0, turn.x} * 0.4F;
    geometry.volumes.push_back(
        {{middle + along + across, middle + along - across, middle - along - across, middle - along + across},
         -1,
         1,
         kUnwalkable});
  }
  return must(NavMesh::bake(geometry, {.cell = 0.2F, .tile_size = 12}));
}

World world_on(const NavMesh& mesh, std::uint32_t max_agents, NavigationDef def, WorldDef world) {
  def.meshes.push_back(mesh);
  world.max_agents = max_agents;
  return must(create_world(world, def));
}

std::vector<Vec3> random_points(const NavMesh& mesh, std::size_t count, std::uint64_t seed) {
  NavQuery query = must(NavQuery::create(mesh));
  query.seed(seed);
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = must(query.random_point_in_largest_part());
  return points;
}

std::vector<AgentId> add_roamers(World& world, std::uint32_t count, std::uint64_t seed) {
  const std::vector<Vec3> points =
      random_points(navigation(world)->meshes()[0], 2 * std::size_t{count}, seed);
  std::vector<AgentId> agents(count);
  for (std::size_t index = 0; index < count; ++index)
    agents[index] = add_walker(world, points[2 * index], points[2 * index + 1]);
  return agents;
}

Trip walk_out(World& world, AgentId agent, float most_seconds, float dt) {
  Trip trip{.track = {position_of(world, agent)}};
  for (bool ended = false; !ended && trip.seconds < most_seconds; trip.seconds += dt) {
    EXPECT_OK(world.step(dt));
    const Vec3 at = position_of(world, agent);
    trip.metres += length(at - trip.track.back());
    trip.track.push_back(at);
    for (const Event& event : world.events()) {
      ended |=
          event.agent == agent && (event.kind == EventKind::arrived || event.kind == EventKind::unreachable);
    }
  }
  return trip;
}

void rebuild_all_tiles(World& world) {
  for (int left = 1000; left > 0 && navigation(world)->pending_tiles() > 0; --left)
    EXPECT_OK(world.step(kTick));
  EXPECT_EQ(navigation(world)->pending_tiles(), 0U);
}

}  // namespace throng::test
