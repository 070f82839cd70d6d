// Stairs and ramps from one storey to the next.
#pragma once

#include "tests/navmesh/levels/builder.hpp"

namespace throng::test {

enum class FlightKind : std::uint8_t { closed, open_treads, turning, spiral, open_ramp, solid_ramp };
inline constexpr std::uint32_t kFlightKinds = 6;

/// It is entered at x = 0 and fills x to `length` and z to `depth`. Copies can be stacked `height` apart.
struct Flight {
  FlightKind kind = FlightKind::closed;
  float height = 0, length = 0, depth = 0;
  float width = 0;  ///< Of the treads or the ramp.
  float going = 0;  ///< From one straight tread's front to the next one's.
  float crack = 0;  ///< Between open treads, seen from above.
  int risers = 0;   ///< In each run.
  bool open = false, railed = false, mirrored = false;

  /// Whether it ends at x = 0, over its start, and not at x = `length`.
  bool turns_back() const { return kind == FlightKind::turning || kind == FlightKind::spiral; }
  std::string name() const;
};

/// Rails stand this far outside a flight's depth.
inline constexpr float kRailThickness = 0.1F;

Flight random_flight(const LevelBuilder& builder, FlightKind kind);
/// `on_ground` fills the space beneath a flight that is not open.
void add_flight(const LevelBuilder& builder, const Flight& flight, bool on_ground);

}  // namespace throng::test
