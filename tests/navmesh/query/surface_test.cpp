// Each shortcut on the packed mesh against Detour's own answer, and the search against plain Dijkstra.
#include <DetourNavMeshQuery.h>

#include <map>
#include <queue>

#include "query/a_star.hpp"
#include "query/baked_graph.hpp"
#include "query/funnel.hpp"
#include "tests/navmesh/fixtures.hpp"
#include "tests/support/detour_ids.hpp"
#include "throng/detour.hpp"
#include "throng/import.hpp"

namespace throng::test {
namespace {

/// The parameter names a level.
class AgainstDetour : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const std::string name = GetParam();
    if (name == "rough") {
      mesh_ = rough_level();
    } else {
      const std::string path = outside_data("levels/" + name + ".obj");
      if (path.empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
      mesh_ = must(load_level(path.c_str(), {.cell = 0.3F, .tile_size = 15}));
    }
    detour_ = must(to_detour(*mesh_));
    ASSERT_TRUE(dtStatusSucceed(query.init(detour_.get(), 8192)));
    view.emplace(graph(), data_of(*mesh_).baked->regions, AreaFilter{}, std::span<const PlacedLink>());
    for (const Vec3 point : random_points(*mesh_, 1000))
      places.push_back(nearest_location(graph(), point, {1, 1}));
  }

  const NavGraph& graph() const { return data_of(*mesh_).baked->graph; }
  dtPolyRef ref(PolyId poly) const { return detour_ref(graph().mesh(), *detour_, poly); }
  Vec3 near_to(Vec3 point, float reach) {
    const Vec2 direction = direction_of(random.uniform(-kPi, kPi));
    return point + Vec3{direction.x, 0, direction.z} * random.uniform(0, reach);
  }
  /// Metres by which the two may differ.
  float slack() const { return 0.002F + 8 * graph().tolerance(); }

  dtNavMeshQuery query;
  dtQueryFilter filter;
  std::optional<FilteredView> view;
  std::vector<NavLocation> places;
  Random random{7};

 private:
  std::optional<NavMesh> mesh_;
  DetourMesh detour_;
};
INSTANTIATE_TEST_SUITE_P(Levels, AgainstDetour,
                         ::testing::Values("rough", "dungeon", "nav_test", "undulating"),
                         [](const auto& level) { return level.param; });

TEST_P(AgainstDetour, Heights) {
  std::size_t compared = 0;
  for (const NavLocation& location : places) {
    float height = 0;
    if (dtStatusFailed(query.getPolyHeight(ref(location.poly), &location.at.x, &height))) continue;
    EXPECT_NEAR(location.at.y, height, slack());
    ++compared;
  }
  EXPECT_GT(compared, 990U);
}

TEST_P(AgainstDetour, NearestPoints) {
  for (const NavLocation& location : places) {
    const Vec3 point = near_to(location.at, 1.5F);
    const NavLocation ours = nearest_location(graph(), point, {3, 3});
    const Vec3 extent{3, 3, 3};
    dtPolyRef found = 0;
    Vec3 theirs;
    query.findNearestPoly(&point.x, &extent.x, &filter, &found, &theirs.x);
    ASSERT_EQ(ours.found(), found != 0);
    // Two polygons may be about as near, so the distances are compared as Detour scores them.
    const auto score = [&](Vec3 at) {
      const float over = std::max(std::abs(at.y - point.y) - graph().mesh().climb, 0.0F);
      return flat(at) == flat(point) ? over : length(at - point);
    };
    if (ours.found()) {
      EXPECT_NEAR(score(ours.at), score(theirs), 0.02F + slack());
    }
  }
}

TEST_P(AgainstDetour, Rays) {
  std::size_t blocked = 0;
  for (const NavLocation& from : places) {
    const Vec3 to = near_to(from.at, 15);
    float share = 0;
    Vec3 normal;
    dtPolyRef passed[256];
    int count = 0;
    query.raycast(ref(from.poly), &from.at.x, &to.x, &filter, &share, &normal.x, passed, &count, 256);
    const RayEnd end = cast_ray(graph(), {}, from.poly, flat(from.at), flat(to));
    const Vec2 ours = end.reached ? flat(to) : wall_hit(graph(), end.poly, flat(from.at), flat(to)).at;
    const Vec2 theirs = flat(from.at + (to - from.at) * std::min(share, 1.0F));
    // Ours passes a corner that it cuts by less than the mesh's tolerance.
    const auto is_grazed = [&](Vec3 corner) {
      return length(flat(corner) - theirs) < slack() &&
             std::abs(cross(normalized(flat(to - from.at)), flat(corner - from.at))) <= graph().tolerance();
    };
    if (!std::ranges::any_of(corners_of(graph().mesh().poly(end.poly)), is_grazed)) {
      EXPECT_LE(length(ours - theirs), 5 * slack());
    }
    blocked += end.reached ? 0 : 1;
  }
  EXPECT_GT(blocked, 50U);
  EXPECT_LT(blocked, 950U);
}

RayEnd ray_by_portal_lists(const NavGraph& graph, PolyId poly, Vec2 from, Vec2 to) {
  while (!graph.outline(poly).contains(to)) {
    const Portal* portal = exit_portal(graph, poly, from, to, graph.tolerance() * length(to - from));
    if (portal == nullptr) return {poly, false};
    poly = portal->to;
  }
  return {poly, true};
}

TEST_P(AgainstDetour, RingsOfEdgesGiveWhatTheListsOfPortalsDo) {
  for (const NavLocation& from : places) {
    for (const Portal& portal : graph().portals(from.poly)) {
      const FlatPortal found = graph().flat_portal(from.poly, portal.to);
      ASSERT_TRUE(found.right == portal.right() && found.left == portal.left() && found.to == portal.to);
      // To a corner, through one, and anywhere.
      for (const Vec3 to : {portal.a, portal.b + (portal.b - from.at), near_to(from.at, 15)}) {
        const RayEnd end = cast_ray(graph(), {}, from.poly, flat(from.at), flat(to));
        const RayEnd plain = ray_by_portal_lists(graph(), from.poly, flat(from.at), flat(to));
        ASSERT_EQ(end.poly, plain.poly);
        ASSERT_EQ(end.reached, plain.reached);
      }
    }
  }
}

TEST_P(AgainstDetour, DistancesToWallsAreThoseOfRays) {
  constexpr float kReach = 12;
  for (const NavLocation& from : places) {
    const std::array directions{normalized(flat(near_to({}, 1))), normalized(flat(near_to({}, 1)))};
    const auto distances = distances_to_walls(graph(), {}, from.poly, flat(from.at), directions, kReach);
    for (const std::size_t ray : {0, 1}) {
      const Vec2 to = flat(from.at) + directions[ray] * kReach;
      const RayEnd end = cast_ray(graph(), {}, from.poly, flat(from.at), to);
      const Vec2 hit = end.reached ? to : wall_hit(graph(), end.poly, flat(from.at), to).at;
      ASSERT_NEAR(distances[ray], length(hit - flat(from.at)), 5 * slack());
    }
  }
}

TEST(EdgeRing, HasNoAnswerWhereAPortalIsPartOfAnEdge) {
  const Poly square{.corners = {{0, 0, 0}, {0, 0, 4}, {4, 0, 4}, {4, 0, 0}}, .corner_count = 4};
  const Portal whole{{0, 0, 4}, {4, 0, 4}, 7, 1}, part{{4, 0, 4}, {4, 0, 2}, 8, 2};
  const EdgeRing plain(square, std::array{whole}), mixed(square, std::array{whole, part});
  EXPECT_EQ(plain.edge_to(7), 1U);
  EXPECT_EQ(plain.clear_exit({2, 3}, {6, 3}, 0.001F, 0.004F), 2U);
  EXPECT_EQ(mixed.edge_to(7), EdgeRing::kNoEdge);
  EXPECT_EQ(mixed.clear_exit({2, 3}, {6, 3}, 0.001F, 0.004F), EdgeRing::kNoEdge);
}

TEST_P(AgainstDetour, MovesAlongTheSurface) {
  std::size_t slid = 0;
  std::size_t differ = 0;
  for (NavLocation location : places) {
    const Vec3 heading = near_to({}, 0.3F);
    for (int step = 0; step < 20; ++step) {
      const Vec3 to = location.at + heading;
      Vec3 theirs;
      dtPolyRef passed[16];
      int count = 0;
      query.moveAlongSurface(ref(location.poly), &location.at.x, &to.x, &filter, &theirs.x, passed, &count,
                             16);
      PolyId room[16];
      PolyList trail(room);
      trail.step_to(location.poly);
      const Vec2 ours = move_along_surface(graph(), {}, flat(location.at), flat(to), trail);
      location = location_in(graph(), trail.back(), ours);
      ASSERT_LE(length(closest_in_polygon(graph(), location.poly, ours) - ours), slack());
      slid += ours != flat(to) ? 1 : 0;
      differ += length(ours - flat(theirs)) > slack() ? 1 : 0;
    }
  }
  EXPECT_GT(slid, 200U);
  // Detour tries all polygons near the move, and so now and then cuts round the tip of a wall.
  EXPECT_LE(differ, slid / 100);
}

TEST_P(AgainstDetour, FunnelThroughDetoursCorridor) {
  for (std::size_t index = 0; index + 1 < places.size(); index += 2) {
    const NavLocation& from = places[index];
    const NavLocation& to = places[index + 1];
    dtPolyRef refs[512];
    int count = 0;
    query.findPath(ref(from.poly), ref(to.poly), &from.at.x, &to.at.x, &filter, refs, &count, 512);
    ASSERT_EQ(refs[count - 1], ref(to.poly));
    Vec3 corners[512];
    int corner_count = 0;
    query.findStraightPath(&from.at.x, &to.at.x, refs, count, &corners[0].x, nullptr, nullptr, &corner_count,
                           512);
    float theirs = 0;
    for (int corner = 1; corner < corner_count; ++corner)
      theirs += flat_distance(corners[corner], corners[corner - 1]);

    PolyId room[1024];
    PolyList chain(room);
    for (const dtPolyRef each : std::span(refs, count)) {
      chain.step_to(poly_of_ref(graph().mesh(), *query.getAttachedNavMesh(), each));
    }
    const auto taut_length = [&] {
      float total = 0;
      Vec2 at = flat(from.at);
      for_each_corner(graph(), chain.all(), at, flat(to.at),
                      [&](const Corner& corner, std::uint32_t /*first*/) {
                        total += length(corner.at - std::exchange(at, corner.at));
                        return true;
                      });
      return total;
    };
    const float ours = taut_length();
    EXPECT_NEAR(ours, theirs, 0.001F * theirs + slack());
    // It finds the same corner in a chain that grows.
    Funnel funnel(0, flat(from.at));
    Corner grown{.saw_end = true};
    for (std::size_t size = 0; grown.saw_end && size < chain.size();) {
      size = std::min<std::size_t>(size + 1 + random.below(3), chain.size());
      grown = funnel.find(graph(), chain.all().first(size), flat(to.at));
    }
    const Corner at_once = first_corner(graph(), chain.all(), 0, flat(from.at), flat(to.at));
    EXPECT_TRUE(grown.at == at_once.at && grown.portal == at_once.portal && grown.beyond == at_once.beyond);
    string_pull(*view, chain, flat(from.at), flat(to.at));
    EXPECT_LE(taut_length(), ours + slack());
    for (std::uint32_t step = 1; step < chain.size(); ++step)
      ASSERT_NE(graph().portal(chain[step - 1], chain[step]), nullptr);
  }
}

/// The least cost by way of the portal nodes, with no heuristic and no pruning.
float dijkstra(const NavGraph& graph, const NavLocation& from, const NavLocation& to) {
  std::map<const PortalNode*, float> known;
  std::priority_queue<std::pair<float, const PortalNode*>> open;
  const PortalNode start{from.at, from.poly};
  float best = 1e30F;
  for (open.emplace(0, &start); !open.empty() && -open.top().first < best;) {
    const auto [negated, portal_node] = open.top();
    open.pop();
    if (!known.emplace(portal_node, -negated).second) continue;
    if (portal_node->to == to.poly) best = std::min(best, length(to.at - portal_node->at) - negated);
    for (const PortalNode& next : graph.portal_nodes(portal_node->to))
      open.emplace(negated - length(next.at - portal_node->at), &next);
  }
  return best;
}

TEST_P(AgainstDetour, SearchesInSlicesOrSharedAreNearTheOptimum) {
  Arena arena(default_allocator());
  AStarSearch whole;
  AStarSearch sliced;
  AStarSearch shared;
  for (AStarSearch* search : {&whole, &sliced, &shared})
    ASSERT_OK(search->resize(arena, SearchSize::of(*view)));
  const NavLocation& end = places[0];
  shared.begin(*view, end);
  for (const NavLocation& start : std::span(places).subspan(1, 40)) {
    const auto chain_of = [&](const AStarSearch& search) {
      PolyList chain = search.empty_chain();
      chain.step_to(start.poly);
      EXPECT_TRUE(search.trace(search.first_node(), chain).whole);
      EXPECT_EQ(chain.back(), end.poly);
      return chain;
    };
    whole.begin(*view, end);
    sliced.begin(*view, end);
    for (AStarSearch* search : {&whole, &sliced, &shared}) search->seek(start);
    ASSERT_EQ(whole.run(), AStarSearch::Outcome::found);
    ASSERT_EQ(shared.run(), AStarSearch::Outcome::found);
    while (sliced.run(sliced.work() + 3) == AStarSearch::Outcome::paused) continue;
    EXPECT_EQ(sliced.work(), whole.work());
    EXPECT_TRUE(std::ranges::equal(chain_of(sliced).all(), chain_of(whole).all()));

    const float optimum = dijkstra(graph(), start, end);
    for (const AStarSearch* search : {&whole, &shared}) {
      PolyList chain = chain_of(*search);
      string_pull(*view, chain, flat(start.at), flat(end.at));
      EXPECT_LE(walk_along(*view, chain, start.at, end.at, 1e30F).cost, optimum * 1.08F + 0.01F);
    }

    whole.begin_outward(*view, end);
    whole.seek(start);
    ASSERT_EQ(whole.run(), AStarSearch::Outcome::found);
    EXPECT_TRUE(std::ranges::equal(chain_of(sliced).all(), chain_of(whole).all()))
        << "with no links or crowds";
  }
}

}  // namespace
}  // namespace throng::test
