#include "throng/bake_report.hpp"

#include "bake/bake_plan.hpp"
#include "base/heap_guard.hpp"
#include "jobs/float_mode.hpp"
#include "report/gap_finder.hpp"

namespace throng {
namespace {

using namespace reporting;

/// In agents' heights over the top of the mesh. What faces down from further up is a sky.
constexpr float kHighestFloor = 10;

Result<BakeReport> explain(const NavMesh& mesh, const Geometry& geometry, BakeDef def) {
  const MeshParts parts(mesh);
  BakeReport report{parts.parts(), parts.polygon_parts()};
  if (geometry.indices.empty()) return report;

  def.radius = mesh.agent_radius();
  def.height = mesh.agent_height();
  def.climb = parts.mesh().climb;
  // It refuses what a bake would, in the same words.
  THRONG_TRY(baking::plan_bake(geometry, def).status());
  const LevelProbe level(geometry, def);
  report.floor_faces_down =
      level.lone_downward_area(mesh.bounds().high.y + kHighestFloor * def.height) > mesh.walkable_area();
  Jobs jobs(def.scheduler);
  report.gaps = find_gaps(parts, level, def, jobs);
  return report;
}

}  // namespace

const char* name_of(GapCause cause) {
  constexpr const char* kNames[] = {"too narrow", "too steep", "too high a step", "too low a ceiling"};
  return kNames[static_cast<std::size_t>(cause)];
}

const char* setting_of(GapCause cause) {
  constexpr const char* kSettings[] = {"radius", "slope", "climb", "height"};
  return kSettings[static_cast<std::size_t>(cause)];
}

Result<BakeReport> explain_bake(const NavMesh& mesh, const Geometry& geometry, const BakeDef& def) {
  const FloatMode mode;
  return guard_heap([&] { return explain(mesh, geometry, def); });
}

}  // namespace throng
