#include "scene/metrics_recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/text.hpp"
#include "throng/nav_query.hpp"

namespace throng::samples {
namespace {

std::vector<TrackedAgent> tracked_agents(const Scene& scene) {
  std::vector<TrackedAgent> walkers;
  for (const Group& group : scene.groups) {
    for (std::size_t member = 0; member < group.size(); ++member) {
      walkers.push_back({scene.profiles[group.profile].body, group.goal_of(member), group.roams});
    }
  }
  return walkers;
}

std::unique_ptr<Floor> floor_of(const Scene& scene, const Level& level) {
  if (level.meshes.empty()) return nullptr;
  // A polygon's corners do not tell the height of the stairs or hills between them.
  if (level.came_baked) return std::make_unique<Floor>(level.geometry, kUnlimited);
  // The bake cannot see a crack narrower than a cell's diagonal. One that an agent fits into is still a hole.
  double widest_crack = 0;
  for (const NavMesh& mesh : level.meshes) {
    widest_crack = std::max(widest_crack, std::min(1.5 * mesh.cell(), 2.0 * mesh.agent_radius()));
  }
  Geometry floors = level.geometry;
  if (const std::optional<Geometry>& more = scene.streamed_geometry) {
    for (const std::uint32_t index : more->indices) floors.indices.push_back(index + floors.vertices.size());
    floors.vertices.insert(floors.vertices.end(), more->vertices.begin(), more->vertices.end());
  }
  return std::make_unique<Floor>(floors, Floor::kHeightTolerance, widest_crack);
}

bool is_ground(const Result<NavQuery>& query, Vec3 point) {
  constexpr float kRounding = 0.001F;
  const Result<Vec3> nearest = query ? query->nearest(point) : query.status();
  return nearest && std::hypot(nearest->x - point.x, nearest->z - point.z) <= kRounding;
}

bool has_lost_ground(const Simulation& simulation, const Body& body, Vec3 stood) {
  const Navigation* ground = navigation(simulation.world());
  if (simulation.scene().streamed_geometry)
    return !is_ground(NavQuery::create_for(simulation.world(), body), stood);
  if (ground == nullptr || ground->obstacle_count() == 0) return false;
  const auto was_ground = [&](const NavMesh& baked) { return is_ground(NavQuery::create(baked), stood); };
  return !is_ground(NavQuery::create_for(simulation.world(), body), stood) &&
         std::ranges::any_of(simulation.level().meshes, was_ground);
}

}  // namespace

MetricsRecorder::MetricsRecorder(const Scene& scene, const Level& level)
    : floor_(floor_of(scene, level)), tracker_(tracked_agents(scene), scene.rate, floor_.get()) {}

void MetricsRecorder::add_frame(const Simulation& simulation) {
  if (agents_.empty()) by_slot_ = agents_ = {simulation.agents().begin(), simulation.agents().end()};
  const std::span<const AgentId> present = simulation.world().columns().ids;
  by_slot_.resize(std::max(by_slot_.size(), present.size()));
  for (const AgentId agent : present) {
    if (!agent || std::exchange(by_slot_[agent.index], agent) == agent) continue;
    agents_.push_back(agent);
    tracker_.add_agent({simulation.world().agent(agent)->body});
  }
  tracker_.add_frame(simulation.positions(agents_), [&](std::uint32_t agent, const Body& body, Vec3 stood) {
    return simulation.world().agent(agents_[agent])->is_distant || has_lost_ground(simulation, body, stood);
  });
}

Status MetricsRecorder::run(Simulation& simulation, const std::function<void()>& after_step) {
  add_frame(simulation);
  while (!simulation.finished()) {
    THRONG_TRY(simulation.step());
    add_frame(simulation);
    after_step();
  }
  return {};
}

Result<Metrics> measure(Simulation& simulation) {
  MetricsRecorder recorder(simulation.scene(), simulation.level());
  THRONG_TRY(recorder.run(simulation, [] {}));
  return recorder.metrics();
}

Result<Metrics> measure(const Scene& scene) {
  auto simulation = Simulation::create(scene);
  THRONG_TRY(simulation);
  return measure(*simulation);
}

std::string verdict(const Metrics& metrics, std::span<const Limit> limits) {
  std::string missed, shown;
  for (const Limit& limit : limits) {
    if (!metrics.meets(limit)) missed.append(" ").append(name_of(limit.metric));
    shown += formatted("%s %s %.3g/%g", shown.empty() ? "" : ",", name_of(limit.metric),
                       metrics[limit.metric], limit.most);
  }
  if (missed.find("arrived_by") != std::string::npos) {
    shown += formatted(", not_arrived %.0f", metrics[Metric::not_arrived]);
  }
  return (missed.empty() ? "ok" : "MISSED" + missed) + " |" + shown;
}

}  // namespace throng::samples
