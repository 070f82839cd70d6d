#include "query/wander.hpp"

#include <cmath>

#include "query/convex_shape.hpp"
#include "query/funnel.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kMostAttempts = 256;
/// With a test of the host's, which may want a small part of the ground.
constexpr std::uint32_t kMostTestedAttempts = 4096;
/// Throws at a circle before it is taken to be mostly walls.
constexpr std::uint32_t kBlindThrows = 12;
/// A random path first tries only the way that it is to head, then ever more to the sides.
constexpr std::uint32_t kAttemptsAway = 32;
constexpr float kWholeMesh = 4 * kMaxCoordinate;

/// The search's ways go by portal nodes, so they cost more than the taut line; hardly ever more than this.
float loose_cost(float cost, float least_rate) { return cost * 1.15F + 6 * least_rate; }

/// A polygon, or the part of it within a square.
ConvexShape shape_of(const NavGraph& graph, PolyId poly, Vec2 centre = {}, float half_side = kWholeMesh) {
  const Poly& source = graph.mesh().poly(poly);
  ConvexShape shape({source.corners, source.corner_count});
  const auto& [low, high] = graph.box(poly);
  if (high.x > centre.x + half_side) shape.clip({1, 0}, centre.x + half_side);
  if (high.z > centre.z + half_side) shape.clip({0, 1}, centre.z + half_side);
  if (low.x < centre.x - half_side) shape.clip({-1, 0}, half_side - centre.x);
  if (low.z < centre.z - half_side) shape.clip({0, -1}, half_side - centre.z);
  return shape;
}

}  // namespace

Status validate_wander(const WanderDef& def) {
  const char* fault = def.method > WanderMethod::breadth_first   ? "method is not a WanderMethod"
                      : !(def.range > 0 && def.range <= 1e9F)    ? "range must be above 0 and at most 1e9"
                      : !(def.spread >= 0 && def.spread <= 1e9F) ? "spread must be from 0 to 1e9"
                      : !in_range(def.away) ? "away must be finite, and within kMaxCoordinate"
                                            : nullptr;
  return fault != nullptr ? Status::error(StatusCode::invalid_argument, "WanderDef::%s", fault) : Status();
}

NavLocation random_location_in(const NavGraph& graph, PolyId poly, Random& random) {
  return location_in(graph, poly, shape_of(graph, poly).random_point(random));
}

Wanderer::Wanderer(const FilteredView& view, AStarSearch& search, const NavLocation& from,
                   const WanderDef& def)
    : view_(view),
      search_(search),
      from_(from),
      def_(def),
      region_(view.region(from.poly)),
      half_side_(kWholeMesh),
      chain_(search.empty_chain()) {
  const float rate = view.least_cost();
  switch (def.method) {
    case WanderMethod::circle:
      half_side_ = std::min(def.range, kWholeMesh);
      // Throws land in a few tiles, whose waits for memory may as well overlap.
      for (const Vec2 way : {Vec2{-0.7F, -0.7F}, {-0.7F, 0.7F}, {0.7F, -0.7F}, {0.7F, 0.7F}})
        view.graph().prefetch_buckets(flat(from.at) + way * half_side_);
      return;
    case WanderMethod::anywhere:
      return;
    case WanderMethod::breadth_first:
      was_cut_ = !search.spread(view, from.poly, static_cast<std::uint32_t>(std::min(def.range, 1e9F)));
      break;
    case WanderMethod::within_cost:
      half_side_ = std::min(def.range / rate, kWholeMesh);
      was_cut_ = !search.flood(view, from, loose_cost(def.range, rate));
      break;
    case WanderMethod::random_path:
      // It draws from well beyond its range, and cuts the path there short.
      half_side_ = std::min(loose_cost(def.range + def.spread, rate) / rate, kWholeMesh);
      was_cut_ = !search.flood(view, from, loose_cost(def.range + def.spread, rate));
      break;
  }
  weigh_reached();
}

bool Wanderer::adopt(const WanderDef& def) {
  if (def.method != def_.method || def.range != def_.range || def.spread != def_.spread) return false;
  def_ = def;
  return true;
}

void Wanderer::weigh_reached() {
  const NavGraph& graph = view_.graph();
  float total = 0;
  for (std::uint32_t index = 0; index < search_.reached_count(); ++index) {
    const PolyId poly = search_.reached(index);
    bool counts = view_.access().allows(graph, poly);
    if (counts && def_.method == WanderMethod::random_path) {
      const Poly& shape = graph.mesh().poly(poly);
      counts = std::any_of(shape.corners, shape.corners + shape.corner_count,
                           [&](Vec3 corner) { return search_.way_to(index, corner).cost >= def_.range; });
    }
    if (counts) total += shape_of(graph, poly, flat(from_.at), half_side_).area();
    search_.note(index) = total;
  }
}

NavLocation Wanderer::pick(Random& random, const std::function<bool(Vec3)>* accept) {
  const bool searched = def_.method != WanderMethod::circle && def_.method != WanderMethod::anywhere;
  if (searched && (search_.reached_count() == 0 || search_.note(search_.reached_count() - 1) == 0)) return {};
  for (std::uint32_t attempt = 0; attempt < (accept != nullptr ? kMostTestedAttempts : kMostAttempts);
       ++attempt) {
    const NavLocation location = draw(random, attempt);
    if (location.found() && (accept == nullptr || (*accept)(location.at))) return location;
  }
  return {};
}

NavLocation Wanderer::draw(Random& random, std::uint32_t attempt) {
  switch (def_.method) {
    case WanderMethod::circle:
      return in_circle(random, attempt);
    case WanderMethod::anywhere:
      return anywhere(random);
    case WanderMethod::random_path:
      return at_path_cost(random, attempt);
    case WanderMethod::within_cost:
      return within_cost(random);
    case WanderMethod::breadth_first:
      break;
  }
  return random_location_in(view_.graph(), search_.reached(pick_reached(random)), random);
}

NavLocation Wanderer::in_circle(Random& random, std::uint32_t attempt) {
  const NavGraph& graph = view_.graph();
  NavLocation location;
  if (attempt < kBlindThrows) {
    const Vec2 direction = direction_of(random.uniform(-kPi, kPi));
    const Vec2 point = flat(from_.at) + direction * (half_side_ * std::sqrt(random.uniform()));
    std::uint32_t storeys = 0;
    graph.for_each_poly_near(point, point, [&](PolyId poly) {
      if (!graph.outline(poly).contains(point) || !view_.leads_to(region_, poly)) return;
      const NavLocation found = location_in(graph, poly, point);
      if (length(found.at - from_.at) <= def_.range && random.below(++storeys) == 0) location = found;
    });
    return location;
  }
  // Two ways that each suit one case: little ground that it can reach, and much but little of it near.
  location = attempt % 8 == 7 ? from_polygons_in_square(random) : anywhere(random);
  return location.found() && length(location.at - from_.at) <= def_.range ? location : NavLocation{};
}

NavLocation Wanderer::from_polygons_in_square(Random& random) const {
  const NavGraph& graph = view_.graph();
  const Vec2 centre = flat(from_.at);
  PolyId chosen = kNoPoly;
  float total = 0;
  graph.for_each_tile_near(
      centre - Vec2{half_side_, half_side_}, centre + Vec2{half_side_, half_side_}, [&](std::uint32_t tile) {
        for (std::uint32_t index = 0; index < graph.tile_data(tile).infos.size(); ++index) {
          const PolyId poly = poly_id(tile, index);
          const auto& [low, high] = graph.box(poly);
          const Vec3 below = low - from_.at;
          const Vec3 above = from_.at - high;
          if (std::max({below.x, below.y, below.z, above.x, above.y, above.z}) > half_side_ ||
              !view_.leads_to(region_, poly))
            continue;
          const float size = shape_of(graph, poly, centre, half_side_).area();
          total += size;
          if (random.uniform() * total < size) chosen = poly;
        }
      });
  return chosen != kNoPoly
             ? location_in(graph, chosen, shape_of(graph, chosen, centre, half_side_).random_point(random))
             : NavLocation{};
}

NavLocation Wanderer::anywhere(Random& random) const {
  const PolyId poly = view_.regions().random_poly(view_.graph(), view_.reach().from(region_), random);
  return poly != kNoPoly ? random_location_in(view_.graph(), poly, random) : NavLocation{};
}

std::uint32_t Wanderer::pick_reached(Random& random) const {
  std::uint32_t first = 0;
  std::uint32_t last = search_.reached_count() - 1;
  const float size = search_.note(last) * random.uniform();
  while (first < last) {
    const std::uint32_t middle = (first + last) / 2;
    if (search_.note(middle) > size) {
      last = middle;
    } else {
      first = middle + 1;
    }
  }
  return first;
}

bool Wanderer::trace_to(const NavLocation& location, AStarSearch::NodeId node) {
  chain_.resize(0);
  if (trace_straight(view_, from_, location, chain_)) return true;
  chain_.step_to(location.poly);
  if (node == 0 || !search_.trace(node, chain_).whole) return false;
  std::reverse(chain_.all().begin(), chain_.all().end());
  string_pull(view_, chain_, flat(from_.at), flat(location.at));
  return true;
}

NavLocation Wanderer::within_cost(Random& random) {
  const std::uint32_t index = pick_reached(random);
  const PolyId poly = search_.reached(index);
  const NavLocation location = location_in(
      view_.graph(), poly, shape_of(view_.graph(), poly, flat(from_.at), half_side_).random_point(random));
  if (length(location.at - from_.at) > half_side_) return {};
  const AStarSearch::Way way = search_.way_to(index, location.at);
  if (way.cost <= def_.range) return location;
  if (way.cost > loose_cost(def_.range, view_.least_cost()) || !trace_to(location, way.node)) return {};
  return walk_along(view_, chain_, from_.at, location.at, 1e30F).cost <= def_.range ? location
                                                                                    : NavLocation{};
}

NavLocation Wanderer::at_path_cost(Random& random, std::uint32_t attempt) {
  const std::uint32_t index = pick_reached(random);
  const PolyId poly = search_.reached(index);
  const NavLocation beyond = location_in(
      view_.graph(), poly, shape_of(view_.graph(), poly, flat(from_.at), half_side_).random_point(random));
  const std::uint32_t round = attempt / kAttemptsAway;
  const float most_cosine = static_cast<float>(round) * 0.5F - 0.5F;
  const auto heads_away = [&](Vec3 point) {
    return dot(normalized(flat(def_.away)), normalized(flat(point - from_.at))) <= most_cosine ||
           flat(def_.away) == Vec2{};
  };
  // A new cost for each attempt would favour the low ones, which more ground lies beyond.
  if (attempt % kAttemptsAway == 0) wanted_cost_ = def_.range + def_.spread * random.uniform();
  const float cost = wanted_cost_;
  if (length(beyond.at - from_.at) > half_side_ || !heads_away(beyond.at)) return {};
  const AStarSearch::Way way = search_.way_to(index, beyond.at);
  if (way.cost < cost || !trace_to(beyond, way.node)) return {};
  const Walk walk = walk_along(view_, chain_, from_.at, beyond.at, cost);
  const bool open = view_.access().allows(view_.graph(), walk.end.poly);
  return walk.cost >= cost && open && heads_away(walk.end.at) ? walk.end : NavLocation{};
}

}  // namespace throng
