#include "tests/navmesh/levels/structures.hpp"

#include <algorithm>

namespace throng::test {
namespace {

constexpr float kSlab = 0.25F;

void add_slab(const LevelBuilder& builder, Vec2 low, Vec2 high, float y) {
  builder.box({low.x, y - kSlab, low.z}, {high.x, y, high.z});
}

/// A slab on four posts.
void add_deck(const LevelBuilder& builder, Vec2 low, Vec2 high, float y) {
  constexpr Vec2 kInset{0.1F, 0.1F};
  add_slab(builder, low, high, y);
  for (const Vec3 foot : rectangle(low + kInset, high - kInset, 0)) builder.pillar(foot, kInset.x, y - kSlab);
}

/// A span along x from the origin: one slab, or planks with cracks between them.
void add_span(const LevelBuilder& builder, float length, float width, bool planked) {
  if (!planked) return add_slab(builder, {}, {length, width}, 0);
  const float planks = std::ceil(length / builder.uniform(0.2F, 0.35F));
  const float pitch = length / planks;
  const float crack = builder.uniform(0.01F, 0.06F);
  for (float plank = 0; plank < planks; ++plank) {
    builder.box({plank * pitch + crack / 2, -0.05F, 0}, {(plank + 1) * pitch - crack / 2, 0, width});
  }
}

}  // namespace

void add_building(const LevelBuilder& plot, FlightKind kind) {
  constexpr float kLanding = 2, kRoomDepth = 3.5F;
  const Flight flight = random_flight(plot, kind);
  const Vec2 low{-kLanding, -kRoomDepth};
  const Vec2 high{std::max(flight.length, 3.0F) + kLanding, flight.depth + kRailThickness};
  const Vec2 middle = (low + high) * 0.5F;
  const LevelBuilder house = plot.at({-middle.x, 0, -middle.z}).named("building with " + flight.name());
  const std::uint32_t storeys = 2 + house.below(3);
  for (std::uint32_t index = 0; index < storeys; ++index) {
    const LevelBuilder storey =
        house.at({0, flight.height * static_cast<float>(index), 0}).named("storey " + std::to_string(index));
    if (index > 0) {
      add_slab(storey, low, {high.x, -kRailThickness}, 0);
      add_slab(storey, {low.x, -kRailThickness}, {0, high.z}, 0);
      if (!flight.turns_back()) add_slab(storey, {flight.length, -kRailThickness}, high, 0);
    }
    if (index + 1 < storeys) add_flight(storey, flight, index == 0);
    const Vec3 partition{storey.uniform(0.1F, 0.4F), flight.height - kSlab, kRoomDepth - kRailThickness};
    storey.at({middle.x, 0, low.z}).wall_with_door(partition, storey.passable_door());
    storey.connected("near room", {low.x + 1, 0, low.z + 1});
    storey.connected("far room", {high.x - 1, 0, low.z + 1});
  }
  if (house.one_in(3)) return;
  const float eaves = flight.height * static_cast<float>(storeys);
  house.enclosure({low.x, 0, low.z}, {high.x, eaves, high.z}, house.passable_door());
  add_slab(house, low, high, eaves);
  house.apart("roof", {middle.x, eaves, middle.z});
}

void add_bridge(const LevelBuilder& plot, FlightKind kind) {
  constexpr float kDeck = 3, kSpan = 5, kOverhang = 0.5F;
  const Flight flight = random_flight(plot, kind);
  const float deck_x = flight.turns_back() ? -kDeck : flight.length;
  const float middle_x = (flight.length + (flight.turns_back() ? -kDeck : kDeck)) / 2;
  const bool planked = !plot.one_in(3);
  const LevelBuilder site =
      plot.at({-middle_x, 0, 3}).named((planked ? "plank bridge with " : "bridge with ") + flight.name());
  add_flight(site, flight, true);

  const LevelBuilder decks = site.at({deck_x, 0, -kOverhang});
  add_deck(decks, {}, {kDeck, flight.depth + 2 * kOverhang}, flight.height);
  decks.connected("first deck", {kDeck / 2, flight.height, 1});
  decks.connected("beneath the span", {kDeck / 2, 0, -kSpan / 2});
  const float width = site.uniform(0.9F, 1.6F);
  const float missing = site.one_in(4) ? site.uniform(0.3F, 1) : 0;
  add_span(decks.at({(kDeck - width) / 2, flight.height, 0}, -kPi / 2), kSpan - missing, width, planked);
  add_deck(decks, {0, -kSpan - kDeck}, {kDeck, -kSpan}, flight.height);
  const Vec3 far_deck{kDeck / 2, flight.height, -kSpan - kDeck / 2};
  missing > 0 ? decks.apart("deck past the break", far_deck) : decks.connected("second deck", far_deck);
}

void add_mezzanine(const LevelBuilder& plot, FlightKind kind) {
  constexpr float kEnd = 2.5F, kAisle = 5;
  const Flight flight = random_flight(plot, kind);
  const Vec2 low{-kEnd, -kAisle};
  const Vec2 high{flight.length + kEnd, flight.depth + 1};
  const Vec2 middle = (low + high) * 0.5F;
  const LevelBuilder hall = plot.at({-middle.x, 0, -middle.z}).named("mezzanine with " + flight.name());
  const float eaves = 2 * flight.height;
  hall.enclosure({low.x, 0, low.z}, {high.x, eaves, high.z}, hall.passable_door());
  add_slab(hall, low, high, eaves);
  add_flight(hall, flight, true);

  const float edge = low.z + hall.uniform(1, 2.5F);
  const float end_x = flight.turns_back() ? low.x : flight.length;
  add_slab(hall, low, {high.x, edge}, flight.height);
  add_slab(hall, {end_x, edge}, {end_x + kEnd, high.z}, flight.height);
  const Vec3 beneath{flight.turns_back() ? high.x - 1 : low.x + 1, 0, (low.z + edge) / 2};
  hall.connected("beneath the gallery", beneath);
  hall.connected("end of the gallery", beneath + Vec3{0, flight.height, 0});
}

}  // namespace throng::test
