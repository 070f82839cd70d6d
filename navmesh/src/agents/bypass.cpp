#include "agents/bypass.hpp"

#include <utility>

#include "agents/path_following.hpp"
#include "query/funnel.hpp"

namespace throng {
namespace {

/// Cells of the congestion map that an agent looks ahead, and metres of delay there that are worth a search:
/// less for one who is held up or has begun to go round.
constexpr float kLookAhead = 15.9F;  // So 16 samples, which fill the widest lanes once.
constexpr float kLeastDelay = 5, kLeastDelayIfHeld = 1.5F;
/// Of a metre, for each unit of density that standing agents have over kSettledAbove.
constexpr float kSettledCost = 12;
constexpr float kHeuristicWeight = 1.3F;
/// Of the lattice, in radii. The first finds gaps between bodies. The second is for what is too wide for
/// that, and for a crowd, which has no gaps.
constexpr float kSpacings[] = {2, 6};
/// Radii from its pivot. All who go round one end have the same one, and would crowd each other off it.
constexpr float kPassedWithin = 2;
/// Radii. A pivot that it has as good as passed would take it nowhere.
constexpr float kLeastPivotDistance = 2 * kPassedWithin;
constexpr float kTouchesWithin = 1.05F;  // Times the sum of two radii.
constexpr float kUnreached = 1e30F;

bool is_held(const AgentTable& agents, Slot slot) {
  return agents.status[slot] == AgentStatus::queueing || agents.status[slot] == AgentStatus::blocked;
}

}  // namespace

struct Bypasses::Lattice {
  Vec2 origin;
  float spacing;

  Vec2 point(std::int32_t x, std::int32_t z) const {
    return origin + Vec2{static_cast<float>(x), static_cast<float>(z)} * spacing;
  }
  std::int32_t step_of(float metres) const {
    return static_cast<std::int32_t>(std::clamp(metres / spacing + 0.5F, 0.0F, kSide - 1.0F));
  }
  std::uint32_t node_at(Vec2 at) const { return step_of(at.z - origin.z) * kSide + step_of(at.x - origin.x); }
};

Bypasses::Bypasses(Core& core, Routes& routes)
    : core_(core),
      agents_(core.agents),
      routes_(routes),
      requests_(core.arena.scratch<Request>(core.agents.capacity / kBlockSize + 1)),
      nodes_(core.arena.scratch<Node>(std::size_t{kSide} * kSide)),
      heap_(core.arena.scratch<HeapKey>(std::size_t{kSide} * kSide / 2)),
      bodies_(core.arena.scratch<Slot>(kMostBodies)),
      touched_(core.arena.scratch<std::uint8_t>(kMostBodies)) {}

void Bypasses::forget_barriers() {
  std::ranges::fill(routes_.writes.guidance.is_barrier.first(agents_.slot_count()), 0);
}

void Bypasses::prefetch_for_review(Slot slot) const {
  core_.congestion.prefetch_along(core_.isa, CongestionLayer::standing, agents_.position(slot),
                                  point_ahead(core_, slot, kLookAhead));
}

void Bypasses::review(Slot slot) {
  const CongestionMap& map = core_.congestion;
  const bool bypassing = agents_.lane[slot] == Lane::bypass;
  if (agents_.guidance[slot] == Guidance::wait || agents_.lane[slot] == Lane::round_goal) return;
  const Vec3 from = agents_.position(slot), to = point_ahead(core_, slot, kLookAhead);
  const float delay =
      map.delay_along(core_.isa, CongestionLayer::standing, from, to, normalized(flat(to - from))) *
      agents_.crowd_weight(slot);
  // Whoever stands on its goal is what it has come for.
  const auto gathers = [&] {
    const Route& route = routes_[slot];
    return route.end_in_sight && map.at(route.end.at, CongestionLayer::standing).density > kSettledAbove;
  };
  if (delay < (bypassing || is_held(agents_, slot) ? kLeastDelayIfHeld : kLeastDelay) * map.cell() ||
      gathers()) {
    if (bypassing) routes_.set_lane(slot, Lane::none);
    return;
  }
  // Those who have no way round yet go first, and chance keeps one from starving the rest.
  Request& request = requests_[slot / kBlockSize];
  const float urgency = delay * core_.random(slot, Stream::navigation).uniform(0.1F, 1) *
                        (agents_.lane[slot] == Lane::bypass ? 1 : 100);
  if (urgency > request.urgency) request = {urgency, slot};
}

void Bypasses::pass_pivots(SlotRange slots) {
  static_assert(static_cast<int>(Lane::bypass) == 4, "It is the only lane with that bit.");
  for_each_with(agents_.lane, slots, 4, [&](Slot slot) {
    const Vec2 pivot{agents_.pivot_x[slot], agents_.pivot_z[slot]};
    if (length(pivot - flat(agents_.position(slot))) > kPassedWithin * agents_.radius[slot]) return;
    routes_.set_lane(slot, Lane::none);
    if (agents_.is_guided(slot)) review(slot);
  });
}

NavLocation Bypasses::end_of(Slot slot) const {
  PolyId room[64];
  const FilteredView& view = routes_.view(slot);
  NavLocation end;
  // The first point of its route, beyond where it looked, that nobody stands on.
  for (int tries = 1; tries < 16; ++tries) {
    const float cells = kLookAhead + 4 * static_cast<float>(tries);
    PolyList chain(room);
    const bool whole = routes_.read_chain(slot, 63, chain);
    const Vec3 last = whole ? routes_[slot].end.at : view.graph().outline(chain.back()).middle();
    end = walk_along(view, chain, agents_.position(slot), last,
                     cells * core_.congestion.cell() * view.least_cost())
              .end;
    if (core_.congestion.at(end.at, CongestionLayer::standing).density <= kSettledAbove) break;
  }
  return end;
}

void Bypasses::lay_out(Slot slot, const Lattice& lattice, Vec2 end) {
  std::ranges::fill(nodes_, Node{.cost = kUnreached, .poly = kNoPoly, .body = kNoBody});
  body_count_ = 0;
  const Vec2 centre = lattice.point(kSide / 2, kSide / 2);
  const float extent = lattice.spacing * kSide / 2;
  for_each_set(agents_.mover, {0, agents_.slot_count()}, [&](Slot other) {
    const Vec2 at = flat(agents_.position(other));
    const float contact = agents_.radius[slot] + agents_.radius[other];
    // The margin keeps a diagonal step from slipping between two that touch.
    const float reach = std::max(contact + lattice.spacing / 4, lattice.spacing);
    const float rise = agents_.y[other] - agents_.y[slot];
    // The ground between them may slope.
    const float slope = length(at - flat(agents_.position(slot))) / 8;
    if (std::max(std::abs(at.x - centre.x), std::abs(at.z - centre.z)) > extent + reach ||
        rise >= agents_.height[slot] + slope || -rise >= agents_.height[other] + slope ||
        (agents_.layer_bits[slot] >> 16 & agents_.layer_bits[other]) == 0 ||
        agents_.velocity(other) != Vec2{} || length(end - at) < reach + lattice.spacing ||
        body_count_ == kMostBodies) {
      return;
    }
    const Vec2 local = at - lattice.origin;
    for (std::int32_t z = lattice.step_of(local.z - reach); z <= lattice.step_of(local.z + reach); ++z) {
      for (std::int32_t x = lattice.step_of(local.x - reach); x <= lattice.step_of(local.x + reach); ++x) {
        std::uint16_t& body = nodes_[z * kSide + x].body;
        const float distance = length(lattice.point(x, z) - at);
        const bool is_nearest =
            body == kNoBody || distance - agents_.radius[other] <
                                   length(lattice.point(x, z) - flat(agents_.position(bodies_[body]))) -
                                       agents_.radius[bodies_[body]];
        if (distance < reach && is_nearest) body = body_count_;
      }
    }
    touched_[body_count_] = 0;
    bodies_[body_count_++] = other;
  });
}

/// Sends one who is held up between bodies straight back, if it is. The lattice is too coarse to lead it out.
bool Bypasses::backs_out_of_wedge(Slot slot) {
  const Vec2 from = flat(agents_.position(slot));
  Vec2 away;
  int touched = 0;
  for (const Slot other : bodies_.first(body_count_)) {
    const Vec2 offset = from - flat(agents_.position(other));
    if (length(offset) > (agents_.radius[slot] + agents_.radius[other]) * kTouchesWithin) continue;
    away = away + normalized(offset);
    ++touched;
  }
  if (touched < 2 || !is_held(agents_, slot)) return false;
  const FilteredView& view = routes_.view(slot);
  const Vec2 back = normalized(away) * agents_.radius[slot];
  if (back == Vec2{} || !cast_ray(view.graph(), view.access(), routes_[slot].poly, from, from + back).reached)
    return false;
  routes_.set_lane(slot, Lane::bypass, from + back * kLeastPivotDistance);
  return true;
}

/// Returns the node of the end.
std::optional<std::uint32_t> Bypasses::search(Slot slot, const Lattice& lattice, const NavLocation& end,
                                              Progress& progress, std::uint32_t worker) {
  const FilteredView& view = routes_.view(slot);
  const NavGraph& graph = view.graph();
  const NavLocation start = routes_.location(slot);
  const std::uint32_t first = lattice.node_at(flat(start.at));
  nodes_[first] = {flat(start.at), 0, start.poly, static_cast<std::uint16_t>(first), kNoBody};
  constexpr std::uint32_t kNodesRoundStart = 9;
  std::uint32_t open = 0, work = 0;
  heap_push(heap_.data(), open++, heap_key(0, first));
  progress = Progress::start;
  std::optional<std::uint32_t> found;
  while (open > 0 && !found) {
    const std::uint32_t index = item_of(heap_pop(heap_.data(), open--));
    Node& node = nodes_[index];
    if (std::signbit(node.cost)) continue;
    const float cost = std::exchange(node.cost, -node.cost);
    if (++work > kNodesRoundStart) progress = std::max(progress, Progress::confined);
    if (length(node.at - flat(end.at)) < 1.5F * lattice.spacing &&
        cast_ray(graph, view.access(), node.poly, node.at, flat(end.at)).poly == end.poly) {
      found = index;
    }
    const float settled =
        core_.congestion.at(location_in(graph, node.poly, node.at).at, CongestionLayer::standing).density;
    const float rate = view.cost(node.poly) + std::clamp(settled - kSettledAbove, 0.0F, 0.5F) * kSettledCost;
    const auto x = static_cast<std::int32_t>(index % kSide), z = static_cast<std::int32_t>(index / kSide);
    if (std::min(x, z) == 0 || std::max(x, z) == kSide - 1) {
      progress = Progress::border;
      continue;
    }
    for (const auto& [dx, dz] :
         {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
      const std::uint32_t to = index + dz * kSide + dx;
      Node& next = nodes_[to];
      if (next.body != kNoBody) touched_[next.body] = 1;
      Vec2 at = lattice.point(x + dx, z + dz);
      const float total = cost + rate * length(at - node.at);
      // One who touches a body starts within its margin, and may step away from it.
      const bool is_covered =
          next.body != kNoBody &&
          (index != first || dot(at - node.at, node.at - flat(agents_.position(bodies_[next.body]))) <= 0);
      if (is_covered || !(total < next.cost) || open == heap_.size()) continue;
      PolyId poly = node.poly;
      if (!graph.outline(poly).contains(at)) {
        // A node beside a wall takes the nearest ground in its square, so that a door has nodes.
        PolyId room[16];
        PolyList trail(room);
        trail.step_to(poly);
        at = move_along_surface(graph, view.access(), node.at, at, trail);
        poly = trail.back();
        if (lattice.node_at(at) != to) continue;
      }
      next = {at, total, poly, static_cast<std::uint16_t>(index), kNoBody};
      heap_push(heap_.data(), open++,
                heap_key(total + kHeuristicWeight * view.least_cost() * length(flat(end.at) - at), to));
    }
  }
  core_.count(Counter::search_work, work, worker);
  return found;
}

bool Bypasses::is_clear(Slot slot, const Lattice& lattice, const Node& to) const {
  const FilteredView& view = routes_.view(slot);
  const NavLocation start = routes_.location(slot);
  const Vec2 from = flat(start.at);
  const float distance = length(to.at - from);
  float cost = 0;
  const float stride = lattice.spacing / 2;
  for (int step = 2; static_cast<float>(step) * stride < distance; ++step) {
    const Vec2 at = from + (to.at - from) * (static_cast<float>(step) * stride / distance);
    if (const std::uint16_t body = nodes_[lattice.node_at(at)].body; body != kNoBody) {
      // One who is wedged between two has to back out first.
      if (is_held(agents_, slot)) return false;
      const Slot other = bodies_[body];
      if (length(at - flat(agents_.position(other))) <
          agents_.radius[slot] + agents_.radius[other] + lattice.spacing / 4)
        return false;
    }
    const float settled = core_.congestion.at({at.x, start.at.y, at.z}, CongestionLayer::standing).density;
    cost += (view.least_cost() + std::clamp(settled - kSettledAbove, 0.0F, 0.5F) * kSettledCost) * stride;
  }
  return cost <= std::abs(to.cost) &&
         arrives(view.graph(), cast_ray(view.graph(), view.access(), start.poly, from, to.at), to.at);
}

/// False if bodies that the crowd does not move close the street.
bool Bypasses::serve(Slot slot, std::uint32_t worker) {
  const FilteredView& view = routes_.view(slot);
  const NavLocation end = end_of(slot);
  const Vec2 from = flat(agents_.position(slot));
  const float distance = length(flat(end.at) - from);
  for (const float radii : kSpacings) {
    const float spacing = radii * agents_.radius[slot];
    if (distance > spacing * (kSide - 8)) continue;
    const Vec2 centre = (from + flat(end.at)) * 0.5F;
    const Lattice lattice{centre - Vec2{spacing, spacing} * (kSide / 2.0F), spacing};
    lay_out(slot, lattice, flat(end.at));
    if (body_count_ == 0 && radii == kSpacings[0]) continue;
    Progress progress{};
    const std::optional<std::uint32_t> last = search(slot, lattice, end, progress, worker);
    if (!last && progress == Progress::start && backs_out_of_wedge(slot)) return true;
    if (!last && progress != Progress::border) break;
    if (!last) continue;

    // A path that loses sight of both its ends leads through another street, which is the planner's business.
    const auto sees = [&](const Node& node, Vec2 point) {
      return arrives(view.graph(), cast_ray(view.graph(), view.access(), node.poly, node.at, point), point);
    };
    const Node* aim = nullptr;
    bool stays_in_sight = true;
    for (std::uint32_t index = *last; aim == nullptr; index = nodes_[index].parent) {
      const Node& node = nodes_[index];
      if (node.parent == index || is_clear(slot, lattice, node)) aim = &node;
      stays_in_sight = stays_in_sight && (aim != nullptr || sees(node, flat(end.at)) ||
                                          sees(node, agents_.corner(slot)) || sees(node, from));
    }
    if (!stays_in_sight) break;
    if (backs_out_of_wedge(slot)) return true;
    const float least = kLeastPivotDistance * agents_.radius[slot];
    const Vec2 pivot = length(aim->at - from) < least ? from + normalized(aim->at - from) * least : aim->at;
    routes_.set_lane(slot, aim == &nodes_[*last] || aim->at == from ? Lane::none : Lane::bypass, pivot);
    return true;
  }
  routes_.set_lane(slot, Lane::none);
  for (std::uint32_t body = 0; body < body_count_; ++body)
    routes_.writes.guidance.is_barrier[bodies_[body]] |= touched_[body];
  return body_count_ == 0;  // A crowd gives way in the end, and reviews weigh it against other streets.
}

std::optional<Slot> Bypasses::step(std::uint32_t worker) {
  const auto requests = requests_.first(agents_.block_count());
  if (!core_.congestion.has_standers() || requests.empty()) return {};
  const Request best = *std::ranges::max_element(requests, {}, &Request::urgency);
  std::ranges::fill(requests, Request{});
  body_count_ = 0;
  // Its route may have changed since it asked.
  if (best.urgency == 0 || !agents_.is_guided(best.slot) || agents_.guidance[best.slot] == Guidance::wait ||
      serve(best.slot, worker))
    return {};
  return best.slot;
}

}  // namespace throng
