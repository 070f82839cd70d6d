// Lines of sight along the navmesh.
#include "query/sight.hpp"
#include "agents/mesh_navigator.hpp"
#include "tests/navmesh/fixtures.hpp"

namespace throng::test {
namespace {

MeshNavigator& navigator_of(World& world) { return static_cast<MeshNavigator&>(*navigation(world)); }

TEST(Sight, StopsAtWallsAndFloors) {
  World world = world_on(bake_slabs({{0, 0, 20, 4}, {16, 0, 20, 20}, {0, 0, 20, 4, 3}}));
  const Slot walker = must(world.add_agent({.position = {2, 0, 2}})).index;
  const Slot player = must(world.add_agent({.position = {2, 0.5F, 2}, .body = {.mover = Mover::host}})).index;
  for (const Slot slot : {walker, player}) {
    const SightLine lines[] = {
        {slot, {18, 0, 2}}, {slot, {10, 0, 3.95F}}, {slot, {18, 0, 18}}, {slot, {10, 3, 2}}};
    std::uint8_t clear[4];
    navigator_of(world).test_sight(lines, clear, 0);
    EXPECT_EQ(std::vector<int>(clear, clear + 4), (std::vector<int>{1, 1, 0, 0}));
  }
}

TEST(Sight, RaysThatTakeTurnsEndAsOneAloneDoes) {
  constexpr std::uint32_t kLines = 5 * kMaxSights + 7;
  World world = world_on(town(), kLines);
  const Routes& routes = navigator_of(world).routes;
  NavQuery query = must(NavQuery::create(world));
  Random random(3);
  std::vector<SightLine> lines;
  for (const Vec3 from : random_points(town(), kLines)) {
    const Vec3 near = from + Vec3{random.uniform(-30, 30), 0, random.uniform(-30, 30)};
    lines.push_back({must(world.add_agent({.position = from})).index, must(query.nearest(near, 100))});
  }
  std::vector<std::uint8_t> clear(kLines);
  navigator_of(world).test_sight(lines, clear, 0);

  std::uint32_t seen = 0, hidden = 0;
  for (const auto& [slot, to, target] : lines) {
    const NavGraph& graph = routes.graph(slot);
    const NavLocation from = routes.location(slot);
    const RayEnd end = cast_ray(graph, {}, from.poly, flat(from.at), flat(to));
    const float short_by = length(closest_in_polygon(graph, end.poly, flat(to)) - flat(to));
    if (!end.reached && short_by <= edge_margin(graph.mesh())) continue;
    EXPECT_EQ(clear[slot] != 0, end.reached) << "line " << slot;
    ++(end.reached ? seen : hidden);
  }
  EXPECT_GT(std::min(seen, hidden), kLines / 8);
}

/// Whether a watcher at x = 4 notices a player, a walker and a flare, each in a world of its own.
int things_noticed(const NavMesh& mesh, Vec3 at) {
  int noticed = 0;
  for (const std::optional<Mover> mover : {std::optional(Mover::host), {Mover::crowd}, {}}) {
    World world = world_on(mesh);
    const SenseProfileId eyes = must(world.senses().add_profile({.cone_degrees = 360}));
    must(
        world.add_agent({.position = {4, 0, at.z}, .body = {.radius = mesh.agent_radius()}, .senses = eyes}));
    if (mover) {
      must(world.add_agent({.position = at, .body = {.mover = *mover}, .faction = 1}));
    } else {
      must(world.senses().emit(
          {.kind = "flare", .faction = 1, .position = at, .visible = true, .audible = false, .lifetime = 9}));
    }
    noticed += count_of(run_for(world, 0.5F), EventKind::noticed) > 0 ? 1 : 0;
  }
  return noticed;
}

TEST(Sight, ReachesUpToAThinWallAndNotThroughIt) {
  for (const BakeDef& def : {BakeDef{}, BakeDef{.cell = 0.2F}, BakeDef{.radius = 1}}) {
    for (const float wall : {10.0F, 10.02F, 10.07F, 10.11F, 10.18F}) {
      for (const float thickness : {0.1F, 0.2F}) {
        SCOPED_TRACE(::testing::Message()
                     << def.radius << " " << def.cell << " " << wall << " " << thickness);
        // Its top leaves no room to stand under it.
        const NavMesh mesh = bake_slabs({{0, 0, 20, 8}, {wall, 0, wall + thickness, 8, 1}}, def);
        EXPECT_EQ(things_noticed(mesh, {wall - 0.3F, 0, 4}), 3);
        EXPECT_EQ(things_noticed(mesh, {wall + thickness + 0.3F, 0, 4}), 0);
      }
    }
  }
}

}  // namespace
}  // namespace throng::test
