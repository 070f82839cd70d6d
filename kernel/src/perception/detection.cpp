#include "perception/detection.hpp"

namespace throng {
namespace {

/// What is left of the gain at the end of the range, and again at the edge of the cone.
constexpr float kGainAtEdge = 0.25F;

float falloff(float share) { return 1 - (1 - kGainAtEdge) * std::min(share, 1.0F); }

}  // namespace

void VisibilityTable::dim(Slot slot, std::uint8_t steps) {
  dimmed_count_[0] += (steps != 0 ? 1 : 0) - (dimming_[slot] != 0 ? 1 : 0);
  dimming_[slot] = steps;
}

void VisibilityTable::set(Slot slot, float visibility) {
  if (!dimming_.empty()) dim(slot, static_cast<std::uint8_t>(std::lround((1 - visibility) * kSteps)));
}

void VisibilityTable::save(Writer& writer) const {
  if (!in_use()) return;
  writer.section("VISI");
  writer.put(dimmed_count_[0]);
  for (Slot slot = 0; slot < dimming_.size(); ++slot) {
    if (dimming_[slot] != 0) writer.put(slot, dimming_[slot]);
  }
}

Status VisibilityTable::load(const Container& file, const AgentTable& agents) {
  std::ranges::fill(dimming_, 0);
  std::ranges::fill(dimmed_count_, 0);
  if (!file.has("VISI") || dimming_.empty()) return {};
  Reader reader = file.section("VISI");
  for (std::uint32_t left = reader.get_count(5); left > 0; --left) {
    const auto slot = reader.get<Slot>();
    const auto steps = reader.get<std::uint8_t>();
    if (!reader.require(slot < agents.slot_count() && agents.alive(slot) && steps <= kSteps,
                        "a visibility is out of range")) {
      break;
    }
    dim(slot, steps);
  }
  return reader.status();
}

Vec3 point_on_body(const AgentTable& agents, Slot body, Vec3 feet, Vec3 eyes, std::uint32_t point) {
  struct Place {
    float up, aside;  ///< As shares of the height and the radius.
  };
  // The shoulders stay inside the body, so that they never poke through a wall that it touches.
  static constexpr Place kPlaces[kMaxTargetPoints] = {
      {0.5F, 0}, {0.9F, 0}, {0.75F, -0.8F}, {0.75F, 0.8F}, {0.25F, 0}};
  const auto [up, aside] = kPlaces[point];
  const Vec2 side =
      aside == 0 ? Vec2{} : right_of(normalized(flat(feet - eyes))) * (aside * agents.radius[body]);
  return feet + Vec3{side.x, agents.height[body] * up, side.z};
}

float awareness_rate(const Profile& profile, Vec2 facing, Vec3 offset, float visibility) {
  const float cosine = dot(normalized(flat(offset), facing), facing);
  return profile.awareness_gain * visibility * falloff(length(offset) / (profile.sight_range * visibility)) *
         falloff((1 - cosine) / profile.cone_depth);
}

}  // namespace throng
