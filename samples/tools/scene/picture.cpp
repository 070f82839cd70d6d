#include "scene/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "scene/bounds.hpp"
#include "scene/canvas.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

constexpr std::size_t kMostPositions = 3000000;
constexpr std::size_t kMostWholeTrails = 500;  // A larger crowd's trails would hide it.
constexpr double kShortTrailSeconds = 2;

// Pixels.
constexpr float kMapSize = 1300;
constexpr float kMargin = 20;
constexpr float kHeader = 76;
constexpr float kCaption = 60;
constexpr float kLeastWidth = 900;

constexpr Color kBackground{44, 49, 60};
constexpr Color kLowFloor{176, 178, 176};
constexpr Color kHighFloor{246, 244, 238};
constexpr Color kText{235, 238, 244};

Color mix(Color from, Color to, float share) {
  const auto channel = [&](int a, int b) {
    return static_cast<std::uint8_t>(a + std::lrint(share * (b - a)));
  };
  return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue)};
}

Color heat_color(float share) {
  constexpr std::array<Color, 5> kStops{
      {kHighFloor, {253, 214, 110}, {243, 130, 50}, {190, 35, 60}, {70, 10, 80}}};
  const float place = std::clamp(share, 0.0F, 0.999F) * (kStops.size() - 1);
  const auto stop = static_cast<std::size_t>(place);
  return mix(kStops[stop], kStops[stop + 1], place - static_cast<float>(stop));
}

/// For agents that the rules added. It is one past the last group if none has the faction.
std::size_t first_group_of(const Scene& scene, std::uint8_t faction) {
  const auto faction_of = [&](const Group& group) { return scene.profiles[group.profile].faction; };
  return std::ranges::find(scene.groups, faction, faction_of) - scene.groups.begin();
}

void draw_rectangle(DebugDraw& out, Vec3 low, Vec3 high, Color color) {
  out.triangle(low, {low.x, low.y, high.z}, high, color);
  out.triangle(low, high, {high.x, low.y, low.z}, color);
}

void draw_heat_key(Canvas& canvas, float left, float top, float peak) {
  constexpr int kSteps = 160;
  canvas.text(left, top, "mean agents per square metre", 2, kText);
  const float start = canvas.text(left, top + 26, "0", 2, kText) + 8;
  for (int step = 0; step < kSteps; ++step) {
    const auto along = static_cast<float>(step);
    canvas.rectangle(start + along, top + 26, 1, 16, heat_color(along / kSteps));
  }
  canvas.text(start + kSteps + 8, top + 26, formatted("%.2g", peak), 2, kText);
}

/// A level's floors, the higher the lighter and on top.
void draw_floors(DebugDraw& out, const Geometry& geometry) {
  struct Face {
    Vec3 a, b, c;
    float height;
  };
  std::vector<Face> faces;
  for (std::size_t at = 0; at + 2 < geometry.indices.size(); at += 3) {
    const auto corner = [&](std::size_t offset) { return geometry.vertices[geometry.indices[at + offset]]; };
    faces.push_back({corner(0), corner(1), corner(2), (corner(0).y + corner(1).y + corner(2).y) / 3});
  }
  std::ranges::stable_sort(faces, {}, &Face::height);
  for (const Face& face : faces) {
    const float depth =
        (faces.back().height - face.height) / std::max(4.0F, faces.back().height - faces[0].height);
    out.triangle(face.a, face.b, face.c, mix(kHighFloor, kLowFloor, depth));
  }
}

}  // namespace

void Picture::record() {
  const std::uint64_t tick = simulation_.tick();
  if (!frames_.empty() && tick < frames_.back().tick + stride_) return;
  frames_.push_back({tick, simulation_.positions()});
  if (frames_.size() < 8 || frames_.size() * simulation_.agents().size() <= kMostPositions) return;
  stride_ *= 2;
  std::erase_if(frames_, [&, first = frames_[0].tick](const Frame& frame) {
    return (frame.tick - first) % stride_ != 0;
  });
}

Bounds Picture::extent() const {
  if (!simulation_.level().meshes.empty()) return simulation_.level().meshes[0].bounds();
  std::vector<Vec3> points;
  for (const Frame& frame : frames_)
    points.insert(points.end(), frame.positions.begin(), frame.positions.end());
  std::erase_if(points, [](Vec3 point) { return std::isnan(point.x); });
  const Bounds bounds = bounds_of(points);
  const Vec3 border{2, 0, 2};
  return {bounds.low - border, bounds.high + border};
}

void Picture::draw_ground(Canvas& canvas) const {
  const Level& level = simulation_.level();
  if (level.meshes.empty()) {
    const auto [low, high] = extent();
    draw_rectangle(canvas, low, high, kHighFloor);
    return;
  }
  // Roofs and ceilings would hide the floors, so the navmesh says what is ground.
  const bool is_streamed = simulation_.scene().streamed_geometry.has_value();
  draw_floors(canvas, is_streamed ? geometry_of(navigation(simulation_.world())->polygons())
                                  : level_of(level.meshes[0]).geometry);
}

void Picture::draw_trails(Canvas& canvas, std::size_t group) const {
  const bool whole = simulation_.agents().size() <= kMostWholeTrails;
  const double since =
      static_cast<double>(simulation_.tick()) - kShortTrailSeconds * simulation_.scene().rate;
  const Color color = palette_color(group).with_alpha(whole ? 90 : 60);
  const std::vector<Vec3> now = simulation_.positions();
  for (std::size_t index = 0; index < frames_.size(); ++index) {
    if (!whole && static_cast<double>(frames_[index].tick) < since) continue;
    const std::vector<Vec3>& next = index + 1 < frames_.size() ? frames_[index + 1].positions : now;
    for (const AgentId agent : simulation_.group(group)) {
      if (!std::isnan(next[agent.index].x))
        canvas.line(frames_[index].positions[agent.index], next[agent.index], color);
    }
  }
}

void Picture::draw_crowd(Canvas& canvas) const {
  const World& world = simulation_.world();
  std::vector<std::size_t> order(simulation_.scene().groups.size());
  std::iota(order.begin(), order.end(), 0);
  for (const std::size_t group : order) draw_trails(canvas, group);

  // Small groups go on top and get larger dots, so that a few intruders show among many guards.
  const auto size_of = [&](std::size_t group) { return simulation_.group(group).size(); };
  std::ranges::stable_sort(order, std::greater{}, size_of);
  for (const std::size_t group : order) {
    canvas.set_least_radius(std::clamp(110 / std::sqrt(static_cast<float>(size_of(group)) + 1), 1.0F, 3.5F));
    for (const AgentId agent : simulation_.group(group))
      draw_agent(canvas, world, agent, palette_color(group));
  }
  for (const AgentId agent : world.columns().ids) {
    if (!agent || simulation_.group_of(agent)) continue;
    const std::size_t group = first_group_of(simulation_.scene(), world.columns().faction[agent.index]);
    draw_agent(canvas, world, agent, palette_color(group));
  }
}

void Picture::draw_legend(Canvas& canvas, float width) const {
  const Scene& scene = simulation_.scene();
  const std::string title = std::filesystem::path(scene.path).filename().string();
  const Vec3 size = extent().high - extent().low;
  canvas.text(kMargin, 14,
              formatted("%s   %u agents after %.1f s   %.0f x %.0f m", title.c_str(),
                        simulation_.world().agent_count(), simulation_.world().time(), size.x, size.z),
              2, kText);
  float left = kMargin;
  for (std::size_t index = 0; index < scene.groups.size() && left < width; ++index) {
    const Group& group = scene.groups[index];
    const std::string& name = group.name.empty() ? scene.profiles[group.profile].name : group.name;
    canvas.rectangle(left, 44, 16, 16, palette_color(index));
    left = canvas.text(left + 24, 44, formatted("%s (%u)", name.c_str(), group.size()), 2, kText) + 28;
  }
}

float Picture::draw_density(Canvas& canvas, const Bounds& bounds) const {
  const Vec3 size = bounds.high - bounds.low;
  const float cell = std::max(0.5F, std::max(size.x, size.z) / 160);
  const auto columns = static_cast<std::size_t>(size.x / cell) + 1;
  std::vector<float> density(columns * (static_cast<std::size_t>(size.z / cell) + 1));
  for (const Frame& frame : frames_) {
    for (Vec3 point : frame.positions) {
      point.y = bounds.low.y;
      if (!contains(bounds, point)) continue;
      const Vec3 at = (point - bounds.low) * (1 / cell);
      const std::size_t index = static_cast<std::size_t>(at.z) * columns + static_cast<std::size_t>(at.x);
      density[std::min(index, density.size() - 1)] += 1 / (cell * cell * static_cast<float>(frames_.size()));
    }
  }
  const float peak = *std::ranges::max_element(density);
  for (std::size_t index = 0; index < density.size(); ++index) {
    if (density[index] == 0) continue;
    const std::size_t row = index / columns;
    const Vec3 low =
        bounds.low + Vec3{static_cast<float>(index % columns), 0, static_cast<float>(row)} * cell;
    draw_rectangle(canvas, low, low + Vec3{cell, 0, cell}, heat_color(density[index] / peak));
  }
  return peak;
}

// A stroke in each square where agents mostly went one way, with a dot at its head.
void Picture::draw_flow(Canvas& canvas, const Bounds& bounds) const {
  struct Flow {
    Vec3 net;
    float walked = 0;
  };
  const Vec3 size = bounds.high - bounds.low;
  const float cell = std::max(1.0F, std::max(size.x, size.z) / 60);
  const auto columns = static_cast<std::size_t>(size.x / cell) + 1;
  std::vector<Flow> flows(columns * (static_cast<std::size_t>(size.z / cell) + 1));
  for (std::size_t frame = 1; frame < frames_.size(); ++frame) {
    for (std::size_t agent = 0; agent < frames_[frame - 1].positions.size(); ++agent) {
      const Vec3 from = frames_[frame - 1].positions[agent], to = frames_[frame].positions[agent];
      if (!contains(bounds, {from.x, bounds.low.y, from.z}) || std::isnan(to.x)) continue;
      const Vec3 at = (from - bounds.low) * (1 / cell);
      Flow& flow = flows[std::min(static_cast<std::size_t>(at.z) * columns + static_cast<std::size_t>(at.x),
                                  flows.size() - 1)];
      flow = {flow.net + Vec3{to.x - from.x, 0, to.z - from.z},
              flow.walked + std::hypot(to.x - from.x, to.z - from.z)};
    }
  }
  const float busiest = std::ranges::max(flows, {}, &Flow::walked).walked;
  canvas.set_least_radius(1.5F);
  for (std::size_t index = 0; index < flows.size(); ++index) {
    const auto [net, walked] = flows[index];
    if (std::hypot(net.x, net.z) <= std::max(walked / 3, busiest / 20)) continue;
    const std::size_t row = index / columns;
    const Vec3 centre =
        bounds.low +
        Vec3{static_cast<float>(index % columns) + 0.5F, 0, static_cast<float>(row) + 0.5F} * cell;
    const Vec3 half = net * (0.4F * cell / walked);
    canvas.line(centre - half, centre + half, kBackground);
    canvas.disc(centre + half, 0, kBackground);
  }
}

Status Picture::save(const std::string& path) const {
  const Bounds bounds = extent();
  const Vec3 size = bounds.high - bounds.low;
  const float scale = kMapSize / std::max(size.x, size.z);
  const Vec3 map = size * scale;

  // The heat map goes under a wide level, and at half size beside any other.
  const bool wide = size.x > 1.7F * size.z;
  const float heat_share = wide ? 1 : 0.5F;
  const float heat_left = wide ? kMargin : map.x + 2 * kMargin;
  const float heat_top = kHeader + kCaption + (wide ? map.z + kMargin : 0);
  const float width = std::max({kLeastWidth, heat_left + map.x * heat_share, heat_left + 340}) + kMargin;
  const float height = std::max(kHeader + map.z, heat_top + map.z * heat_share) + kMargin;

  Canvas canvas(static_cast<int>(width), static_cast<int>(height), kBackground);
  draw_legend(canvas, width);
  canvas.look(bounds.low, kMargin, kHeader, scale);
  draw_ground(canvas);
  draw_crowd(canvas);
  canvas.look(bounds.low, heat_left, heat_top, scale * heat_share);
  draw_ground(canvas);
  draw_heat_key(canvas, heat_left, heat_top - kCaption + 6, draw_density(canvas, bounds));
  draw_flow(canvas, bounds);
  return canvas.save_png(path);
}

}  // namespace throng::samples
