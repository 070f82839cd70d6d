// Finds where parts nearly meet.
//
// An agent of no width walks outwards from all along a part's outline, over the level's triangles, until it
// reaches a larger part. The profile of that way tells of steps, slopes and ceilings, and probes to both
// sides tell its width.
#pragma once

#include <vector>

#include "jobs/jobs.hpp"
#include "report/level_probe.hpp"
#include "report/mesh_parts.hpp"

namespace throng::reporting {

/// In the order of BakeReport::gaps.
std::vector<MeshGap> find_gaps(const MeshParts& parts, const LevelProbe& level, const BakeDef& def,
                               Jobs& jobs);

}  // namespace throng::reporting
