// NSGA-II's non-dominated sorting and crowding distance (Deb et al. 2002). Ours numbers the fronts in one
// pass over the sorted points, with no counts of dominators. Niching is clearing (Petrowski 1996) with one
// winner to a niche, but the losers keep their fitness and only go to the back.
#include "ranking.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace throng::evolution {
namespace {

std::vector<std::size_t> indices(std::size_t count) {
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void add_crowding_distance(std::span<const Point> points, std::span<const std::size_t> front,
                           std::span<double> crowding) {
  for (std::size_t axis = 0; axis < points[front[0]].size(); ++axis) {
    const auto value = [&](std::size_t index) { return points[index][axis]; };
    std::vector<std::size_t> along(front.begin(), front.end());
    std::ranges::stable_sort(along, {}, value);
    const double extent = value(along.back()) - value(along.front());
    if (extent == 0) continue;
    crowding[along.front()] = crowding[along.back()] = std::numeric_limits<double>::infinity();
    for (std::size_t at = 1; at + 1 < along.size(); ++at) {
      crowding[along[at]] += (value(along[at + 1]) - value(along[at - 1])) / extent;
    }
  }
}

double distance(const Candidate& a, const Candidate& b, std::span<const Range> attributes) {
  double largest = 0;
  for (std::size_t index = 0; index < attributes.size(); ++index) {
    const double extent = attributes[index].high - attributes[index].low;
    if (extent > 0) largest = std::max(largest, std::abs(a.attributes[index] - b.attributes[index]) / extent);
  }
  return largest;
}

}  // namespace

bool dominates(const Point& a, const Point& b) {
  return std::ranges::equal(a, b, std::greater_equal()) && a != b;
}

std::vector<std::uint32_t> front_numbers(std::span<const Point> points) {
  // In this order, whatever dominates a point comes before it.
  std::vector<std::size_t> order = indices(points.size());
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return points[a] > points[b]; });
  std::vector<std::uint32_t> fronts(points.size());
  for (std::size_t at = 0; at < order.size(); ++at) {
    std::uint32_t& own = fronts[order[at]];
    for (const std::size_t earlier : std::span(order).first(at)) {
      if (fronts[earlier] >= own && dominates(points[earlier], points[order[at]])) own = fronts[earlier] + 1;
    }
  }
  return fronts;
}

std::vector<std::size_t> pareto_order(std::span<const Point> points) {
  const std::vector<std::uint32_t> fronts = front_numbers(points);
  std::vector<std::size_t> order = indices(points.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return fronts[index]; });
  std::vector<double> crowding(points.size());
  for (auto first = order.begin(); first != order.end();) {
    const auto last =
        std::find_if(first, order.end(), [&](std::size_t index) { return fronts[index] != fronts[*first]; });
    add_crowding_distance(points, std::span(&*first, last - first), crowding);
    std::stable_sort(first, last, [&](std::size_t a, std::size_t b) { return crowding[a] > crowding[b]; });
    first = last;
  }
  return order;
}

std::size_t clear_niches(std::vector<Member>& ranked, std::span<const Range> attributes, double spacing) {
  if (spacing == 0) return ranked.size();
  std::vector<Member> stayed, crowded;
  for (Member& member : ranked) {
    const bool near = std::ranges::any_of(stayed, [&](const Member& better) {
      return distance(better.candidate, member.candidate, attributes) < spacing;
    });
    (near ? crowded : stayed).push_back(std::move(member));
  }
  const std::size_t count = stayed.size();
  ranked = std::move(stayed);
  std::ranges::move(crowded, std::back_inserter(ranked));
  return count;
}

}  // namespace throng::evolution
