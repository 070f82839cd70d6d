// Why the inspected agent does or does not see others.
#pragma once

#include <string>
#include <vector>

#include "throng/debug_draw.hpp"
#include "viewer/session.hpp"

namespace throng::samples {

struct Sighting {
  AgentId target;
  SightReport report;
};

/// Of the nearest few among the rest of the selection or, with only one selected, among those whom it looks
/// for. Other factions come before its own.
std::vector<Sighting> sightings(const Session& session);

std::string reason_for(const SightReport& report);

/// A line to each target that is blocked or not yet noticed, which ends where it is blocked.
void draw_sightings(DebugDraw& out, const Session& session);

}  // namespace throng::samples
