// What stands on a plot. Each keeps within 10.5 m of the builder's origin.
#pragma once

#include "tests/navmesh/levels/flights.hpp"

namespace throng::test {

/// Two to four storeys of two rooms, with one flight stacked over another.
void add_building(const LevelBuilder& plot, FlightKind kind);
/// A flight to a deck, and from there a bridge to another. Some bridges are broken.
void add_bridge(const LevelBuilder& plot, FlightKind kind);
/// A roofed hall with a gallery over its floor.
void add_mezzanine(const LevelBuilder& plot, FlightKind kind);

}  // namespace throng::test
