#include "agents/passages.hpp"

#include <utility>

#include "query/surface.hpp"

namespace throng {
namespace {

constexpr double kPeriod = 0.2;
/// Radii between the walls, as centres meet them, under which two cannot pass, and two streams interlock.
constexpr float kSingleFileBelow = 2, kNarrowBelow = 5;
/// Streams clear a short gap by themselves, so it has to be narrower: by this share of its length over single
/// file.
constexpr float kWidthPerLength = 1.0F / 3;
/// Streams have jammed where this many go each way, and this many of them all are held up.
constexpr std::uint32_t kStream = 4, kLeastHeldUp = 6;
/// Radii from a mouth: where an agent asks for its turn, and what those who wait keep clear.
constexpr float kAsksWithin = 14;
constexpr float kClearWithin = 8;
constexpr float kClearWidth = 3;
/// Seconds. A turn takes in all who came up to this much later than the first who waits at the other end.
constexpr float kTurn = 8;
constexpr std::uint32_t kMouthWithin = 12;  // Polygons.
constexpr std::uint32_t kLikelyRun = 24, kLongestRun = 256;
constexpr std::uint32_t kLeastClaims = 1024;
constexpr int kStageShift = 28;
constexpr std::uint32_t kTieBreaks = 64;
constexpr std::uint32_t kLongestWait = (1U << kStageShift) - 1;

bool is_narrow(const NavGraph& graph, PolyId poly, float radius, float radii = kNarrowBelow) {
  return static_cast<float>(graph.info(poly).width_mm) < std::min(radius * (radii * 1000), 65535.0F);
}

Vec2 middle(const Portal& portal) { return (portal.left() + portal.right()) * 0.5F; }

}  // namespace

/// The narrow polygons of a chain from `first` up to `last`. It is empty if none are near.
struct Passages::Run {
  std::uint32_t first = 0, last = 0;
  const Portal* mouth = nullptr;  ///< Null for one who is inside.
  float distance = 0;             ///< To the mouth.
  float length = 0;               ///< In a straight line.

  bool empty() const { return first == last; }
};

void look_for_passage(const AgentTable& agents, Routes& routes, Slot slot, const PolyList& chain) {
  PassageStage& stage = routes.passage_stages[slot];
  if (stage > PassageStage::ahead) return;
  const NavGraph& graph = routes.graph(slot);
  const auto is_passage = [&, radius = agents.radius[slot]](PolyId poly) {
    return is_narrow(graph, poly, radius);
  };
  const bool avoids_others = (agents.layer_bits[slot] >> 16 & agents.layer_bits[slot]) != 0;
  stage = avoids_others && std::ranges::any_of(chain.all(), is_passage) ? PassageStage::ahead
                                                                        : PassageStage::none;
}

Passages::Passages(Core& core, Routes& routes)
    : core_(core),
      agents_(core.agents),
      routes_(routes),
      claims_(core.arena.scratch<Claims>(std::max(core.agents.capacity / 4, kLeastClaims))) {}

Passages::Run Passages::run_of(Slot slot, PolyList& chain) const {
  const NavGraph& graph = routes_.graph(slot);
  const float radius = agents_.radius[slot];
  routes_.read_chain(slot, kLikelyRun, chain);
  const std::uint32_t near = std::min(chain.size(), kMouthWithin);
  Run run;
  while (run.first < near && !is_narrow(graph, chain[run.first], radius)) ++run.first;
  if (run.first == near) return {};
  const Vec2 here = flat(agents_.position(slot));
  if (run.first > 0) {
    run.mouth = graph.portal(chain[run.first - 1], chain[run.first]);
    run.distance = length(closest_on_segment(run.mouth->left(), run.mouth->right(), here) - here);
  }
  // A wider spot, such as a bend, is part of the passage unless there is room to wait in it.
  const Vec2 entry = run.mouth != nullptr ? middle(*run.mouth) : here;
  Vec2 exit = entry;
  run.last = run.first;
  for (std::uint32_t index = run.first; index < chain.size(); ++index) {
    const bool narrow = is_narrow(graph, chain[index], radius);
    if (narrow) run.last = index + 1;
    if (index == kLikelyRun) {
      chain.resize(0);
      routes_.read_chain(slot, kLongestRun, chain);
    }
    if (index + 1 == chain.size()) break;
    const Vec2 next = middle(*graph.portal(chain[index], chain[index + 1]));
    if (narrow) exit = next;
    if (length(next - exit) > kClearWithin * radius) break;
  }
  run.length = length(exit - entry);
  return run;
}

void Passages::approach(SlotRange slots) {
  bool is_due = false;
  for_each_due(core_.clock(), kPeriod, 8,
               [&](std::uint32_t turn) { is_due |= turn == slots.begin / kBlockSize % 8; });
  if (!is_due) return;
  for_each_set(routes_.passage_stages, slots, [&](Slot slot) { routes_.prefetch(slot); });
  for_each_set(routes_.passage_stages, slots, [&](Slot slot) { routes_.prefetch_corridor(slot); });
  for_each_set(routes_.passage_stages, slots, [&](Slot slot) {
    if (routes_.passage_stages[slot] != PassageStage::ahead) return;
    PolyId room[kMouthWithin + 1];
    PolyList chain(room);
    const Run run = run_of(slot, chain);
    const float reach =
        kAsksWithin * agents_.radius[slot] + agents_.speed[slot] * static_cast<float>(2 * kPeriod);
    if (run.empty() || run.distance > reach) return;
    routes_.passage_stages[slot] = PassageStage::near;
    routes_.passage_tickets[slot] = static_cast<std::uint32_t>(core_.clock().tick);
  });
}

Passages::Claims* Passages::claims_on(PolyId poly, Vec2 direction) {
  std::uint32_t index = scale_to_range(mix(poly), table_size_);
  while (claims_[index].poly != poly && claims_[index].poly != kNoPoly) index = (index + 1) % table_size_;
  if (claims_[index].poly == poly) return &claims_[index];
  if (claimed_ >= table_size_ * 3 / 4) return nullptr;
  ++claimed_;
  return &(claims_[index] = {poly, direction, {}, {}, 0});
}

/// Calls visit(polygon, claims, the index of its own direction in those) for each that the agent needs.
template <typename Visit>
void Passages::for_each_claim(Slot slot, const PolyList& chain, const Run& run, const Visit& visit) {
  const NavGraph& graph = routes_.graph(slot);
  const auto claim_on = [&](PolyId poly, Vec2 direction) {
    // Meshes for other sizes number their polygons apart.
    Claims* claims = claims_on(poly ^ routes_[slot].mesh * 0x20000000U, direction);
    if (claims == nullptr) return;
    visit(poly, *claims, dot(claims->direction, direction) < 0 ? 1 : 0);
  };
  Vec2 from = run.mouth != nullptr ? middle(*run.mouth) : flat(agents_.position(slot));
  for (std::uint32_t index = run.first; index < run.last; ++index) {
    const Portal* exit = index + 1 < chain.size() ? graph.portal(chain[index], chain[index + 1]) : nullptr;
    const Vec2 to = exit != nullptr ? middle(*exit) : flat(routes_[slot].end.at);
    const Vec2 direction = normalized(to - std::exchange(from, to));
    claim_on(chain[index], direction);
    // A tile's edge can cut a passage lengthwise.
    for (const Portal& portal : graph.portals(chain[index])) {
      const bool on_way = &portal == exit || (index > 0 && portal.to == chain[index - 1]);
      if (!on_way && std::abs(dot(normalized(portal.left() - portal.right()), direction)) > 0.9F &&
          is_narrow(graph, portal.to, agents_.radius[slot])) {
        claim_on(portal.to, direction);
      }
    }
  }
}

/// By stage, and then by how long ago it came. Greater goes first.
std::uint32_t Passages::rank_of(Slot slot) const {
  const PassageStage stage = std::max(routes_.passage_stages[slot], PassageStage::waiting);
  const std::uint32_t ticks = static_cast<std::uint32_t>(core_.clock().tick) - routes_.passage_tickets[slot];
  return static_cast<std::uint32_t>(stage) << kStageShift |
         std::min(ticks * kTieBreaks + slot % kTieBreaks, kLongestWait);
}

void Passages::set_stage(Slot slot, PassageStage stage) {
  routes_.passage_stages[slot] = stage;
  if (agents_.guidance[slot] != Guidance::wait) return;
  routes_.writes.guidance.guidance[slot] = Guidance::corner;
  routes_.expire_steer_target(slot);
}

void Passages::claim(Slot slot) {
  PolyId room[kLongestRun + 1];
  PolyList chain(room);
  const Run run = run_of(slot, chain);
  PassageStage& stage = routes_.passage_stages[slot];
  const bool is_far = run.distance > 2 * kAsksWithin * agents_.radius[slot] + agents_.speed[slot];
  if (run.empty() || is_far) {
    set_stage(slot, PassageStage::none);
    routes_.expire_steer_target(slot);
    return;
  }
  if (run.mouth == nullptr) {
    stage = PassageStage::inside;
  } else if (stage == PassageStage::inside && run.distance <= kClearWithin * agents_.radius[slot]) {
    stage = PassageStage::admitted;  // It was pushed out, or is at a wider spot with no room to wait.
  } else if (stage == PassageStage::inside) {  // It has come to the next passage.
    stage = PassageStage::near;
    routes_.passage_tickets[slot] = static_cast<std::uint32_t>(core_.clock().tick);
  }
  const std::uint32_t rank = rank_of(slot);
  for_each_claim(slot, chain, run, [&](PolyId, Claims& claims, int own) {
    claims.best[own] = std::max(claims.best[own], rank);
    ++claims.counts[own];
    claims.held_up += agents_.status[slot] != AgentStatus::walking ? 1 : 0;
  });
}

void Passages::decide(Slot slot) {
  PolyId room[kLongestRun + 1];
  PolyList chain(room);
  const Run run = run_of(slot, chain);
  const PassageStage stage = routes_.passage_stages[slot];
  const std::uint32_t rank = rank_of(slot);
  const auto turn = static_cast<std::uint32_t>(std::min(kTurn / core_.clock().dt, 1e6F)) * kTieBreaks;
  const float radius = agents_.radius[slot];
  // An equal claim is its own, where its way doubles back beside itself.
  bool goes = true;
  for_each_claim(slot, chain, run, [&](PolyId poly, const Claims& claims, int own) {
    const bool is_jammed =
        std::min(claims.counts[0], claims.counts[1]) >= kStream && claims.held_up >= kLeastHeldUp;
    const float radii = kSingleFileBelow + (is_jammed ? run.length / radius * kWidthPerLength : 0);
    if (!is_narrow(routes_.graph(slot), poly, radius, radii)) return;
    const std::uint32_t oncoming = claims.best[1 - own];
    goes =
        goes && claims.best[own] >= oncoming && (stage >= PassageStage::admitted || rank + turn > oncoming);
  });
  if (goes) {
    set_stage(slot, std::max(stage, PassageStage::admitted));
  } else {
    if (stage != PassageStage::inside) routes_.passage_stages[slot] = PassageStage::waiting;
    wait(slot, chain, run);
  }
}

// One who has lost inside a passage stands and is pushed back out. One outside steps off the way out.
void Passages::wait(Slot slot, const PolyList& chain, const Run& run) {
  const FilteredView& view = routes_.view(slot);
  const float radius = agents_.radius[slot];
  const Vec2 here = flat(agents_.position(slot));
  Vec2 place = here;
  if (run.mouth != nullptr) {
    const Vec2 inwards = normalized(right_of(run.mouth->left() - run.mouth->right()));
    const Vec2 offset = here - middle(*run.mouth);
    const float aside = cross(inwards, offset);
    if (length(offset) < kClearWithin * radius)
      place = place + normalized(offset, inwards * -1) * (2 * radius);
    if (std::abs(aside) < kClearWidth * radius) place = place + right_of(inwards) * (3 * radius);
    PolyId room[8];
    PolyList trail(room);
    trail.step_to(chain[0]);
    place = move_along_surface(view.graph(), view.access(), here, place, trail);
  }
  GuidanceColumns& out = routes_.writes.guidance;
  out.guidance[slot] = Guidance::wait;
  out.corner_x[slot] = place.x;
  out.corner_z[slot] = place.z;
  out.beyond_corner[slot] = radius;
  routes_.set_lane(slot, Lane::none);
}

void Passages::step() {
  bool is_due = false;
  for_each_due(core_.clock(), kPeriod, 1, [&](std::uint32_t) { is_due = true; });
  if (!is_due) return;
  const auto for_each_user = [&](const auto& visit) {
    for_each_set(routes_.passage_stages, {0, agents_.slot_count()}, [&](Slot slot) {
      if (routes_.passage_stages[slot] >= PassageStage::near) visit(slot);
    });
  };
  table_size_ = claimed_ = 0;
  for_each_user([&](Slot slot) {
    if (table_size_ == 0) {
      table_size_ = std::max(agents_.slot_count() / 4, kLeastClaims);
      std::ranges::fill(claims_.first(table_size_), Claims{kNoPoly});
    }
    claim(slot);
  });
  if (table_size_ != 0) for_each_user([&](Slot slot) { decide(slot); });
}

Vec3 Passages::mouth_of(Slot slot) const {
  PolyId room[kMouthWithin + 1];
  PolyList chain(room);
  const Portal* mouth = run_of(slot, chain).mouth;
  return mouth != nullptr ? (mouth->a + mouth->b) * 0.5F : agents_.position(slot);
}

}  // namespace throng
