#include "bench/step/detour_crowd.hpp"

#include <DetourCommon.h>
#include <DetourCrowd.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "scene/metrics_recorder.hpp"
#include "throng/detour.hpp"
#include "throng/nav_query.hpp"

namespace throng::bench {
namespace {

constexpr int kSearchNodes = 65535;
constexpr int kCorridorPolygons = 255;  // A full corridor of 256 trips an assertion in Debian's build.
constexpr float kNearTarget = 0.5F;     // Metres.

std::array<float, 3> floats_of(Vec3 point) { return {point.x, point.y, point.z}; }
Vec3 point_of(const float* floats) { return {floats[0], floats[1], floats[2]}; }

dtCrowdAgentParams settings_for(const Body& body) {
  dtCrowdAgentParams settings{};
  settings.radius = body.radius;
  settings.height = body.height;
  settings.maxAcceleration = body.acceleration;
  settings.maxSpeed = body.speed;
  settings.collisionQueryRange = 12 * body.radius;
  settings.pathOptimizationRange = 30 * body.radius;
  settings.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS |
                         DT_CROWD_OPTIMIZE_TOPO;
  return settings;
}

}  // namespace

struct DetourCrowd::Parts {
  struct Order {
    std::optional<Vec3> goal;
    bool roams = false;
    bool is_prefix = false;  ///< The corridor ends short of the goal.
  };

  DetourMesh mesh;
  NavQuery roaming;
  float dt;
  dtCrowd crowd;
  dtNavMeshQuery search;
  std::vector<Order> orders;

  bool set_up(const samples::Simulation& simulation) {
    const AgentColumns columns = simulation.world().columns();
    if (!crowd.init(static_cast<int>(simulation.agents().size()), std::ranges::max(columns.radius),
                    mesh.get()))
      return false;
    if (dtStatusFailed(search.init(mesh.get(), kSearchNodes))) return false;
    dtObstacleAvoidanceParams avoidance = *crowd.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5F;
    avoidance.adaptiveDivs = 7;
    avoidance.adaptiveRings = 3;
    avoidance.adaptiveDepth = 3;
    crowd.setObstacleAvoidanceParams(0, &avoidance);

    for (const AgentId agent : simulation.agents()) {
      const AgentState state = *simulation.world().agent(agent);
      const dtCrowdAgentParams settings = settings_for(state.body);
      const int index = crowd.addAgent(floats_of(state.position).data(), &settings);
      if (index < 0 || crowd.getAgent(index)->state != DT_CROWDAGENT_STATE_WALKING) return false;
      const bool roams = simulation.scene().groups[simulation.group_of(agent).value_or(0)].roams;
      orders.push_back({state.route == RouteStatus::none ? std::nullopt : std::optional(state.goal), roams});
      route(index);
    }
    return true;
  }

  void route(int index) {
    Order& order = orders[index];
    if (!order.goal) return;
    dtCrowdAgent& agent = *crowd.getEditableAgent(index);
    const dtQueryFilter* filter = crowd.getFilter(0);
    dtPolyRef last = 0;
    std::array<float, 3> goal{};
    search.findNearestPoly(floats_of(*order.goal).data(), crowd.getQueryHalfExtents(), filter, &last,
                           goal.data());
    std::array<dtPolyRef, kCorridorPolygons> path;
    int count = 0;
    search.findPath(agent.corridor.getFirstPoly(), last, agent.npos, goal.data(), filter, path.data(), &count,
                    kCorridorPolygons);
    if (count == 0) return;
    order.is_prefix = path[count - 1] != last;
    search.closestPointOnPoly(path[count - 1], goal.data(), agent.targetPos, nullptr);
    agent.corridor.setCorridor(agent.targetPos, path.data(), count);
    agent.boundary.reset();
    agent.targetRef = path[count - 1];
    agent.targetState = DT_CROWDAGENT_TARGET_VALID;
  }

  void renew_order(int index) {
    const dtCrowdAgent& agent = *crowd.getAgent(index);
    Order& order = orders[index];
    if (agent.targetState == DT_CROWDAGENT_TARGET_VALID &&
        dtVdist2D(agent.npos, agent.targetPos) > kNearTarget)
      return;
    if (!order.is_prefix && !order.roams) return;
    if (!order.is_prefix) {
      Vec3 goal;
      const auto found = roaming.wander(point_of(agent.npos), {.method = WanderMethod::anywhere}, {&goal, 1});
      if (found && *found == 1) order.goal = goal;
    }
    route(index);
  }
};

DetourCrowd::DetourCrowd(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
DetourCrowd::DetourCrowd(DetourCrowd&& other) noexcept = default;
DetourCrowd::~DetourCrowd() = default;

Result<DetourCrowd> DetourCrowd::create(const samples::Simulation& simulation) {
  if (simulation.level().meshes.empty() || simulation.agents().size() > kMaxAgents) {
    return Status::error(StatusCode::unsupported, "dtCrowd needs a navmesh, and at most %u agents",
                         kMaxAgents);
  }
  auto mesh = to_detour(simulation.level().meshes[0]);
  THRONG_TRY(mesh);
  auto roaming = NavQuery::create(simulation.level().meshes[0]);
  THRONG_TRY(roaming);
  std::unique_ptr<Parts> parts(new Parts{*std::move(mesh), *std::move(roaming),
                                         static_cast<float>(1 / simulation.scene().rate), dtCrowd(),
                                         dtNavMeshQuery()});
  if (!parts->set_up(simulation))
    return Status::error(StatusCode::unsupported, "dtCrowd refused the scene's agents");
  return DetourCrowd(std::move(parts));
}

double DetourCrowd::step() {
  for (int index = 0; index < static_cast<int>(parts_->orders.size()); ++index) parts_->renew_order(index);
  const auto start = std::chrono::steady_clock::now();
  parts_->crowd.update(parts_->dt, nullptr);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::vector<Vec3> DetourCrowd::positions() const {
  std::vector<Vec3> positions(parts_->orders.size());
  for (int index = 0; Vec3 & position : positions) position = point_of(parts_->crowd.getAgent(index++)->npos);
  return positions;
}

Result<samples::Metrics> measure_baseline_figures(const samples::Simulation& simulation) {
  auto crowd = DetourCrowd::create(simulation);
  THRONG_TRY(crowd);
  samples::MetricsRecorder judge(simulation.scene(), simulation.level());
  judge.add_frame(crowd->positions());
  for (std::uint64_t tick = 0; tick < simulation.scene().tick_count(); ++tick) {
    crowd->step();
    judge.add_frame(crowd->positions());
  }
  return judge.metrics();
}

}  // namespace throng::bench
