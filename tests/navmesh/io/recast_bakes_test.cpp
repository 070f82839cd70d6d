// Recast's own bakes of random levels connect the same ground once adopted. THRONG_SEEDS=N tries more of
// them.
#include <DetourNavMesh.h>

#include <cstring>
#include <map>

#include "base/random.hpp"
#include "mesh/surface.hpp"
#include "tests/navmesh/levels/generator.hpp"
#include "tests/navmesh/levels/plain_recast.hpp"
#include "tests/navmesh/mesh/mesh_checks.hpp"
#include "throng/navigation.hpp"

namespace throng::test {
namespace {

/// Square metres: less than half of any cell here.
constexpr double kSliverArea = 0.015;

/// Hills with slabs and crates at any angle, which give Recast's outlines their odd shapes.
Geometry rubble(Random& random) {
  Geometry level = hills(36);
  for (std::uint32_t left = 20 + random.below(60); left > 0; --left) {
    Geometry prop;
    add_box(prop, {0, random.uniform(-3, 2), 0},
            {random.uniform(0.3F, 7), random.uniform(2, 2.5F), random.uniform(0.3F, 5)});
    const float tilt = random.below(2) == 0 ? 0 : random.uniform(-0.8F, 0.8F);
    for (Vec3& vertex : prop.vertices) vertex.y += tilt * vertex.x;
    prop = placed(prop, random.uniform(0, 7),
                  {random.uniform(0, 36), random.uniform(-2, 2), random.uniform(0, 36)});
    for (const std::uint32_t index : prop.indices) level.indices.push_back(index + level.vertices.size());
    level.vertices.insert(level.vertices.end(), prop.vertices.begin(), prop.vertices.end());
  }
  return level;
}

/// Names each connected part by its first member.
template <typename Id>
std::map<Id, Id> parts_of(const std::multimap<Id, Id>& neighbours) {
  std::map<Id, Id> parts;
  for (const auto& [first, unused] : neighbours) {
    for (std::vector<Id> stack{first}; !stack.empty();) {
      const Id at = stack.back();
      stack.pop_back();
      if (!parts.emplace(at, first).second) continue;
      for (auto [next, end] = neighbours.equal_range(at); next != end; ++next) stack.push_back(next->second);
    }
  }
  return parts;
}

void expect_same_parts(const dtNavMesh& detour, const NavMesh& adopted) {
  const Mesh& mesh = data_of(adopted).mesh;
  std::multimap<PolyId, PolyId> portals;
  std::multimap<std::tuple<float, float, float>, PolyId> by_middle;
  for (const PolyId id : all_polys(mesh)) {
    portals.emplace(id, id);
    for (const Portal& portal : mesh.portals(id)) portals.emplace(id, portal.to);
    const Vec3 middle = middle_of(mesh.poly(id));
    by_middle.emplace(std::tuple(middle.x, middle.y, middle.z), id);
  }
  std::multimap<dtPolyRef, dtPolyRef> links;
  std::vector<std::tuple<dtPolyRef, PolyId, Vec3>> twins;
  for (int index = 0; index < detour.getMaxTiles(); ++index) {
    const dtMeshTile& tile = *detour.getTile(index);
    for (int place = 0; tile.header != nullptr && place < tile.header->polyCount; ++place) {
      const dtPolyRef ref = detour.getPolyRefBase(&tile) | place;
      const dtPoly& source = tile.polys[place];
      links.emplace(ref, ref);
      for (unsigned link = source.firstLink; link != DT_NULL_LINK; link = tile.links[link].next) {
        links.emplace(ref, tile.links[link].ref);
        links.emplace(tile.links[link].ref, ref);
      }
      Poly poly{.corner_count = source.vertCount};
      for (int k = 0; k < source.vertCount; ++k)
        std::memcpy(static_cast<void*>(&poly.corners[k]), &tile.verts[std::size_t{3} * source.verts[k]],
                    sizeof(Vec3));
      const Vec3 middle = middle_of(poly);
      const std::tuple key(middle.x, middle.y, middle.z);
      if (surface_area(poly) > kSliverArea && by_middle.count(key) == 1)
        twins.emplace_back(ref, by_middle.find(key)->second, middle);
    }
  }
  EXPECT_GT(twins.size(), 0.9 * adopted.polygon_count());
  const auto ours = parts_of(portals);
  const auto theirs = parts_of(links);
  std::map<dtPolyRef, PolyId> as_ours;
  std::map<PolyId, dtPolyRef> as_theirs;
  for (const auto& [ref, id, at] : twins) {
    ASSERT_EQ(as_ours.emplace(theirs.at(ref), ours.at(id)).first->second, ours.at(id))
        << "only Detour connects " << at.x << ',' << at.y << ',' << at.z;
    ASSERT_EQ(as_theirs.emplace(ours.at(id), theirs.at(ref)).first->second, theirs.at(ref))
        << "only we connect " << at.x << ',' << at.y << ',' << at.z;
  }
}

/// Sends an agent over each polygon that had no area, and returns how many there were.
int walk_over_slivers(const NavMesh& adopted) {
  const Mesh& mesh = data_of(adopted).mesh;
  int count = 0;
  for (const PolyId id : all_polys(mesh)) {
    const std::span<const Portal> portals = mesh.portals(id);
    if (surface_area(mesh.poly(id)) > kSliverArea || portals.size() < 2) continue;
    const auto inside = [&](const Portal& portal) {
      return on_surface(mesh, portal.to, flat(middle_of(mesh.poly(portal.to))));
    };
    World world = must(create_world({.max_agents = 1}, {.meshes = {adopted}}));
    const AgentId agent = must(world.add_agent({.position = inside(portals.front())}));
    EXPECT_OK(world.move_to(agent, inside(portals.back())));
    for (int tick = 0; tick < 900; ++tick) EXPECT_OK(world.step(1.0F / 30));
    EXPECT_EQ(must(world.agent(agent)).status, AgentStatus::arrived) << "polygon " << id;
    ++count;
  }
  return count;
}

TEST(Detour, RandomRecastBakesKeepTheirConnectedParts) {
  const char* wanted = std::getenv("THRONG_SEEDS");
  int slivers = 0;
  for (int seed = 0; seed < (wanted != nullptr ? std::atoi(wanted) : 80); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    const Geometry level = seed % 4 == 0 ? generate_level(seed).geometry : rubble(random);
    const BakeDef def{.climb = random.uniform(0.3F, 0.6F),
                      .cell = random.uniform(0.2F, 0.4F),
                      .tile_size = random.below(3) == 0 ? 100 : random.uniform(6, 20)};
    const DetourMesh detour = detour_of_plain_recast(level, def, random.below(3) == 0);
    const NavMesh stored = must(NavMesh::from_bytes(must(adopt_detour(*detour)).to_bytes()));
    expect_same_parts(*detour, stored);
    slivers += walk_over_slivers(stored);
  }
  EXPECT_GT(slivers, 0);
}

}  // namespace
}  // namespace throng::test
