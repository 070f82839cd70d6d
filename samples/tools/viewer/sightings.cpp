#include "viewer/sightings.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "scene/text.hpp"

namespace throng::samples {
namespace {

constexpr std::ptrdiff_t kMostSightings = 4;
constexpr Color kBlocked{148, 84, 200}, kDawning{235, 190, 20};

}  // namespace

std::vector<Sighting> sightings(const Session& session) {
  const World& world = session.world();
  const AgentId watcher = session.inspected();
  const Result<SenseProfile> senses = world.senses().profile(world.senses().profile_of(watcher));
  if (!senses || senses->sight_range == 0) return {};
  const AgentColumns agents = world.columns();
  const bool chosen = session.selection().size() > 1;
  std::vector<std::tuple<bool, float, std::uint32_t>> candidates;
  for (const AgentId agent : chosen ? session.selection() : agents.ids) {
    if (agent == watcher || !world.contains(agent)) continue;
    const std::uint8_t faction = agents.faction[agent.index];
    const auto gap = [&](std::span<const float> axis) { return axis[agent.index] - axis[watcher.index]; };
    if (!chosen && (senses->factions >> faction & 1) == 0) continue;
    candidates.emplace_back(faction == agents.faction[watcher.index],
                            std::hypot(gap(agents.x), gap(agents.y), gap(agents.z)), agent.index);
  }
  const auto end = candidates.begin() + std::min(kMostSightings, std::ssize(candidates));
  std::partial_sort(candidates.begin(), end, candidates.end());
  std::vector<Sighting> found;
  for (auto candidate = candidates.begin(); candidate != end; ++candidate) {
    const AgentId target = agents.ids[std::get<2>(*candidate)];
    found.push_back({target, *world.senses().explain_sight(watcher, target)});
  }
  return found;
}

std::string reason_for(const SightReport& report) {
  std::string words = report.verdict == SightVerdict::blocked
                          ? std::string("blocked by ") + name_of(report.blocker)
                          : name_of(report.verdict);
  std::ranges::replace(words, '_', ' ');
  if (report.verdict == SightVerdict::not_yet_aware)
    return words + formatted(", %.0f%%", 100 * report.awareness);
  const bool is_far =
      report.verdict == SightVerdict::out_of_range || report.verdict == SightVerdict::too_faint;
  return is_far ? words + formatted(", %.0f > %.0f m", report.distance, report.range) : words;
}

void draw_sightings(DebugDraw& out, const Session& session) {
  for (const auto& [target, report] : sightings(session)) {
    if (report.verdict < SightVerdict::blocked) continue;
    const Color color = report.verdict == SightVerdict::blocked ? kBlocked : kDawning;
    out.line(report.eyes, report.end, color);
    out.disc(report.end, 0.15F, color);
  }
}

}  // namespace throng::samples
