#include "agents/lanes.hpp"

#include <tuple>

#include "agents/wall_kernels.hpp"

namespace throng {
namespace {

// Lengths are in cells of the congestion map.
/// The density at an agent or its corner from which it needs a lane, and the clearance at which it keeps one.
constexpr float kBusyAbove = 0.2F, kKeptAbove = 0.5F;
constexpr float kWidestStream = 12;
/// The density at which a stream flows freely, and the share of a corner's width that streams may fill.
constexpr float kFlowingDensity = 0.28F, kUsableWidth = 0.92F;
constexpr float kOncomingMargin = 1.65F;
/// The share of its stream that even the innermost leaves room for, or the others would press it on the wall.
constexpr float kInnerMargin = 0.3F;
/// The oncoming flow that makes a corner two-way, and the share of the usable width that a stream has there.
constexpr float kTwoWayAbove = 0.25F, kTwoWayShare = 0.42F;
/// Further than this from its corner, and in a crowd thinner than this, an agent has its lane measured only
/// at one review in so many.
constexpr float kFarBeyond = 10, kThinBelow = 0.3F;
constexpr std::uint32_t kReviewsPerMeasure = 3;
/// The same on open ground, in any crowd. In a street it may have to keep right at any time.
constexpr std::uint32_t kReviewsPerMeasureInOpen = 2 * kReviewsPerMeasure;
// Keeping right. It looks this far for this much oncoming flow, and heads for its place a little way ahead.
constexpr float kOncomingWithin = 32, kLeastOncoming = 0.3F, kMergeWithin = 1.5F;
/// An oncoming stream that is already beside it counts this many times.
constexpr float kBesideWeight = 3;
/// Anything wider is open ground, with no sides to keep to.
constexpr float kWidestStreet = 10;
/// A dense stream aims for less than half of the street, since its own pressure spreads it again.
constexpr float kShareWhenEmpty = 1.2F, kShareLostToDensity = 1.2F, kLeastShare = 0.2F;
/// A lane must be free of walls this far: along a street, and round a corner.
constexpr float kClearAlong = 10, kClearRound = 5;

struct LaneChoice {
  Lane lane = Lane::none;
  Vec2 pivot;
  float clearance = 0;
};

/// A line from a point to the nearest wall, and the streams that cross it.
struct Section {
  float width;
  Streams crowd;
};

/// The direction of a section, and that of the stream which counts as its own.
struct Cut {
  Vec2 across, heading;
};

class LaneFinder {
 public:
  LaneFinder(const Core& core, const Routes& routes, Slot slot)
      : core_(core),
        view_(routes.view(slot)),
        here_(routes.location(slot)),
        from_(flat(here_.at)),
        widest_(core.congestion.cell() * kWidestStream) {}

  Vec2 tangent(const LaneChoice& choice) const {
    const Vec2 offset = choice.pivot - from_;
    const float per_distance = 1 / (length(offset) + 1e-6F);
    const float sine = std::clamp(choice.clearance * per_distance, -1.0F, 1.0F);
    return (offset * std::sqrt(1 - sine * sine) + right_of(offset) * sine) * per_distance;
  }

  /// Whether a walk in that direction would pass too near to the pivot.
  bool cuts(const LaneChoice& choice, Vec2 direction) const {
    return cross(direction, tangent(choice)) * choice.clearance > 0 &&
           dot(choice.pivot - from_, direction) > 0;
  }

  void look_across(Vec2 heading) {
    heading_ = heading;
    std::tie(right_, left_) =
        sections(here_, {right_of(heading), heading}, {right_of(heading) * -1, heading});
  }

  /// `side` is 1 for a corner on the left and -1 for one on the right. It is in sight of `seen_from`.
  LaneChoice round_corner(Vec2 corner, float side, Vec2 next, const NavLocation& seen_from) const {
    const Vec2 onward = normalized(next - corner, heading_);
    const Vec2 entry = right_of(heading_) * side;
    const Vec2 exit = right_of(onward) * side;
    const Vec2 start = corner + normalized(entry + exit) * (0.01F * core_.congestion.cell());
    const RayEnd end = cast_ray(view_.graph(), view_.access(), seen_from.poly, flat(seen_from.at), start);
    if (!end.reached) return {};
    const NavLocation at = location_in(view_.graph(), end.poly, start);
    const auto [before, after] = sections(at, {entry, heading_}, {exit, onward});
    const float against = std::max(before.crowd.against, after.crowd.against) * kOncomingMargin;
    const float own = right_.crowd.with + left_.crowd.with + 1e-3F;
    // Both sections can miss the far post of a door.
    const float door = gap_at(core_.isa, view_.graph(), at.poly, corner, normalized(entry + exit), 0.5F);
    const float usable = std::min({before.width, after.width, door}) * kUsableWidth;
    const float room = std::min(usable, (own + against) / kFlowingDensity);
    // A queue is far wider than the stream that comes out of its door, and must not claim the door by that.
    const float two_way = std::min(against / (kTwoWayAbove * core_.congestion.cell()), 1.0F);
    const float own_room =
        std::min(room * own / (own + against), usable * (1 - two_way * (1 - kTwoWayShare)));
    const float place = (side > 0 ? left_ : right_).crowd.with / own + kInnerMargin;
    const float oncoming_room = side > 0 ? std::min(room - own_room, against / kFlowingDensity) : 0;
    return {Lane::round_corner, corner, side * (place * own_room + oncoming_room)};
  }

  /// In a street with an oncoming stream, its own packs into the right half.
  LaneChoice keep_right(Vec2 target) const {
    const float cell = core_.congestion.cell();
    const float distance = length(target - from_);
    const float ahead = cell * kMergeWithin;
    const float width = right_.width + left_.width;
    if (distance < ahead || width > cell * kWidestStreet) return {};
    const float place = (right_.crowd.with + 0.01F) / (right_.crowd.with + left_.crowd.with + 0.02F);
    const float shift =
        right_.width -
        place * width *
            std::clamp(kShareWhenEmpty - kShareLostToDensity * core_.congestion.at(here_.at).density,
                       kLeastShare, 0.5F);
    if (shift <= 0) return {};
    const Vec2 aim = (target - from_) * (1 / distance);
    const float seen = along(here_, from_ + aim * std::min(distance, cell * kOncomingWithin), aim).against +
                       left_.crowd.against * kBesideWeight;
    if (seen < cell * kLeastOncoming) return {};
    // The right side may be a recess, or end at the wall beside a door.
    const Vec2 pivot = from_ + aim * ahead;
    const Vec2 onward = aim * std::min(distance - ahead, cell * kClearAlong);
    for (const float share : {1.0F, 0.4F}) {
      const Vec2 lane = pivot + right_of(aim) * (shift * share);
      const RayEnd end = cast_ray(view_.graph(), view_.access(), here_.poly, from_, lane);
      if (end.reached && cast_ray(view_.graph(), view_.access(), end.poly, lane, lane + onward).reached)
        return {Lane::keep_right, pivot, shift * share};
    }
    return {};
  }

  /// Narrows a lane that would lead into a wall.
  LaneChoice fitted(LaneChoice choice) const {
    const float ahead = std::min(length(choice.pivot - from_), core_.congestion.cell() * kClearRound);
    for (int tries = 0; tries < 3; ++tries, choice.clearance *= 0.6F) {
      if (cast_ray(view_.graph(), view_.access(), here_.poly, from_, from_ + tangent(choice) * ahead).reached)
        return choice;
    }
    return {};
  }

 private:
  LineIntegrals along(const NavLocation& from, Vec2 to, Vec2 heading) const {
    return core_.congestion.along(core_.isa, from.at, {to.x, from.at.y, to.z}, heading);
  }

  std::pair<Section, Section> sections(const NavLocation& from, Cut first, Cut second) const {
    const auto widths = distances_to_walls(view_.graph(), view_.access(), from.poly, flat(from.at),
                                           {first.across, second.across}, widest_);
    const CrossSection lines[] = {{first.across * widths[0], first.heading, widths[0]},
                                  {second.across * widths[1], second.heading, widths[1]}};
    Streams streams[2];
    THRONG_KERNEL(core_.isa, integrate_streams)(core_.congestion.grid(), from.at, lines, streams);
    return {{widths[0], streams[0]}, {widths[1], streams[1]}};
  }

  const Core& core_;
  const FilteredView& view_;
  NavLocation here_;
  Vec2 from_;
  float widest_;
  Vec2 heading_;
  Section right_{}, left_{};
};

LaneChoice choose_lane(const Core& core, const Routes& routes, Slot slot, const Corner& corner,
                       const PolyList& chain) {
  const AgentTable& agents = core.agents;
  LaneFinder finder(core, routes, slot);
  const Vec2 target = agents.corner(slot);
  const Vec2 aim = normalized(target - flat(agents.position(slot)));
  const LaneChoice old{
      agents.lane[slot], {agents.pivot_x[slot], agents.pivot_z[slot]}, agents.clearance[slot]};
  const bool rounding = old.lane == Lane::round_corner && finder.cuts(old, aim);
  finder.look_across(rounding ? finder.tangent(old) : aim);

  LaneChoice choice;
  if (corner.side != TurnSide::none) {
    const Corner next = first_corner(routes.graph(slot), chain.all(), corner.portal + 1, corner.at,
                                     flat(routes[slot].end.at));
    const PolyId beside = chain[corner.portal];
    choice = finder.round_corner(corner.at, corner.side == TurnSide::left ? 1 : -1, next.at,
                                 {routes.graph(slot).outline(beside).middle(), beside});
  }
  // From a wide lane it sees past a corner long before it is round it.
  if (rounding && old.pivot != corner.at) {
    const LaneChoice kept =
        finder.round_corner(old.pivot, old.clearance > 0 ? 1 : -1, target, routes.location(slot));
    const bool next_is_wider =
        choice.clearance * kept.clearance > 0 && finder.cuts(choice, finder.tangent(kept));
    if (finder.cuts(kept, aim) && !next_is_wider) return finder.fitted(kept);
  }
  const LaneChoice right = finder.keep_right(target);
  if (finder.cuts(right, finder.cuts(choice, aim) ? finder.tangent(choice) : aim)) return right;
  return finder.cuts(choice, aim) ? finder.fitted(choice) : choice;
}

bool is_turn(const Core& core, Slot slot, std::uint32_t every) {
  return (static_cast<std::uint32_t>(core.clock().time / kLanePeriod) + slot / 4) % every == 0;
}

/// One that keeps right always is.
bool is_near_pivot(const Core& core, Slot slot) {
  const AgentTable& agents = core.agents;
  const Vec2 pivot = agents.lane[slot] == Lane::none ? agents.corner(slot)
                                                     : Vec2{agents.pivot_x[slot], agents.pivot_z[slot]};
  return agents.lane[slot] == Lane::keep_right ||
         length(pivot - flat(agents.position(slot))) < core.congestion.cell() * kFarBeyond;
}

}  // namespace

float gap_at(Isa isa, const NavGraph& graph, PolyId poly, Vec2 corner, Vec2 outward, float least_cosine) {
  const std::span<const Wall> walls = graph.walls_near(poly);
  return THRONG_KERNEL(isa, nearest_in_cone)(walls.data(), walls.size(), corner, outward, least_cosine,
                                             4 * graph.tolerance());
}

bool meets_crowd(const Core& core, Slot slot) {
  const AgentTable& agents = core.agents;
  if (agents.is_mapped[slot] == 0) return false;
  const Vec3 position = agents.position(slot);
  const Vec3 target{agents.corner_x[slot], position.y, agents.corner_z[slot]};
  return agents.crowd_weight(slot) > 0 &&
         std::max(core.congestion.at(position).density, core.congestion.at(target).density) > kBusyAbove;
}

void prefetch_for_lane_review(const Core& core, Slot slot) {
  const AgentTable& agents = core.agents;
  if (agents.is_mapped[slot] == 0) return;
  core.congestion.prefetch(agents.position(slot));
  core.congestion.prefetch({agents.corner_x[slot], agents.y[slot], agents.corner_z[slot]});
}

bool needs_lane_review(const Core& core, Slot slot) {
  const AgentTable& agents = core.agents;
  const Lane lane = agents.lane[slot];
  if (lane >= Lane::round_goal || agents.guidance[slot] == Guidance::wait ||
      (lane == Lane::none && !meets_crowd(core, slot)))
    return false;
  return is_turn(core, slot, kReviewsPerMeasure) || is_near_pivot(core, slot) ||
         core.congestion.at(agents.position(slot)).density > kThinBelow;
}

bool lane_can_wait(const Core& core, const Routes& routes, Slot slot) {
  if (is_turn(core, slot, kReviewsPerMeasureInOpen) || is_near_pivot(core, slot)) return false;
  const FilteredView& view = routes.view(slot);
  const Vec2 from = flat(core.agents.position(slot)),
             across = right_of(normalized(core.agents.corner(slot) - from));
  const float widest = core.congestion.cell() * kWidestStreet;
  const auto [right, left] =
      distances_to_walls(view.graph(), view.access(), routes[slot].poly, from, {across, across * -1}, widest);
  return right + left > widest;
}

void update_lane(const Core& core, Routes& routes, Slot slot, const Corner& corner, const PolyList& chain,
                 bool is_review) {
  const AgentTable& agents = core.agents;
  if (agents.lane[slot] >= Lane::round_goal) return;
  // A lane is measured anew at reviews, and when the agent is past its pivot.
  if (!is_review && agents.lane[slot] != Lane::none) {
    const LaneChoice old{
        agents.lane[slot], {agents.pivot_x[slot], agents.pivot_z[slot]}, agents.clearance[slot]};
    if (old.pivot == corner.at ||
        LaneFinder(core, routes, slot).cuts(old, agents.corner(slot) - flat(agents.position(slot))))
      return;
  }
  const bool needs_lane = std::abs(agents.clearance[slot]) > core.congestion.cell() * kKeptAbove &&
                          agents.lane[slot] != Lane::none;
  const LaneChoice choice =
      needs_lane || meets_crowd(core, slot) ? choose_lane(core, routes, slot, corner, chain) : LaneChoice{};
  routes.set_lane(slot, choice.lane, choice.pivot,
                  choice.clearance * std::min(agents.crowd_weight(slot), 1.0F));
}

}  // namespace throng
