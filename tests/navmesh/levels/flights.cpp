#include "tests/navmesh/levels/flights.hpp"

#include <algorithm>

namespace throng::test {
namespace {

constexpr float kTreadThickness = 0.05F;
constexpr float kSoffit = 0.2F;  // The thickness of a ramp or landing, and beneath a closed step.
constexpr float kRailHeight = 1;
constexpr float kSpiralSweep = 1.5F * kPi;  // The last quarter of each turn is the landing.

std::vector<Vec3> incline(Vec2 low, Vec2 high, float rise) {
  return {{low.x, 0, low.z}, {low.x, 0, high.z}, {high.x, rise, high.z}, {high.x, rise, low.z}};
}

void add_rails(const LevelBuilder& builder, const Flight& flight, float length, float rise) {
  if (!flight.railed) return;
  for (const float z : {-kRailThickness, flight.width}) {
    const std::vector<Vec3> foot = incline({0, z}, {length, z + kRailThickness}, rise);
    builder.solid(foot, raised(foot, kRailHeight));
  }
}

float underside_of_step(const Flight& flight, float top, float riser) {
  return flight.open ? top - kTreadThickness : top - riser - kSoffit;
}

/// Straight steps, whose last riser leads onto whatever follows.
void add_run(const LevelBuilder& builder, const Flight& flight, float rise, bool filled) {
  const float riser = rise / static_cast<float>(flight.risers);
  for (int step = 1; step < flight.risers; ++step) {
    const float top = riser * static_cast<float>(step);
    const float back = flight.going * static_cast<float>(step);
    builder.box({back - flight.going, filled ? 0 : underside_of_step(flight, top, riser), 0},
                {back - flight.crack, top, flight.width});
    if (step == flight.risers / 2)
      builder.connected("a tread", {back - flight.going / 2, top, flight.width / 2});
  }
  add_rails(builder, flight, flight.going * static_cast<float>(flight.risers - 1), rise);
}

void add_turning(const LevelBuilder& builder, const Flight& flight, bool filled) {
  const float run = flight.going * static_cast<float>(flight.risers - 1);
  const float half = flight.height / 2;
  const float far_lane = flight.depth - flight.width;
  add_run(builder.at({0, 0, flight.mirrored ? far_lane : 0}), flight, half, filled);
  builder.box({run, filled ? 0 : half - kSoffit, 0}, {flight.length, half, flight.depth});
  builder.connected("the half landing", {(run + flight.length) / 2, half, flight.depth / 2});
  add_run(builder.at({run, half, flight.mirrored ? flight.width : flight.depth}, kPi), flight, half, false);
}

void add_spiral(const LevelBuilder& builder, const Flight& flight) {
  const float radius = flight.depth / 2;
  const LevelBuilder newel = builder.at({radius, 0, radius});
  const float riser = flight.height / static_cast<float>(flight.risers);
  const auto spoke = [&](float steps, float reach, float y) {
    const float angle = 1.25F * kPi + kSpiralSweep * steps / static_cast<float>(flight.risers - 1);
    const Vec2 point = direction_of(flight.mirrored ? -angle : angle) * reach;
    return Vec3{point.x, y, point.z};
  };
  newel.pillar({}, radius - flight.width, flight.height);
  for (int index = 1; index < flight.risers; ++index) {
    const auto step = static_cast<float>(index);
    const float top = riser * step;
    const std::vector<Vec3> tread{{0, top, 0}, spoke(step - 1, radius, top), spoke(step, radius, top)};
    newel.solid(raised(tread, underside_of_step(flight, top, riser) - top), tread);
    if (index == flight.risers / 2)
      newel.connected("a tread", spoke(step - 0.5F, radius - flight.width / 2, top));
  }
  const std::vector<Vec3> landing = raised({{}, {-radius, 0, -radius}, {-radius, 0, radius}}, flight.height);
  newel.solid(raised(landing, -kSoffit), landing);
}

void add_ramp(const LevelBuilder& builder, const Flight& flight, bool filled) {
  const Vec2 high{flight.length, flight.width};
  const std::vector<Vec3> top = incline({}, high, flight.height);
  if (flight.open && flight.mirrored) {
    builder.face(top);  // Blocked-out levels often have ramps with no thickness.
  } else {
    builder.solid(filled ? rectangle({}, high, -kSoffit) : raised(top, -kSoffit), top);
  }
  builder.connected("halfway up", Vec3{flight.length, flight.height, flight.width} * 0.5F);
  add_rails(builder, flight, flight.length, flight.height);
}

}  // namespace

std::string Flight::name() const {
  constexpr const char* kNames[kFlightKinds] = {"closed stairs", "open treads", "turning stairs",
                                                "spiral stairs", "open ramp",   "solid ramp"};
  return std::string(open && turns_back() ? "open " : "") + kNames[static_cast<int>(kind)];
}

Flight random_flight(const LevelBuilder& builder, FlightKind kind) {
  Flight flight{.kind = kind,
                .height = builder.uniform(2.8F, 3.4F),
                .width = builder.uniform(0.9F, 1.6F),
                .going = builder.uniform(0.25F, 0.32F),
                .railed = builder.one_in(2),
                .mirrored = builder.one_in(2)};
  flight.open = flight.turns_back() ? builder.one_in(2)
                                    : kind == FlightKind::open_treads || kind == FlightKind::open_ramp;
  if (flight.open) flight.crack = builder.uniform(0.01F, 0.06F);
  const float run_rise = kind == FlightKind::turning ? flight.height / 2 : flight.height;
  flight.risers = static_cast<int>(std::ceil(run_rise / builder.uniform(0.16F, 0.21F)));
  flight.length = flight.going * static_cast<float>(flight.risers - 1);
  flight.depth = flight.width;
  if (kind == FlightKind::turning) {
    flight.length += flight.width;
    flight.depth = 2 * (flight.width + kRailThickness);
  } else if (kind == FlightKind::spiral) {
    const float newel = builder.uniform(0.05F, 0.35F);
    // A narrower one would be steeper than 45 degrees along its middle.
    flight.width = std::max(flight.width + 0.2F, 2 * (flight.height / kSpiralSweep - newel));
    flight.length = flight.depth = 2 * (newel + flight.width);
  } else if (kind == FlightKind::open_ramp || kind == FlightKind::solid_ramp) {
    flight.length = flight.height / gradient_of(builder.uniform(18, 42));
  }
  return flight;
}

void add_flight(const LevelBuilder& builder, const Flight& flight, bool on_ground) {
  const bool filled = on_ground && !flight.open;
  switch (flight.kind) {
    case FlightKind::closed:
    case FlightKind::open_treads:
      add_run(builder, flight, flight.height, filled);
      break;
    case FlightKind::turning:
      add_turning(builder, flight, filled);
      break;
    case FlightKind::spiral:
      add_spiral(builder, flight);
      break;
    case FlightKind::open_ramp:
    case FlightKind::solid_ramp:
      add_ramp(builder, flight, filled);
      break;
  }
  if (on_ground && flight.open && !flight.turns_back()) {
    builder.connected("beneath the top", {flight.length - 0.2F, 0, flight.width / 2});
  }
}

}  // namespace throng::test
