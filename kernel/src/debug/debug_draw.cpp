#include "throng/debug_draw.hpp"

#include <algorithm>
#include <array>

#include "base/math.hpp"
#include "throng/position_query.hpp"
#include "throng/world.hpp"

namespace throng {
namespace {

constexpr int kDiscSides = 12;
constexpr int kArcSides = 48;
constexpr std::size_t kMostNeighbors = 32;
constexpr float kMarkRadius = 0.5F;

constexpr Color kInk{20, 24, 32};
constexpr Color kGrey{150, 155, 165};
constexpr Color kBlue{31, 119, 212};
constexpr Color kRed{228, 46, 42};
constexpr Color kGreen{36, 160, 72};
constexpr Color kOrange{245, 150, 20};
constexpr Color kPurple{148, 84, 200};
constexpr Color kTeal{20, 180, 190};
constexpr Color kPink{232, 100, 180};
constexpr Color kBrown{140, 90, 60};
constexpr Color kOlive{170, 170, 30};

/// Part of a circle, centred on the direction `middle`.
struct Arc {
  Vec3 center;
  float radius;
  Vec2 middle{1, 0};
  float radians = 2 * kPi;
  int sides = kArcSides;

  Vec3 corner(int index) const {
    const Vec2 turn = direction_of(radians * (static_cast<float>(index) / static_cast<float>(sides) - 0.5F));
    const Vec3 way{middle.x * turn.x - middle.z * turn.z, 0, middle.x * turn.z + middle.z * turn.x};
    return center + way * radius;
  }
  void outline(DebugDraw& out, Color color) const {
    for (int side = 0; side < sides; ++side) out.line(corner(side), corner(side + 1), color);
  }
  void fill(DebugDraw& out, Color color) const {
    for (int side = 0; side < sides; ++side) out.triangle(center, corner(side + 1), corner(side), color);
  }
};

Vec3 position_of(const AgentColumns& agents, std::size_t index) {
  return {agents.x[index], agents.y[index], agents.z[index]};
}

void draw_body(DebugDraw& out, const AgentColumns& agents, std::size_t index, Color color) {
  const Vec3 at = position_of(agents, index);
  const Vec3 facing{agents.facing_x[index], 0, agents.facing_z[index]};
  out.disc(at, agents.radius[index], color);
  out.line(at, at + facing * agents.radius[index], kInk.with_alpha(color.alpha / 2));
}

}  // namespace

void DebugDraw::fan(Vec3 center, float radius, Color color) {
  Arc{.center = center, .radius = radius, .sides = kDiscSides}.fill(*this, color);
}

Color palette_color(std::uint32_t index) {
  constexpr std::array kColors{kBlue, kRed, kGreen, kOrange, kPurple, kTeal, kPink, kBrown, kOlive, kInk};
  return kColors[index % kColors.size()];
}

Color color_of(AgentStatus status) {
  switch (status) {
    case AgentStatus::walking:
      return kBlue;
    case AgentStatus::steered:
      return kTeal;
    case AgentStatus::waiting_for_path:
    case AgentStatus::waiting_for_ground:
      return kOlive;
    case AgentStatus::queueing:
    case AgentStatus::waiting_at_link:
      return kOrange;
    case AgentStatus::blocked:
    case AgentStatus::unreachable:
      return kRed;
    case AgentStatus::crossing_link:
      return kPurple;
    case AgentStatus::arrived:
      return kGreen;
    case AgentStatus::crowded_out:
    case AgentStatus::stopped_short:
      return kBrown;
    case AgentStatus::moved_by_host:
      return kPink;
    case AgentStatus::immovable:
      return kInk;
    case AgentStatus::dormant:
      return {205, 208, 214};
    case AgentStatus::absent:
    case AgentStatus::idle:
      break;
  }
  return kGrey;
}

void draw_circle(DebugDraw& out, Vec3 center, float radius, Color color) {
  Arc{center, radius}.outline(out, color);
}

void draw_agent(DebugDraw& out, const World& world, AgentId agent, Color color) {
  if (world.contains(agent)) draw_body(out, world.columns(), agent.index, color);
}

void draw_agents(DebugDraw& out, const World& world, std::span<const Color> colors) {
  const AgentColumns agents = world.columns();
  for (std::size_t index = 0; index < agents.ids.size(); ++index) {
    if (!agents.ids[index]) continue;
    draw_body(out, agents, index, index < colors.size() ? colors[index] : color_of(agents.status[index]));
  }
}

void draw_congestion(DebugDraw& out, const World& world) {
  constexpr float kThin = 0.15F, kPacked = 0.8F;
  const AgentColumns agents = world.columns();
  for (const AgentId agent : agents.ids) {
    if (!agent) continue;
    const Vec3 at = position_of(agents, agent.index);
    const auto [density, flow] = world.crowd_at(at);
    if (density < kThin) continue;
    const float share = std::min(density / kPacked, 1.0F);
    const float radius = agents.radius[agent.index];
    out.disc(at, 2 * radius, {240, static_cast<std::uint8_t>(210 * (1 - share)), 40, 70});
    out.line(at, at + flow * (4 * radius / density), kInk);
  }
}

void draw_neighbors(DebugDraw& out, const World& world, AgentId agent) {
  if (!world.contains(agent)) return;
  const AgentColumns agents = world.columns();
  std::array<AgentId, kMostNeighbors> neighbors;
  const std::size_t count = std::min(world.neighbors(agent, neighbors), neighbors.size());
  for (const AgentId neighbor : std::span(neighbors).first(count)) {
    out.line(position_of(agents, agent.index), position_of(agents, neighbor.index), kOrange);
  }
}

void draw_senses(DebugDraw& out, const World& world, AgentId agent) {
  const Result<AgentState> state = world.agent(agent);
  const Result<SenseProfile> senses = world.senses().profile(world.senses().profile_of(agent));
  if (!state || !senses) return;
  if (senses->sight_range > 0) {
    const Arc cone{state->position, senses->sight_range, flat(state->facing),
                   senses->cone_degrees * kPi / 180};
    cone.fill(out, kOrange.with_alpha(48));
    cone.outline(out, kOrange);
  }
  if (senses->hearing_range > 0) draw_circle(out, state->position, senses->hearing_range, kBlue);
  if (senses->proximity_range > 0) draw_circle(out, state->position, senses->proximity_range, kGreen);
}

void draw_knowledge(DebugDraw& out, const World& world, AgentId agent) {
  std::array<KnownThing, kMaxKnownThings> things;
  const std::size_t count = world.senses().knowledge(agent, things);
  for (const KnownThing& thing : std::span(things).first(count)) {
    const Color sensed = thing.suspected ? kPink : thing.seen ? kRed : kBlue;
    const Color color =
        (thing.lost ? kGrey : sensed).with_alpha(static_cast<std::uint8_t>(95 + 160 * thing.confidence));
    out.line(position_of(world.columns(), agent.index), thing.position, color);
    draw_circle(out, thing.position, kMarkRadius, color);
  }
}

void draw_scored_points(DebugDraw& out, const World& world, AgentId agent) {
  std::array<ScoredPoint, kMaxQueryPoints> room;
  const auto points = std::span(room).first(world.minds().scored_points(agent, room));
  const auto passed =
      static_cast<float>(std::ranges::count(points, PointVerdict::passed, &ScoredPoint::verdict));
  float rank = 0;
  for (const ScoredPoint& point : points) {
    Color color = point.verdict == PointVerdict::reserved  ? kBlue
                  : point.verdict > PointVerdict::reserved ? kRed
                                                           : kGrey;
    if (point.verdict == PointVerdict::passed)
      color = {static_cast<std::uint8_t>(30 + 220 * rank++ / passed), 190, 40};
    out.disc(point.position, kMarkRadius / 2, color);
  }
  if (const std::optional<Vec3> held = world.minds().reserved_position(agent))
    draw_circle(out, *held, kMarkRadius, kInk);
}

}  // namespace throng
