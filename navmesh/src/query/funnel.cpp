#include "query/funnel.hpp"

#include <cmath>

namespace throng {
namespace {

constexpr std::uint32_t kMaxFan = 24;

/// One side of the funnel.
struct Limit {
  Vec2 point, offset;
  std::uint32_t gate;
};

bool same_point(const GroundMap& ground, Vec2 a, Vec2 b) {
  return distance_squared(a, b) <= ground.tolerance() * ground.tolerance();
}

/// Where the line from -> to meets the gate, as a point of the gate.
Vec2 crossing_point(const Gate& gate, Vec2 from, Vec2 to) {
  const float right = cross(to - from, gate.right - from);
  const float left = cross(to - from, gate.left - from);
  if (right - left < 1e-9F) return closest_on_segment(gate.right, gate.left, from);
  return gate.right + (gate.left - gate.right) * std::clamp(right / (right - left), 0.0F, 1.0F);
}

}  // namespace

Corner first_corner(const GroundMap& ground, std::span<const PolyId> chain, std::uint32_t first, Vec2 from,
                    Vec2 end) {
  const auto last = static_cast<std::uint32_t>(chain.size() - 1);
  const Gate* gate = nullptr;
  for (;; ++first) {  // A gate that the walker stands in has no direction.
    if (first == last) return {end, Hand::none, last, end, true};
    gate = ground.gate(chain[first], chain[first + 1]);
    if (!same_point(ground, closest_on_segment(gate->right, gate->left, from), from)) break;
  }
  Limit left{gate->left, gate->left - from, first};
  Limit right{gate->right, gate->right - from, first};
  if (cross(left.offset, right.offset) <= 0) {  // It is seen edge on.
    if (dot(left.offset, left.offset) < dot(right.offset, right.offset)) {
      return {left.point, Hand::left, first, right.point, false};
    }
    return {right.point, Hand::right, first, left.point, false};
  }

  for (std::uint32_t index = first + 1; index <= last; ++index) {
    const Gate next = index < last ? *ground.gate(chain[index], chain[index + 1]) : Gate{end, end, kNoPoly};
    const Vec2 to_right = next.right - from;
    const Vec2 to_left = next.left - from;
    if (cross(right.offset, to_right) <= 0) {
      if (cross(left.offset, to_right) < 0)
        return {left.point, Hand::left, left.gate, next.right, index == last};
      if (index < last) right = {next.right, to_right, index};
    }
    if (cross(left.offset, to_left) >= 0) {
      if (cross(right.offset, to_left) > 0)
        return {right.point, Hand::right, right.gate, next.left, index == last};
      if (index < last) left = {next.left, to_left, index};
    }
  }
  return {end, Hand::none, last, end, true};
}

bool go_round(const Chart& chart, PolyList& chain, std::uint32_t fixed, const Corner& corner) {
  const GroundMap& ground = chart.ground();
  const auto touches = [&](const Gate& gate, bool on_left) {
    return same_point(ground, on_left ? gate.left : gate.right, corner.at);
  };
  const bool on_left = corner.side == Hand::left;
  const auto chain_touches = [&](std::uint32_t gate) {
    return touches(*ground.gate(chain[gate], chain[gate + 1]), on_left);
  };
  std::uint32_t first = corner.gate;
  std::uint32_t last = corner.gate + 1;
  while (first > fixed && chain_touches(first - 1)) --first;

  // Most corners are real, and a wall ends this walk at once.
  const auto next_round = [&](PolyId poly) {
    for (const Gate& gate : ground.gates(poly)) {
      if (touches(gate, !on_left) && chart.access().passes(ground, poly, gate.to)) return gate.to;
    }
    return kNoPoly;
  };
  PolyId next = next_round(chain[first]);
  if (next == kNoPoly) return false;
  while (last + 1 < chain.size() && chain_touches(last)) ++last;

  float cost = chart.cost(chain[first]);
  for (std::uint32_t index = first + 1; index <= last; ++index)
    cost = std::min(cost, chart.cost(chain[index]));
  PolyId fan[kMaxFan];
  std::uint32_t count = 0;
  for (; next != chain[last]; next = next_round(next)) {
    if (next == kNoPoly || count == kMaxFan || chart.cost(next) > cost) return false;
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

void tighten(const Chart& chart, PolyList& chain, Vec2 from, Vec2 end) {
  // Mending one corner can free the one before it, so a change calls for another pass.
  std::uint32_t changes_left = 8 * chain.size() + 64;
  for (std::uint32_t before = 0; before != changes_left && changes_left > 0;) {
    before = changes_left;
    Vec2 at = from;
    for (std::uint32_t first = 0; changes_left > 0;) {
      const Corner corner = first_corner(chart.ground(), chain.all(), first, at, end);
      if (corner.side == Hand::none) break;
      if (go_round(chart, chain, first, corner)) {
        --changes_left;
      } else {
        at = corner.at;
        first = corner.gate + 1;
      }
    }
  }
}

Walk walk_along(const Chart& chart, PolyList& chain, Vec3 from, Vec3 end, float most_cost) {
  const GroundMap& ground = chart.ground();
  Walk walk{{from, chain[0]}, 0};
  for_each_corner(ground, chain.all(), flat(from), flat(end), [&](const Corner& corner, std::uint32_t first) {
    const Vec3 start = walk.end.at;
    const Place turn = corner.side == Hand::none ? Place{end, chain.back()}
                                                 : place_in(ground, chain[corner.gate], corner.at);
    const float level = length(corner.at - flat(start));
    const float stretch = level > ground.tolerance() ? length(turn.at - start) / level : 1;
    Vec2 at = flat(start);
    for (std::uint32_t index = first; index <= corner.gate; ++index) {
      const Vec2 next = index == corner.gate ? corner.at
                                             : crossing_point(*ground.gate(chain[index], chain[index + 1]),
                                                              flat(start), corner.at);
      const float cost = length(next - at) * stretch * chart.cost(chain[index]);
      if (walk.cost + cost > most_cost) {
        walk = {place_in(ground, chain[index], at + (next - at) * ((most_cost - walk.cost) / cost)),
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
  return walk;
}

}  // namespace throng
