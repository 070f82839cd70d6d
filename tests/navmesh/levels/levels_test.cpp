// The bake and the step on generated levels. THRONG_LEVEL_SEEDS=FIRST-LAST (or one seed) chooses them, and
// THRONG_LEVEL_FOLDER=FOLDER writes each as an OBJ file.
#include <algorithm>
#include <fstream>
#include <optional>
#include <set>

#include "tests/navmesh/levels/generator.hpp"
#include "tests/navmesh/levels/plain_recast.hpp"
#include "tests/support/worlds.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

using Faults = std::vector<std::string>;

std::string text_of(Vec3 point) {
  char text[64];
  std::snprintf(text, sizeof text, "%.3f,%.3f,%.3f", point.x, point.y, point.z);
  return text;
}

std::string text_of(const Landmark& landmark) {
  return text_of(landmark.position) + " (" + landmark.name + ")";
}

std::string text_of(Vec3 point, const GeneratedLevel& level) {
  const auto distance = [&](const Landmark& landmark) { return length(landmark.position - point); };
  return text_of(point) + " (near " + std::ranges::min(level.landmarks, {}, distance).name + ")";
}

void check_each_level(Faults (*check)(const GeneratedLevel&, const NavMesh&)) {
  constexpr std::size_t kFaultsShown = 6;
  unsigned first = 1, last = 4;
  if (const char* range = std::getenv("THRONG_LEVEL_SEEDS")) {
    const int numbers = std::sscanf(range, "%u-%u", &first, &last);
    if (numbers == 1) last = first;
    ASSERT_TRUE(numbers >= 1 && first <= last) << "THRONG_LEVEL_SEEDS must be SEED or FIRST-LAST: " << range;
  }
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    const GeneratedLevel level = generate_level(seed);
    if (const char* folder = std::getenv("THRONG_LEVEL_FOLDER")) {
      const std::string path = folder + ("/level-" + std::to_string(seed) + ".obj");
      ASSERT_TRUE(std::ofstream(path) << level.to_obj()) << "cannot write " << path;
    }
    const Result<NavMesh> mesh = NavMesh::bake(level.geometry);
    const Faults faults = mesh ? check(level, *mesh) : Faults{mesh.status().message()};
    if (faults.empty()) continue;
    std::string text = "seed " + std::to_string(seed) + " has " + std::to_string(faults.size()) + " faults";
    for (std::size_t index = 0; index < std::min(faults.size(), kFaultsShown); ++index)
      text += "\n  " + faults[index];
    ADD_FAILURE() << text;
  }
}

/// The mesh's point for one on a floor. Stairs become ramps, so it may be a step higher or lower.
std::optional<Vec3> on_mesh(const NavQuery& query, Vec3 point) {
  const Result<Vec3> nearest = query.nearest(point, BakeDef{}.climb);
  return nearest ? std::optional(*nearest) : std::nullopt;
}

Faults check_landmarks(const GeneratedLevel& level, const NavMesh& mesh) {
  const NavQuery query = must(NavQuery::create(mesh));
  Faults faults;
  std::vector<const Landmark*> first_of_part;
  for (const Landmark& landmark : level.landmarks) {
    if (!on_mesh(query, landmark.position)) {
      faults.push_back("no floor at " + text_of(landmark));
      continue;
    }
    const std::size_t faults_before = faults.size();
    for (const Landmark* other : first_of_part) {
      const bool joined = must(query.reachable(other->position, landmark.position));
      if (joined == (other->part == landmark.part)) continue;
      faults.push_back(text_of(landmark) + (joined ? " is joined to " : " is cut off from ") +
                       text_of(*other));
    }
    const bool starts_a_part = landmark.part != 0 || first_of_part.empty();
    if (starts_a_part && faults.size() == faults_before) first_of_part.push_back(&landmark);
  }
  for (const Vec3 point : level.buried) {
    if (on_mesh(query, point)) faults.push_back("floor inside a solid at " + text_of(point, level));
  }
  return faults;
}

/// Where Recast's mesh is wrong, so that ours need not follow it.
bool is_recast_at_fault(const GeneratedLevel& level, Vec3 point) {
  // It sees only surfaces, and so keeps the ground inside a closed solid.
  if (level.is_inside_solid(point + Vec3{0, BakeDef{}.climb, 0})) return true;
  // It takes each ledge for a step, however little of it there is to stand on.
  return std::ranges::any_of(level.cliffs, [&](const LedgedCliff& cliff) {
    return flat_distance(point, cliff.foot) < cliff.radius && point.y > cliff.foot.y + BakeDef{}.climb / 2;
  });
}

Faults check_against_recast(const GeneratedLevel& level, const NavMesh& mesh) {
  const NavQuery query = must(NavQuery::create(mesh));
  const std::vector<std::vector<Vec3>> parts = parts_of_plain_recast(level.geometry);
  if (parts.empty()) return {"Recast made no mesh"};
  Faults faults;
  for (const std::vector<Vec3>& part : parts) {
    std::vector<Vec3> pieces;  // One point in each of our parts that this one covers.
    for (const Vec3 point : part) {
      if (is_recast_at_fault(level, point)) continue;
      const std::optional<Vec3> ours = on_mesh(query, point);
      if (!ours) {
        faults.push_back("only Recast has floor at " + text_of(point, level));
      } else if (std::ranges::none_of(pieces,
                                      [&](Vec3 piece) { return must(query.reachable(piece, *ours)); })) {
        if (!pieces.empty())
          faults.push_back("only Recast joins " + text_of(*ours, level) + " to " + text_of(pieces[0], level));
        pieces.push_back(*ours);
      }
    }
  }
  return faults;
}

/// Every pair of landmarks, and pairs of random polygons, which favours stairs and corners over open ground.
std::vector<std::pair<Vec3, Vec3>> ends_of_walks(const GeneratedLevel& level, const NavMesh& mesh,
                                                 const NavQuery& query) {
  std::vector<std::pair<Vec3, Vec3>> ends;
  const auto add_both_ways = [&](Vec3 first, Vec3 second) {
    const std::optional<Vec3> a = on_mesh(query, first), b = on_mesh(query, second);
    if (a && b) ends.insert(ends.end(), {{*a, *b}, {*b, *a}});
  };
  for (std::size_t first = 0; first < level.landmarks.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      add_both_ways(level.landmarks[first].position, level.landmarks[second].position);
    }
  }
  Random random(level.seed);
  const auto random_point = [&] {
    const std::span<const Vec3> corners = mesh.polygon(random.below(mesh.polygon_count())).corners;
    Vec3 point = corners[0];
    for (const Vec3 corner : corners) point = point + (corner - point) * random.uniform(0.05F, 0.6F);
    return point;
  };
  for (int pair = 0; pair < 200; ++pair) {
    const Vec3 first = random_point();
    add_both_ways(first, random_point());
  }
  return ends;
}

Faults check_walks(const GeneratedLevel& level, const NavMesh& mesh) {
  constexpr Body kAvoidsNobody{.avoids = 0};
  constexpr float kNearEnough = 0.5F;
  struct Walker {
    AgentId agent;
    Vec3 start, goal;
    float seconds_allowed;
  };
  NavQuery query = must(NavQuery::create(mesh));
  const auto ends = ends_of_walks(level, mesh, query);
  World world =
      must(create_world({.max_agents = static_cast<std::uint32_t>(ends.size())}, {.meshes = {mesh}}));
  std::vector<Walker> walkers;
  for (const auto& [start, goal] : ends) {
    const Path path = must(query.path(start, goal));
    if (path.status != RouteStatus::complete) continue;
    walkers.push_back({add_walker(world, start, goal, kAvoidsNobody), start, goal,
                       1.25F * path.length / kAvoidsNobody.speed + 3});
  }
  if (walkers.empty()) return {"no route is complete"};

  Faults faults;
  std::set<std::string> places;
  while (!walkers.empty()) {
    EXPECT_OK(world.step(kTick));
    const AgentColumns columns = world.columns();
    std::erase_if(walkers, [&](const Walker& walker) {
      const std::uint32_t index = walker.agent.index;
      const Vec3 position{columns.x[index], columns.y[index], columns.z[index]};
      const bool arrived = length(position - walker.goal) <= kNearEnough;
      if (!arrived && world.time() <= walker.seconds_allowed) return false;
      if (!arrived) {
        const std::string place = text_of(position, level);
        // Many stop at one place, so the first at each goes to the front.
        const bool is_new = places.insert(place.substr(place.find('('))).second;
        faults.insert(is_new ? faults.begin() : faults.end(),
                      std::string("late and ") + name_of(columns.status[index]) + " at " + place + ", from " +
                          text_of(walker.start) + " to " + text_of(walker.goal));
      }
      EXPECT_OK(world.remove_agent(walker.agent));
      return true;
    });
  }
  return faults;
}

TEST(GeneratedLevels, ALoneAgentWalksEveryCompleteRouteBothWays) { check_each_level(check_walks); }

TEST(GeneratedLevels, OnlyWhatWasBuiltToConnectIsConnected) { check_each_level(check_landmarks); }

TEST(GeneratedLevels, WhatPlainRecastConnectsIsConnected) { check_each_level(check_against_recast); }

}  // namespace
}  // namespace throng::test
