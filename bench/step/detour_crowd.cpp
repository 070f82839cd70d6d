#include "bench/step/detour_crowd.hpp"

#include <DetourCommon.h>
#include <DetourCrowd.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "scene/metrics_recorder.hpp"
#include "throng/detour_crowd.hpp"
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

template <typename Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

template <typename Crowd>
class Program final : public CrowdProgram {
 public:
  template <typename... CrowdArguments>
  Program(DetourMesh mesh, NavQuery roaming, CrowdArguments... arguments)
      : mesh_(std::move(mesh)), roaming_(std::move(roaming)), crowd_(arguments...) {}

  bool set_up(const samples::Simulation& simulation, bool is_cheapest) {
    dt_ = static_cast<float>(1 / simulation.scene().rate);
    const AgentColumns columns = simulation.world().columns();
    if (!crowd_.init(static_cast<int>(simulation.agents().size()), std::ranges::max(columns.radius),
                     mesh_.get()))
      return false;
    if (dtStatusFailed(search_.init(mesh_.get(), kSearchNodes))) return false;
    dtObstacleAvoidanceParams avoidance = *crowd_.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5F;
    avoidance.adaptiveDivs = is_cheapest ? 5 : 7;
    avoidance.adaptiveRings = is_cheapest ? 2 : 3;
    avoidance.adaptiveDepth = is_cheapest ? 1 : 3;
    crowd_.setObstacleAvoidanceParams(0, &avoidance);

    for (const AgentId agent : simulation.agents()) {
      const AgentState state = *simulation.world().agent(agent);
      const dtCrowdAgentParams settings = settings_for(state.body);
      const int index = crowd_.addAgent(floats_of(state.position).data(), &settings);
      if (index < 0 || crowd_.getAgent(index)->state != DT_CROWDAGENT_STATE_WALKING) return false;
      const bool roams = simulation.scene().groups[simulation.group_of(agent).value_or(0)].roams;
      orders_.push_back({state.route == RouteStatus::none ? std::nullopt : std::optional(state.goal), roams});
      positions_.push_back(point_of(crowd_.getAgent(index)->npos));
      route(index);
    }
    return true;
  }

  double step() override {
    std::vector<int> renewed;
    for (int index = 0; index < std::ssize(orders_); ++index) {
      if (renew_order(index)) renewed.push_back(index);
    }
    const double orders = milliseconds_of([&] {
      for (const int index : renewed) route(index);
    });
    const double update = milliseconds_of([&] { crowd_.update(dt_, nullptr); });
    const double reading = milliseconds_of([&] {
      for (int index = 0; Vec3 & position : positions_) position = point_of(crowd_.getAgent(index++)->npos);
    });
    return kPlansItself ? orders + update + reading : update;
  }

  const std::vector<Vec3>& positions() const override { return positions_; }

 private:
  static constexpr bool kPlansItself = std::is_same_v<Crowd, DetourCrowd>;

  struct Order {
    std::optional<Vec3> goal;
    bool roams = false;
    bool is_prefix = false;  ///< The corridor ends short of the goal.
  };

  void route(int index) {
    Order& order = orders_[index];
    if (!order.goal) return;
    const dtQueryFilter* filter = crowd_.getFilter(0);
    dtPolyRef last = 0;
    std::array<float, 3> goal{};
    search_.findNearestPoly(floats_of(*order.goal).data(), crowd_.getQueryHalfExtents(), filter, &last,
                            goal.data());
    if (kPlansItself) {
      crowd_.requestMoveTarget(index, last, goal.data());
      return;
    }
    dtCrowdAgent& agent = *crowd_.getEditableAgent(index);
    std::array<dtPolyRef, kCorridorPolygons> path;
    int count = 0;
    search_.findPath(agent.corridor.getFirstPoly(), last, agent.npos, goal.data(), filter, path.data(),
                     &count, kCorridorPolygons);
    if (count == 0) return;
    order.is_prefix = path[count - 1] != last;
    search_.closestPointOnPoly(path[count - 1], goal.data(), agent.targetPos, nullptr);
    agent.corridor.setCorridor(agent.targetPos, path.data(), count);
    agent.boundary.reset();
    agent.targetRef = path[count - 1];
    agent.targetState = DT_CROWDAGENT_TARGET_VALID;
  }

  /// Returns whether it needs a route.
  bool renew_order(int index) {
    const dtCrowdAgent& agent = *crowd_.getAgent(index);
    Order& order = orders_[index];
    if (agent.targetState >= DT_CROWDAGENT_TARGET_VALID &&
        dtVdist2D(agent.npos, agent.targetPos) > kNearTarget)
      return false;
    if (order.is_prefix || !order.roams) return order.is_prefix;
    Vec3 goal;
    const auto found = roaming_.wander(point_of(agent.npos), {.method = WanderMethod::anywhere}, {&goal, 1});
    if (found && *found == 1) order.goal = goal;
    return true;
  }

  DetourMesh mesh_;
  NavQuery roaming_;
  Crowd crowd_;
  dtNavMeshQuery search_;
  float dt_ = 0;
  std::vector<Order> orders_;
  std::vector<Vec3> positions_;
};

}  // namespace

Result<std::unique_ptr<CrowdProgram>> CrowdProgram::create(CrowdClass which,
                                                           const samples::Simulation& simulation,
                                                           DetourMesh mesh) {
  if (simulation.level().meshes.empty() ||
      (which != CrowdClass::stand_in && simulation.agents().size() > kMaxAgents)) {
    return Status::error(StatusCode::unsupported, "dtCrowd needs a navmesh, and at most %u agents",
                         kMaxAgents);
  }
  if (!mesh) {
    auto ours = to_detour(simulation.level().meshes[0]);
    THRONG_TRY(ours);
    mesh = *std::move(ours);
  }
  auto roaming = NavQuery::create(simulation.level().meshes[0]);
  THRONG_TRY(roaming);
  const auto started = [&](auto program) -> Result<std::unique_ptr<CrowdProgram>> {
    if (program->set_up(simulation, which == CrowdClass::cheapest_dtcrowd))
      return std::unique_ptr<CrowdProgram>(std::move(program));
    return Status::error(StatusCode::unsupported, "the crowd refused the scene's agents");
  };
  if (which != CrowdClass::stand_in)
    return started(std::make_unique<Program<dtCrowd>>(std::move(mesh), *std::move(roaming)));
  return started(std::make_unique<Program<DetourCrowd>>(std::move(mesh), *std::move(roaming),
                                                        simulation.scene().world.scheduler));
}

Result<samples::Metrics> measure_through(CrowdClass which, const samples::Simulation& simulation,
                                         DetourMesh mesh) {
  auto program = CrowdProgram::create(which, simulation, std::move(mesh));
  THRONG_TRY(program);
  CrowdProgram& crowd = **program;
  samples::MetricsRecorder judge(simulation.scene(), simulation.level());
  judge.add_frame(crowd.positions());
  for (std::uint64_t tick = 0; tick < simulation.scene().tick_count(); ++tick) {
    crowd.step();
    judge.add_frame(crowd.positions());
  }
  return judge.metrics();
}

}  // namespace throng::bench
