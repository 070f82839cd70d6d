#include <filesystem>
#include <random>

#include "scene/queries.hpp"
#include "scene/scene.hpp"
#include "tests/fuzz/readers.hpp"

namespace throng::test {
namespace {

/// These readers take only paths.
class InputFile {
 public:
  explicit InputFile(std::span<const std::byte> bytes) { insist(write_file(path.c_str(), bytes)); }
  ~InputFile() { std::filesystem::remove(path); }

  const std::string path =
      (std::filesystem::temp_directory_path() / ("throng-fuzz-" + std::to_string(std::random_device{}())))
          .string();
};

Status read_scene(std::span<const std::byte> bytes) {
  const Result<samples::Scene> scene = samples::read_scene(InputFile(bytes).path);
  if (!scene) return scene.status();
  insist(scene->agent_count() > 0 && scene->agent_count() <= kMaxAgents,
         "the count of agents is out of range");
  for (const samples::Group& group : scene->groups) {
    insist(group.profile < scene->profiles.size(), "a group has no profile");
    insist(group.goals.size() <= 1 || group.goals.size() == group.size(), "goals and agents do not pair up");
  }
  return {};
}

std::vector<Bytes> scene_seeds() {
  std::vector<Bytes> seeds;
  for (const std::string name : {"sentries", "firefight", "asteroids", "guards-1k", "storeys"})
    seeds.push_back(source_file("samples/scenes/" + name + ".json"));
  return seeds;
}

Status read_queries(std::span<const std::byte> bytes) {
  const auto queries = samples::read_queries(InputFile(bytes).path);
  if (!queries) return queries.status();
  for (const samples::GridQuery& query : *queries)
    insist(query.from.x < kMaxCoordinate && query.to.z < kMaxCoordinate && query.optimum >= 0,
           "a query is out of range");
  return {};
}

}  // namespace

std::vector<FuzzedReader> samples_readers() {
  return {
      {"scene", read_scene, scene_seeds,
       "avoids bake capacities cell climb corridor_polygons crowd events_per_agent facing goals host "
       "immovable "
       "known_things layers max_obstacles max_stimuli monitors mover priority rays_per_step region scale "
       "search_budget slope tile_size tiles_per_step turn_rate up winding true false null"},
      {"scen", read_queries, [] { return std::vector<Bytes>{source_file("tests/fuzz/seeds/room.scen")}; }}};
}

}  // namespace throng::test
