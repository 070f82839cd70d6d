// Why one agent does or does not see another: a turn's tests, for one pair and with their reasons.

#include <algorithm>

#include "core/navigator.hpp"
#include "jobs/float_mode.hpp"
#include "perception/perception.hpp"

namespace throng {
namespace {

/// Fills in the report's exposure, and what blocks the first ray.
void cast_rays(const Core& core, SightTester* tester, Slot watcher, Slot target, std::uint32_t points,
               SightReport& report) {
  const AgentTable& agents = core.agents;
  Navigator& navigator = *core.navigator;
  const SightLine line = {watcher, agents.position(target)};
  LevelRay rays[kMaxTargetPoints];
  SightRay host_rays[kMaxTargetPoints];
  for (std::uint32_t point = 0; point < points; ++point) {
    rays[point] = {report.eyes, point_on_body(agents, target, line.to, report.eyes, point)};
    host_rays[point] = {rays[point].from, rays[point].to, agents.id[watcher], agents.id[target]};
  }
  std::uint8_t clear[kMaxTargetPoints] = {};
  if (tester != nullptr) {
    tester->test({host_rays, points}, {clear, points});
  } else if (navigator.has_level_sight()) {
    navigator.test_level_rays({rays, points}, {clear, points});
  } else {
    points = 1;
    navigator.test_sight({&line, 1}, {clear, 1}, 0);
  }
  const auto hidden = static_cast<float>(std::count(clear, clear + points, 0));
  report.exposure = 1 - hidden / static_cast<float>(points);
  if (report.exposure > 0) return;
  const Blocking blocking = tester != nullptr ? Blocking{SightBlocker::host, report.end}
                            : navigator.has_level_sight()
                                ? navigator.find_blocker(rays[0])
                                : Blocking{SightBlocker::navmesh_edge, navigator.end_of_sight(line)};
  report.blocker = blocking.blocker;
  report.end = blocking.point;
  report.obstacle = blocking.obstacle;
}

}  // namespace

Result<SightReport> Senses::explain_sight(AgentId watcher, AgentId target) const {
  const auto& self = static_cast<const Perception&>(*this);
  const AgentTable& agents = self.core_.agents;
  THRONG_TRY(agents.check(watcher).at("the watcher"));
  THRONG_TRY(agents.check(target).at("the target"));
  if (watcher == target) return Status::error(StatusCode::invalid_argument, "the watcher is the target");
  const FloatMode mode;
  const bool has_senses = profile_of(watcher) != SenseProfileId::none;
  const Profile profile = has_senses ? self.profile_at(watcher.index) : Profile({.sight_range = 0});
  const Vec3 feet = agents.position(target.index);
  const Vec3 offset = feet - agents.position(watcher.index);
  SightReport report = {.eyes = eyes_of(agents, watcher.index, profile), .distance = length(offset)};
  report.end = point_on_body(agents, target.index, feet, report.eyes, 0);
  if (profile.sight_range == 0) return report;

  const Record* known = nullptr;
  for (const Record& record : self.known_.records(watcher.index)) {
    if (!record.kind && record.source == target) known = &record;
  }
  const bool is_sensed = known != nullptr && known->stage == Record::Stage::sensed;
  const bool is_seen = is_sensed && (known->senses & kSeen) != 0;
  const float full_range = is_seen ? profile.keep_range : profile.sight_range;
  report.range = full_range * self.visibility_.of(target.index);
  report.awareness = known != nullptr ? static_cast<float>(known->awareness) / Record::kAware : 0;

  const Probe cone = {.facing = agents.facing(watcher.index), .cone = profile.cone};
  report.verdict = [&] {
    if ((profile.factions >> agents.faction[target.index] & 1) == 0) return SightVerdict::faction_ignored;
    if (dot(offset, offset) > full_range * full_range) return SightVerdict::out_of_range;
    if (report.range == 0 || dot(offset, offset) > report.range * report.range)
      return SightVerdict::too_faint;
    if (!cone.covers(offset, full_range)) return SightVerdict::outside_cone;
    if (std::abs(offset.y) > profile.max_height_difference ||
        !in_vertical_cone(profile, report.eyes, feet, agents.height[target.index])) {
      return SightVerdict::above_or_below;
    }
    report.exposure = 1;
    if (profile.line_of_sight) {
      cast_rays(self.core_, self.host_.tester, watcher.index, target.index, profile.target_points, report);
    }
    if (report.exposure == 0) return SightVerdict::blocked;
    if (is_seen) return SightVerdict::seen;
    const bool is_dawning = known != nullptr && !is_sensed && known->awareness < Record::kAware;
    return is_dawning ? SightVerdict::not_yet_aware : SightVerdict::not_noticed;
  }();
  return report;
}

const char* name_of(SightVerdict verdict) {
  constexpr const char* kNames[] = {"seen",          "blind",        "faction_ignored", "out_of_range",
                                    "too_faint",     "outside_cone", "above_or_below",  "blocked",
                                    "not_yet_aware", "not_noticed"};
  return verdict <= SightVerdict::not_noticed ? kNames[static_cast<std::size_t>(verdict)] : "unknown";
}

const char* name_of(SightBlocker blocker) {
  constexpr const char* kNames[] = {"none", "navmesh_edge", "level", "obstacle", "host"};
  return blocker <= SightBlocker::host ? kNames[static_cast<std::size_t>(blocker)] : "unknown";
}

}  // namespace throng
