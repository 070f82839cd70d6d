#include "perception/profile.hpp"

#include <algorithm>
#include <initializer_list>

#include "agents/agent_table.hpp"
#include "base/math.hpp"

namespace throng {
namespace {

constexpr float kMaxRange = 100000;
constexpr float kMaxAge = 1e6;  // Seconds; Millis wrap at twice this.

struct Bound {
  const char* name;
  double value, least, most;
  bool above_least = false;
};

Status check(std::initializer_list<Bound> bounds) {
  for (const auto& [name, value, least, most, above_least] : bounds) {
    if ((above_least ? value > least : value >= least) && value <= most) continue;
    return Status::error(StatusCode::invalid_argument, "%s is %.7g; it must be %s %.7g and at most %.7g",
                         name, value, above_least ? "above" : "at least", least, most);
  }
  return {};
}

}  // namespace

float cone_limit(float degrees) {
  if (degrees >= 360) return kAllRound;
  const float cosine = direction_of(degrees * (kPi / 360)).x;
  return cosine * std::abs(cosine);
}

Profile::Profile(const SenseProfile& def)
    : SenseProfile(def),
      cone(cone_limit(def.cone_degrees)),
      vertical_cone(def.vertical_cone_degrees < 180 ? cone_limit(def.vertical_cone_degrees) : kAllRound),
      cone_depth(std::max(1 - direction_of(def.cone_degrees * (kPi / 360)).x, 1e-6F)),
      keep_range(std::max(def.sight_range, def.lose_range)),
      least_interval(to_millis(def.min_reaction_time)),
      interval_spread(to_millis(def.max_reaction_time) - least_interval),
      memory_ms(static_cast<std::int32_t>(to_millis(def.memory))),
      notice_ms(static_cast<std::int32_t>(to_millis(def.time_to_notice))) {}

Status validate(const SensesDef& def) {
  return check({{"SensesDef::known_things", static_cast<double>(def.known_things), 1, kMaxKnownThings},
                {"SensesDef::max_stimuli", static_cast<double>(def.max_stimuli), 0, 1e6},
                {"SensesDef::rays_per_step", static_cast<double>(def.rays_per_step), 0, 16e6}});
}

Status validate(const SenseProfile& def) {
  return check({{"sight_range", def.sight_range, 0, kMaxRange},
                {"lose_range", def.lose_range, def.lose_range == 0 ? 0 : def.sight_range, kMaxRange},
                {"cone_degrees", def.cone_degrees, 0, 360, true},
                {"max_height_difference", def.max_height_difference, 0, kUnlimited},
                {"hearing_range", def.hearing_range, 0, kMaxRange},
                {"muffling", def.muffling, 0, 1},
                {"proximity_range", def.proximity_range, 0, kMaxRange},
                {"memory", def.memory, 0, 86400},
                {"min_reaction_time", def.min_reaction_time, 0, 60},
                {"max_reaction_time", def.max_reaction_time, def.min_reaction_time, 60},
                {"time_to_notice", def.time_to_notice, 0, 3600},
                {"overlook_chance", def.overlook_chance, 0, 1},
                {"position_error", def.position_error, 0, 10},
                {"aim_error_degrees", def.aim_error_degrees, 0, 180},
                {"eye_height", def.eye_height, 0, 10},
                {"target_points", static_cast<double>(def.target_points), 1, kMaxTargetPoints},
                {"vertical_cone_degrees", def.vertical_cone_degrees, 0, 180, true},
                {"awareness_gain", def.awareness_gain, 0, 1000},
                {"awareness_drain", def.awareness_drain, 0, 1000},
                {"muffled_confidence", def.muffled_confidence, 0, 1}});
}

Status validate(const StimulusDef& def) {
  if (!def.kind) return Status::error(StatusCode::invalid_argument, "a stimulus needs a kind");
  if (!def.visible && !def.audible) {
    return Status::error(StatusCode::invalid_argument, "a stimulus must be visible, audible or both");
  }
  THRONG_TRY(validate(def.position, "position"));
  return check({{"faction", static_cast<double>(def.faction), 0, kFactionCount - 1},
                {"range", def.range, 0, kUnlimited, true},
                {"lifetime", def.lifetime, 0, kUnlimited}});
}

Status validate(const KnownThing& thing) {
  if (!thing.kind && !thing.source) {
    return Status::error(StatusCode::invalid_argument, "a known thing needs a kind or a source");
  }
  THRONG_TRY(validate(thing.position, "position"));
  return check({{"faction", static_cast<double>(thing.faction), 0, kFactionCount - 1},
                {"age", thing.age, 0, kMaxAge},
                {"confidence", thing.confidence, 0, 1}});
}

Status validate(const AgentQuery& query) {
  THRONG_TRY(validate(query.position, "position"));
  if (query.cone_degrees < 360) {
    const float size = length(flat(query.direction));
    if (!(size > 1e-12F && size < kUnlimited)) {
      return Status::error(StatusCode::invalid_argument,
                           "a cone needs a finite direction in the ground plane");
    }
  }
  return check({{"radius", query.radius, 0, kUnlimited},
                {"cone_degrees", query.cone_degrees, 0, 360, true},
                {"max_height_difference", query.max_height_difference, 0, kUnlimited}});
}

}  // namespace throng
