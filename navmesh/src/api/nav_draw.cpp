#include "throng/nav_draw.hpp"

#include <array>

#include "base/math.hpp"

namespace throng {
namespace {

constexpr std::size_t kMostCorners = 256;
constexpr int kArchSides = 12;
constexpr float kMarkRadius = 0.3F;

constexpr Color kObstacle{200, 70, 30};
constexpr Color kLink{148, 84, 200};
constexpr Color kPath{20, 150, 70};

void draw_polygon(DebugDraw& out, const NavPolygon& polygon) {
  const Color color = palette_color(polygon.area);
  const std::span<const Vec3> corners = polygon.corners;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    if (index >= 2) out.triangle(corners[0], corners[index - 1], corners[index], color.with_alpha(40));
    out.line(corners[index], corners[(index + 1) % corners.size()], color.with_alpha(90));
  }
}

void draw_prism(DebugDraw& out, const ObstacleDef& obstacle, std::span<const Vec3> corners) {
  const Vec2 turn = direction_of(obstacle.yaw);
  const auto placed = [&](std::size_t index) {
    const Vec3 corner = corners[index % corners.size()];
    return obstacle.position +
           Vec3{corner.x * turn.x + corner.z * turn.z, 0, corner.z * turn.x - corner.x * turn.z};
  };
  const Vec3 up{0, obstacle.height, 0};
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Vec3 a = placed(index), b = placed(index + 1);
    if (index > 0 && index + 1 < corners.size())
      out.triangle(placed(0) + up, a + up, b + up, kObstacle.with_alpha(110));
    out.line(a, b, kObstacle);
    out.line(a, a + up, kObstacle);
    out.line(a + up, b + up, kObstacle);
  }
}

}  // namespace

void draw_polygons(DebugDraw& out, std::span<const NavPolygon> polygons) {
  for (const NavPolygon& polygon : polygons) draw_polygon(out, polygon);
}

void draw_navmesh(DebugDraw& out, const NavMesh& mesh) {
  for (std::uint32_t index = 0; index < mesh.polygon_count(); ++index) draw_polygon(out, mesh.polygon(index));
  for (const MeshLink& link : mesh.links()) draw_link(out, {link.start, link.end, link.two_way});
}

void draw_obstacle(DebugDraw& out, const ObstacleDef& obstacle) {
  if (obstacle.shape == ObstacleShape::prism) return draw_prism(out, obstacle, obstacle.corners);
  if (obstacle.shape == ObstacleShape::box) {
    const float x = obstacle.width / 2, z = obstacle.depth / 2;
    const Vec3 corners[] = {{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}};
    return draw_prism(out, obstacle, corners);
  }
  std::array<Vec3, kMaxPrismCorners> corners;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Vec2 way = direction_of(2 * kPi * static_cast<float>(index) / kMaxPrismCorners);
    corners[index] = Vec3{way.x, 0, way.z} * obstacle.radius;
  }
  draw_prism(out, obstacle, corners);
}

void draw_link(DebugDraw& out, const LinkDef& link) {
  const Vec3 span = link.end - link.start;
  const auto on_arch = [&](int side) {
    const float share = static_cast<float>(side) / kArchSides;
    return link.start + span * share + Vec3{0, length(flat(span)) * share * (1 - share), 0};
  };
  for (int side = 0; side < kArchSides; ++side) out.line(on_arch(side), on_arch(side + 1), kLink);
  out.disc(link.end, kMarkRadius, kLink);
  if (link.two_way) out.disc(link.start, kMarkRadius, kLink);
}

void draw_path(DebugDraw& out, const World& world, AgentId agent) {
  const Result<AgentState> state = world.agent(agent);
  if (!state || state->route == RouteStatus::none) return;
  std::array<Vec3, kMostCorners> corners{state->goal};
  const Navigation* ground = navigation(world);
  const std::size_t count = ground != nullptr ? ground->corners(agent, corners) : 1;
  Vec3 from = state->position;
  for (const Vec3 corner : std::span(corners).first(count)) {
    out.line(from, corner, kPath);
    from = corner;
  }
  draw_circle(out, state->goal, kMarkRadius, kPath);
}

}  // namespace throng
