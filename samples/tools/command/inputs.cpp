#include "command/inputs.hpp"

#include <unistd.h>

#include <cstdio>

#include "throng/tbb_scheduler.hpp"

namespace throng::samples {
namespace {

constexpr std::uint32_t kMostThreads = 64;
constexpr std::uint32_t kDefaultAgents = 100;

}  // namespace

void show_progress(const char* what, std::uint64_t done, std::uint64_t total) {
  constexpr std::uint64_t kWidth = 40;
  if (done >= total) {
    if (isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
    return;
  }
  const std::uint64_t percent = 100 * done / total;
  if ((done > 1 && percent == 100 * (done - 1) / total) || isatty(STDERR_FILENO) == 0) return;
  std::string bar(kWidth * done / total, '#');
  bar.resize(kWidth, '.');
  std::fprintf(stderr, "\r%s [%s] %3d%%", what, bar.c_str(), static_cast<int>(percent));
}

void LevelInput::add_options(CommandLine& line, const char* name, const char* help) {
  line.text(name, "FILE", path_, help).required();
  line.real("--radius", 0.01, 100, into(radius_), "The agents' radius in metres (0.3)");
  line.real("--height", 0.01, 100, into(height_), "The agents' height in metres (1.8)");
  line.real("--cell", 0.005, 10, into(cell_), "The bake's voxel size in metres (from the radius)");
  line.real("--climb", 0, 100, into(climb_), "The highest step in metres (0.4)");
  line.real("--slope", 0, 85, into(slope_), "The steepest floor in degrees (45)");
  line.choice("--up", kUpAxisNames, into(up_), "The level's up axis (y)");
  line.real("--scale", 1e-6, 1e6, into(scale_), "Metres for each of the level's units (1)");
  line.choice("--winding", kWindingNames, into(winding_), "The order of a floor's corners, seen from above");
  line.choice("--sight", kSightNames, into(level_sight_), "What blocks sight (navmesh)");
  line.whole("--threads", 1, kMostThreads, into(threads_), "Threads (one for each core)");
}

void LevelInput::apply(Scene& scene) {
  for (Profile& profile : scene.profiles) {
    profile.body.radius = radius_.value_or(profile.body.radius);
    profile.body.height = height_.value_or(profile.body.height);
  }
  BakeDef& bake = scene.bake;
  bake.cell = cell_.value_or(bake.cell);
  bake.climb = climb_.value_or(bake.climb);
  bake.slope = slope_.value_or(bake.slope);
  bake.up = up_.value_or(bake.up);
  bake.scale = scale_.value_or(bake.scale);
  bake.winding = winding_.value_or(bake.winding);
  bake.level_sight = level_sight_.value_or(bake.level_sight);
  bake.progress = [](std::uint32_t done, std::uint32_t total) { show_progress("baking ", done, total); };
  if (!scheduler_) scheduler_ = std::make_unique<TbbScheduler>(threads_);
  scene.world.scheduler = scheduler_.get();
}

Result<NavMesh> LevelInput::load() {
  BakeDef def;
  const Result<Level> level = load(def);
  THRONG_TRY(level);
  return level->meshes.front();
}

Result<Level> LevelInput::load(BakeDef& def) {
  Scene scene = roaming_scene(path_, 1);
  apply(scene);
  def = scene.bake;
  def.scheduler = scene.world.scheduler;
  auto level = load_level(scene);
  THRONG_TRY(level);
  const NavMesh& mesh = level->meshes.front();
  if (radius_ && *radius_ > mesh.agent_radius() * 1.001F) {
    std::fprintf(stderr, "%s: --radius does not apply: the mesh was baked for a radius of %g\n",
                 path_.c_str(), mesh.agent_radius());
  }
  return level;
}

void SceneInput::add_options(CommandLine& line, bool has_end) {
  level_.add_options(line, "SCENE", "A scene's .json file, or a level for --agents to roam");
  line.whole("--agents", 1, kMaxAgents, into(agents_), "How many roam a level's largest part (100)");
  if (has_end)
    line.real("--seconds", 0, 1e6, into(seconds_), "Simulated seconds in all (the scene's, or 20)");
  line.whole("--seed", 0, UINT64_MAX, into(seed_), "The random seed (the scene's, or 1)");
  line.choice("--isa", {"best", "scalar", "sse2", "avx2", "neon", "avx512"}, into(isa_),
              "The instruction set (best)");
}

Result<Scene> SceneInput::read() {
  if (!is_supported(isa_)) {
    return Status::error(StatusCode::unsupported, "--isa %s does not run on this machine", name_of(isa_));
  }
  const std::string& path = level_.path();
  const bool is_scene = extension_of(path) == ".json";
  if (is_scene && agents_) {
    return Status::error(StatusCode::invalid_argument,
                         "%s: --agents is for levels; a scene's groups give its agents", path.c_str());
  }
  Result<Scene> scene = is_scene ? read_scene(path) : roaming_scene(path, agents_.value_or(kDefaultAgents));
  THRONG_TRY(scene);
  level_.apply(*scene);
  scene->seconds = seconds_.value_or(scene->seconds);
  scene->world.seed = seed_.value_or(scene->world.seed);
  scene->world.isa = isa_;
  return scene;
}

Result<Simulation> SceneInput::start() {
  auto scene = read();
  THRONG_TRY(scene);
  return start(*std::move(scene));
}

Result<Simulation> SceneInput::start(Scene scene) const {
  auto level = load_level(scene);
  THRONG_TRY(level);
  const auto shared = std::make_shared<const Level>(*std::move(level));
  auto simulation = Simulation::create(scene, shared);
  // A level that is too small for the default crowd gets a smaller one.
  const bool is_default = !agents_ && scene.path == scene.level;
  while (is_default && simulation.status().code() == StatusCode::capacity &&
         (scene.groups[0].count /= 10) > 0)
    simulation = Simulation::create(scene, shared);
  THRONG_TRY(simulation);
  for (const std::string& warning : simulation->warnings()) print_warning(warning);
  return simulation;
}

}  // namespace throng::samples
