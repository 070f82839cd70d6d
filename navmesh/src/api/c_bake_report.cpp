#include "api/nav_objects.hpp"
#include "throng/bake_report.hpp"

struct ThrongBakeReport {
  throng::BakeReport report;
};

using namespace throng;
using namespace throng::c;

static_assert(same_values({GapCause::too_narrow, GapCause::too_steep, GapCause::step_too_high,
                           GapCause::ceiling_too_low},
                          THRONG_GAP_CEILING_TOO_LOW));

namespace {

Status check_index(const char* name, std::uint32_t index, std::size_t count) {
  if (index < count) return {};
  return Status::error(StatusCode::invalid_argument, "there is no %s %u: the report has %zu", name, index,
                       count);
}

}  // namespace

ThrongStatus throng_navmesh_explain(const ThrongNavMesh* mesh, const ThrongGeometry* geometry,
                                    const ThrongBakeDef* def, ThrongBakeReport** report, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(mesh, report), [&] {
    BakeDraft draft;
    THRONG_TRY(draft.read(def));
    const Result<Geometry> level = read_geometry(geometry);
    return level ? give_boxed(explain_bake(mesh->mesh, *level, draft.def), report) : level.status();
  });
}

uint32_t throng_bake_report_part_count(const ThrongBakeReport* report) {
  return report != nullptr ? static_cast<uint32_t>(report->report.parts.size()) : 0;
}

uint32_t throng_bake_report_gap_count(const ThrongBakeReport* report) {
  return report != nullptr ? static_cast<uint32_t>(report->report.gaps.size()) : 0;
}

ThrongStatus throng_bake_report_part(const ThrongBakeReport* report, uint32_t index, ThrongMeshPart* part,
                                     ThrongError* error) {
  return guarded(error, THRONG_NEEDS(report, part), [&] {
    THRONG_TRY(check_index("part", index, report->report.parts.size()));
    const MeshPart& found = report->report.parts[index];
    return write_sized("ThrongMeshPart", {.area = found.area, .point = to_c(found.point)}, part);
  });
}

ThrongStatus throng_bake_report_gap(const ThrongBakeReport* report, uint32_t index, ThrongMeshGap* gap,
                                    ThrongError* error) {
  return guarded(error, THRONG_NEEDS(report, gap), [&] {
    THRONG_TRY(check_index("gap", index, report->report.gaps.size()));
    const MeshGap& found = report->report.gaps[index];
    return write_sized("ThrongMeshGap",
                       {.position = to_c(found.position),
                        .larger_part = found.larger_part,
                        .smaller_part = found.smaller_part,
                        .measured = found.measured,
                        .suggestion = found.suggestion,
                        .cause = static_cast<ThrongGapCause>(found.cause)},
                       gap);
  });
}

bool throng_bake_report_floor_faces_down(const ThrongBakeReport* report) {
  return report != nullptr && report->report.floor_faces_down;
}

void throng_bake_report_destroy(ThrongBakeReport* report) { delete report; }
