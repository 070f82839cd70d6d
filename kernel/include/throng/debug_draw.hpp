// Shows what agents do and know, in three shapes that any renderer can draw. For the ground, see
// throng/nav_draw.hpp. Call these between steps; none allocates, and a stale handle draws nothing.
#pragma once

#include <cstdint>
#include <span>

#include "throng/agent.hpp"

namespace throng {

class World;

/// sRGB. An alpha of 255 is opaque.
struct Color {
  std::uint8_t red = 0, green = 0, blue = 0, alpha = 255;

  constexpr Color with_alpha(std::uint8_t value) const { return {red, green, blue, value}; }
  friend constexpr bool operator==(Color, Color) = default;
};

/// Implement it on your engine's debug renderer. Shapes lie on the ground, so lift them a little or
/// draw them without a depth test.
class DebugDraw {
 public:
  virtual void line(Vec3 a, Vec3 b, Color color) = 0;
  /// Filled, and to be seen from both sides.
  virtual void triangle(Vec3 a, Vec3 b, Vec3 c, Color color) = 0;
  /// Filled and level. Unless you override it, it is a fan of triangles.
  virtual void disc(Vec3 center, float radius, Color color) { fan(center, radius, color); }

 protected:
  ~DebugDraw() = default;

 private:
  // Not virtual: the kernel has no RTTI, so it must not be where this class's type is defined.
  void fan(Vec3 center, float radius, Color color);
};

/// Distinct colours for groups, factions or states. They repeat after 10.
Color palette_color(std::uint32_t index);
Color color_of(AgentStatus status);

/// The outline of a level circle.
void draw_circle(DebugDraw& out, Vec3 center, float radius, Color color);

/// A disc of the agent's radius, with a line the way it faces.
void draw_agent(DebugDraw& out, const World& world, AgentId agent, Color color);
/// Every agent. `colors` is indexed by AgentId::index; agents beyond its end get their status's colour.
void draw_agents(DebugDraw& out, const World& world, std::span<const Color> colors = {});

/// The density and flow of the crowd under each agent: a patch that is redder where it is denser, and a line
/// the way the crowd there is bound.
void draw_congestion(DebugDraw& out, const World& world);

/// Lines to its World::neighbors().
void draw_neighbors(DebugDraw& out, const World& world, AgentId agent);
/// Its sight cone, and circles for hearing and proximity. Walls are not cut out of them.
void draw_senses(DebugDraw& out, const World& world, AgentId agent);
/// Lines to where it believes things are: red for seen, pink for suspected, blue for heard or felt, and grey
/// for lost.
void draw_knowledge(DebugDraw& out, const World& world, AgentId agent);
/// The points of its last position query: yellow to green by rising score, red where a line of sight failed,
/// blue if another's, and else grey. A ring marks the one that it holds. Call it from one thread at a time.
void draw_scored_points(DebugDraw& out, const World& world, AgentId agent);

}  // namespace throng
