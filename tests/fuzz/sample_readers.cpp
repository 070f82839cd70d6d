#include <filesystem>
#include <random>

#include "bench/budget/budget_file.hpp"
#include "scene/scen_file.hpp"
#include "scene/scene.hpp"
#include "survival/config.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/kernel/evolution/toy.hpp"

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

Status read_budgets(std::span<const std::byte> bytes) {
  const auto budgets = bench::read_budgets(InputFile(bytes).path);
  if (!budgets) return budgets.status();
  for (const bench::Row& row : budgets->rows)
    insist(std::max(row.run, row.against.value_or(0)) < budgets->runs.size(), "a budget has no run");
  return {};
}

/// Paths are relative to the input's folder, so here they are made whole.
std::vector<Bytes> budget_seeds() {
  const Bytes file = source_file("bench/budget/budgets.json");
  std::string text(reinterpret_cast<const char*>(file.data()), file.size());
  constexpr std::string_view kKey = R"("scene": ")";
  for (std::size_t at = 0; (at = text.find(kKey, at)) != std::string::npos;) {
    at += kKey.size();
    text.replace(at, text.find('"', at) - at, THRONG_SOURCE_DIR "/samples/scenes/town-1k.json");
  }
  const auto bytes = std::as_bytes(std::span(text));
  return {Bytes(bytes.begin(), bytes.end())};
}

Status read_config(std::span<const std::byte> bytes) {
  return samples::survival::read_config(InputFile(bytes).path).status();
}

std::vector<Bytes> config_seeds() {
  return {source_file("samples/scenes/survival-evolve.json"),
          source_file("samples/scenes/survival-difficulty-evolve.json")};
}

evolution::Evolution new_search() {
  return insist(evolution::Evolution::create(spelling(), {.population = 6, .elites = 2, .threads = 1}));
}

Status read_checkpoint(std::span<const std::byte> bytes) {
  static evolution::Evolution search = new_search();
  if (Status resumed = search.resume(resealed(bytes)); !resumed) return resumed;
  insist(search.step());
  insist(search.resume(search.checkpoint()));
  return {};
}

std::vector<Bytes> checkpoint_seeds() { return {source_file("tests/kernel/evolution/version-1.checkpoint")}; }

}  // namespace

std::vector<FuzzedReader> samples_readers() {
  return {
      {"scene", read_scene, scene_seeds,
       "avoids bake capacities cell climb corridor_polygons crowd events_per_agent facing goals host "
       "immovable "
       "known_things layers max_obstacles max_stimuli monitors mover priority rays_per_step region scale "
       "search_budget slope tile_size tiles_per_step turn_rate up winding true false null"},
      {"scen", read_queries, [] { return std::vector<Bytes>{source_file("tests/fuzz/seeds/room.scen")}; }},
      {"budget", read_budgets, budget_seeds, "hardware ms host plan best neon false null"},
      {"evolve", read_config, config_seeds, "true false null"},
      {"checkpoint", read_checkpoint, checkpoint_seeds}};
}

}  // namespace throng::test
