#include "query/funnel.hpp"

#include <cassert>

namespace throng {
namespace {

constexpr std::uint32_t kMaxFan = 24;

bool same_point(const NavGraph& graph, Vec2 a, Vec2 b) {
  return distance_squared(a, b) <= graph.tolerance() * graph.tolerance();
}

/// Where the line from -> to meets the portal, as a point of the portal.
Vec2 crossing_point(const FlatPortal& portal, Vec2 from, Vec2 to) {
  const float right = cross(to - from, portal.right - from);
  const float left = cross(to - from, portal.left - from);
  if (right - left < 1e-9F) return closest_on_segment(portal.right, portal.left, from);
  return portal.right + (portal.left - portal.right) * std::clamp(right / (right - left), 0.0F, 1.0F);
}

}  // namespace

Corner Funnel::find(const NavGraph& graph, std::span<const PolyId> chain, Vec2 end) {
  assert(next_ < chain.size());
  const auto last = static_cast<std::uint32_t>(chain.size() - 1);
  const Vec2 from = from_;
  Side left = left_, right = right_;
  for (; !is_open_; ++next_) {
    if (next_ == last) return {end, TurnSide::none, last, end, true};
    const FlatPortal portal = graph.flat_portal(chain[next_], chain[next_ + 1]);
    // A portal that the line starts in has no direction.
    is_open_ = !same_point(graph, closest_on_segment(portal.right, portal.left, from), from);
    left = {portal.left, portal.left - from, next_};
    right = {portal.right, portal.right - from, next_};
    if (!is_open_ || cross(left.offset, right.offset) > 0) continue;
    // It is seen edge on.
    return dot(left.offset, left.offset) < dot(right.offset, right.offset)
               ? Corner{left.point, TurnSide::left, next_, right.point, false}
               : Corner{right.point, TurnSide::right, next_, left.point, false};
  }

  for (std::uint32_t index = next_; index < last; ++index) {
    const FlatPortal next = graph.flat_portal(chain[index], chain[index + 1]);
    const Vec2 to_right = next.right - from, to_left = next.left - from;
    if (cross(right.offset, to_right) <= 0) {
      if (cross(left.offset, to_right) < 0)
        return {left.point, TurnSide::left, left.portal, next.right, false};
      right = {next.right, to_right, index};
    }
    if (cross(left.offset, to_left) >= 0) {
      if (cross(right.offset, to_left) > 0)
        return {right.point, TurnSide::right, right.portal, next.left, false};
      left = {next.left, to_left, index};
    }
  }
  next_ = last;
  left_ = left;
  right_ = right;
  const float past_left = cross(left.offset, end - from), past_right = cross(right.offset, end - from);
  if (past_right <= 0 && past_left < 0) return {left.point, TurnSide::left, left.portal, end, true};
  if (past_left >= 0 && past_right > 0) return {right.point, TurnSide::right, right.portal, end, true};
  return {end, TurnSide::none, last, end, true};
}

bool reroute_round_corner(const FilteredView& view, PolyList& chain, std::uint32_t fixed,
                          const Corner& corner) {
  const NavGraph& graph = view.graph();
  const auto touches = [&](const FlatPortal& portal, bool on_left) {
    return same_point(graph, on_left ? portal.left : portal.right, corner.at);
  };
  const bool on_left = corner.side == TurnSide::left;
  const auto chain_touches = [&](std::uint32_t portal) {
    return touches(graph.flat_portal(chain[portal], chain[portal + 1]), on_left);
  };
  std::uint32_t first = corner.portal;
  std::uint32_t last = corner.portal + 1;
  while (first > fixed && chain_touches(first - 1)) --first;

  // Most corners are real, and a wall ends this walk at once.
  const auto next_round = [&](PolyId poly) {
    return graph.find_neighbor(poly, [&](const FlatPortal& portal) {
      return touches(portal, !on_left) && view.access().passes(graph, poly, portal.to);
    });
  };
  PolyId next = next_round(chain[first]);
  if (next == kNoPoly) return false;
  while (last + 1 < chain.size() && chain_touches(last)) ++last;

  float cost = view.cost(chain[first]);
  for (std::uint32_t index = first + 1; index <= last; ++index)
    cost = std::min(cost, view.cost(chain[index]));
  PolyId fan[kMaxFan];
  std::uint32_t count = 0;
  for (; next != chain[last]; next = next_round(next)) {
    if (next == kNoPoly || count == kMaxFan || view.cost(next) > cost) return false;
    fan[count++] = next;
  }
  if (!chain.replace(first + 1, last, {fan, count})) return false;

  // The new fan may double back along the polygons before or after it.
  for (std::uint32_t index = first > fixed ? first - 1 : fixed;
       index <= first + count + 1 && index + 2 < chain.size();) {
    if (chain[index] != chain[index + 2]) {
      ++index;
      continue;
    }
    chain.replace(index + 1, index + 3, {});
    if (index > fixed) --index;
  }
  return true;
}

void string_pull(const FilteredView& view, PolyList& chain, Vec2 from, Vec2 end) {
  // Mending one corner can free the one before it, so a change calls for another pass.
  std::uint32_t changes_left = 8 * chain.size() + 64;
  for (std::uint32_t before = 0; before != changes_left && changes_left > 0;) {
    before = changes_left;
    Vec2 at = from;
    for (std::uint32_t first = 0; changes_left > 0;) {
      const Corner corner = first_corner(view.graph(), chain.all(), first, at, end);
      if (corner.side == TurnSide::none) break;
      if (reroute_round_corner(view, chain, first, corner)) {
        --changes_left;
      } else {
        at = corner.at;
        first = corner.portal + 1;
      }
    }
  }
}

Walk walk_along(const FilteredView& view, PolyList& chain, Vec3 from, Vec3 end, float most_cost,
                std::span<Vec3> room) {
  const NavGraph& graph = view.graph();
  Walk walk{{from, chain[0]}, 0};
  std::size_t count = 0;
  const auto add_point = [&](Vec3 point) {
    if (count < room.size()) room[count++] = point;
  };
  for_each_corner(graph, chain.all(), flat(from), flat(end), [&](const Corner& corner, std::uint32_t first) {
    const Vec3 start = walk.end.at;
    add_point(start);
    const NavLocation turn = corner.side == TurnSide::none
                                 ? NavLocation{end, chain.back()}
                                 : location_in(graph, chain[corner.portal], corner.at);
    const float level = length(corner.at - flat(start));
    const float stretch = level > graph.tolerance() ? length(turn.at - start) / level : 1;
    Vec2 at = flat(start);
    for (std::uint32_t index = first; index <= corner.portal; ++index) {
      const Vec2 next =
          index == corner.portal
              ? corner.at
              : crossing_point(graph.flat_portal(chain[index], chain[index + 1]), flat(start), corner.at);
      const float cost = length(next - at) * stretch * view.cost(chain[index]);
      if (walk.cost + cost > most_cost) {
        walk = {location_in(graph, chain[index], at + (next - at) * ((most_cost - walk.cost) / cost)),
                most_cost};
        chain.resize(index + 1);
        return false;
      }
      walk.cost += cost;
      at = next;
    }
    walk.end = turn;
    return true;
  });
  add_point(walk.end.at);
  walk.points = room.first(count);
  return walk;
}

}  // namespace throng
