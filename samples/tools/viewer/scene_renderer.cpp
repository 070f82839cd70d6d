#include "viewer/scene_renderer.hpp"

#include <algorithm>
#include <cmath>

#include "scene/bounds.hpp"
#include "throng/nav_draw.hpp"
#include "viewer/sightings.hpp"

namespace throng::samples {
namespace {

constexpr Color kFloor{240, 238, 232};
constexpr Color kGridLine{120, 130, 150, 90};
constexpr Color kCrate{226, 140, 70};
constexpr Color kSelected{255, 200, 0};
constexpr Color kRing{20, 24, 32};
constexpr Color kTrapped{220, 40, 40};
constexpr Color kSound{148, 84, 200};

/// A triangle in daylight, which tells walls from floors and from each other.
void draw_lit(DebugDraw& out, Vec3 a, Vec3 b, Vec3 c, Color color, float brightness = 1) {
  constexpr Vec3 kSun{0.2F, 0.87F, 0.45F};
  const Vec3 normal = cross(b - a, c - a);
  const float size = std::sqrt(dot(normal, normal));
  if (!(size > 0)) return;
  const float light =
      brightness * (0.5F + 0.5F * std::min(1.0F, std::abs(dot(normal, kSun)) / size / kSun.y));
  const auto lit = [&](std::uint8_t channel) { return static_cast<std::uint8_t>(channel * light); };
  out.triangle(a, b, c, {lit(color.red), lit(color.green), lit(color.blue)});
}

void draw_level(DebugDraw& out, const Geometry& geometry, const Bounds& extent) {
  const float tallest = std::max(4.0F, extent.high.y - extent.low.y);
  for (std::size_t at = 0; at + 2 < geometry.indices.size(); at += 3) {
    const auto corner = [&](std::size_t offset) { return geometry.vertices[geometry.indices[at + offset]]; };
    const float height = (std::max({corner(0).y, corner(1).y, corner(2).y}) - extent.low.y) / tallest;
    draw_lit(out, corner(0), corner(1), corner(2), kFloor, 1 - 0.25F * height);
  }
}

void draw_quad(DebugDraw& out, Vec3 corner, Vec3 along, Vec3 across, Color color) {
  draw_lit(out, corner, corner + along, corner + along + across, color);
  draw_lit(out, corner, corner + along + across, corner + across, color);
}

/// Open space has nothing to show, so it gets a sheet with a grid, to judge motion by.
void draw_sheet(DebugDraw& sheet, DebugDraw& grid, const Bounds& extent) {
  constexpr int kSquares = 20;
  const Vec3 size = extent.high - extent.low, x{size.x, 0, 0}, z{0, 0, size.z};
  draw_quad(sheet, extent.low, x, z, kFloor);
  for (int index = 0; index <= kSquares; ++index) {
    const float share = static_cast<float>(index) / kSquares;
    grid.line(extent.low + x * share, extent.low + x * share + z, kGridLine);
    grid.line(extent.low + z * share, extent.low + z * share + x, kGridLine);
  }
}

void draw_crate(DebugDraw& out, const ObstacleDef& box) {
  const Vec3 x{box.width, 0, 0}, y{0, box.height, 0}, z{0, 0, box.depth};
  const Vec3 low = box.position - (x + z) * 0.5F;
  draw_quad(out, low + y, x, z, kCrate);
  for (const Vec3 corner : {low, low + z}) draw_quad(out, corner, x, y, kCrate);
  for (const Vec3 corner : {low, low + x}) draw_quad(out, corner, z, y, kCrate);
}

void draw_noises(DebugDraw& out, const World& world) {
  std::vector<StimulusDef> stimuli(world.senses().stimulus_count());
  world.senses().stimuli(stimuli);
  for (const StimulusDef& noise : stimuli) {
    if (noise.kind != kNoise) continue;
    const float spread = std::clamp(1 - noise.lifetime / kNoiseSeconds, 0.03F, 1.0F);
    draw_circle(out, noise.position, noise.range, kSound.with_alpha(110));
    draw_circle(out, noise.position, noise.range * spread, kSound);
  }
}

}  // namespace

Bounds extent_of(const Simulation& simulation) {
  if (simulation.scene().has_level()) return bounds_of(simulation.level().geometry.vertices);
  std::vector<Vec3> points = simulation.positions();
  std::erase_if(points, [](Vec3 point) { return std::isnan(point.x); });
  for (const Group& group : simulation.scene().groups) {
    points.insert(points.end(), group.goals.begin(), group.goals.end());
    if (group.region) points.insert(points.end(), {group.region->low, group.region->high});
  }
  const auto [low, high] = bounds_of(points);
  const Vec3 middle = (low + high) * 0.5F;
  const float reach = std::max(high.x - low.x, high.z - low.z) / 2 + 5;
  return {{middle.x - reach, low.y, middle.z - reach}, {middle.x + reach, high.y, middle.z + reach}};
}

SceneRenderer::SceneRenderer(const Session& session, View& view) : session_(session), view_(view) {
  if (session.simulation().scene().has_level()) {
    draw_level(level_, session.simulation().level().geometry, view.extent);
  } else {
    draw_sheet(level_, navmesh_, view.extent);
    navmesh_.upload();
  }
  level_.upload();
}

void SceneRenderer::update() {
  const Session::Versions& now = session_.versions();
  const Navigation* ground = navigation(session_.world());
  if (ground != nullptr && (!shown_ || shown_->ground != now.ground)) {
    draw_polygons(navmesh_, ground->polygons());
    for (const MeshLink& link : ground->meshes().front().links()) {
      draw_link(navmesh_, {link.start, link.end, link.two_way});
    }
    navmesh_.upload();
  }
  if (!shown_ || shown_->agents != now.agents || shown_->behaviors != now.behaviors ||
      colored_by_ != view_.color_by) {
    fill_agents();
    fill_props();
  }
  shown_ = now;
  fill_marks();
}

void SceneRenderer::fill_agents() {
  colored_by_ = view_.color_by;
  view_.coloring = color_agents(session_.simulation(), colored_by_);
  if (session_.selection().size() > 1) {
    for (const AgentId agent : session_.selection()) {
      if (session_.world().contains(agent)) view_.coloring.colors[agent.index] = kSelected;
    }
  }
  draw_agents(agents_, session_.world(), view_.coloring.colors);
  agents_.upload();
}

void SceneRenderer::fill_props() {
  for (const Edits::Obstacle& obstacle : session_.edits().obstacles) draw_crate(props_, obstacle.def);
  props_.upload();
}

void SceneRenderer::fill_marks() {
  const World& world = session_.world();
  const AgentId agent = session_.inspected();
  if (view_.shows_congestion) draw_congestion(marks_, world);
  draw_noises(marks_, world);
  for (const auto& [tick, event] : session_.displacements()) {
    if (const Result<AgentState> state = world.agent(event.agent))
      draw_circle(marks_, state->position, 2 * state->body.radius,
                  event.kind == EventKind::trapped ? kTrapped : kCrate);
  }
  if (const Result<AgentState> state = world.agent(agent)) {
    if (view_.shows_senses) draw_senses(marks_, world, agent);
    if (view_.shows_senses) draw_sightings(marks_, session_);
    if (view_.shows_neighbors) draw_neighbors(marks_, world, agent);
    if (view_.shows_knowledge) draw_knowledge(marks_, world, agent);
    if (view_.shows_query) draw_scored_points(marks_, world, agent);
    if (view_.shows_path) draw_path(marks_, world, agent);
    const float pixel = view_.camera.distance() / view_.camera.focal_length();
    const float radius = std::max(2 * state->body.radius, 8 * pixel);
    draw_circle(marks_, state->position, radius, kSelected);
    draw_circle(marks_, state->position, radius + 2 * pixel, kRing);
  }
  marks_.upload();
}

bool SceneRenderer::polygons_can_be_told_apart() const {
  constexpr float kLeastPixels = 12;
  const std::vector<NavMesh>& meshes = session_.simulation().level().meshes;
  // Of a streamed level, they show what is loaded.
  if (meshes.empty() || meshes[0].polygon_count() == 0) return true;
  const float side = std::sqrt(meshes[0].walkable_area() / static_cast<float>(meshes[0].polygon_count()));
  return side * view_.camera.focal_length() >= kLeastPixels * view_.camera.distance();
}

void SceneRenderer::draw(const Renderer& renderer) const {
  if (view_.shows_level) renderer.draw(level_, Renderer::Depth::solid);
  if (view_.shows_navmesh && (!view_.shows_level || polygons_can_be_told_apart())) {
    renderer.draw(navmesh_, Renderer::Depth::decal);
  }
  renderer.draw(props_, Renderer::Depth::solid);
  const bool can_hide = view_.extent.high.y > view_.extent.low.y || !session_.edits().obstacles.empty();
  if (can_hide) renderer.draw(agents_, Renderer::Depth::hidden);
  renderer.draw(agents_, Renderer::Depth::solid);
  renderer.draw(marks_, Renderer::Depth::on_top);
}

}  // namespace throng::samples
