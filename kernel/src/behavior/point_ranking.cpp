#include "behavior/point_ranking.hpp"

#include <tuple>

namespace throng {
namespace {

constexpr float kMostWeight = 1e6F;
/// Lines of sight overlap their cache misses in a batch, but those past the best point are wasted.
constexpr std::size_t kSightBatch = 4;

bool is_between(float value, float low, float high) { return value >= low && value <= high; }

bool is_valid(const PointTest& test) {
  return test.min >= 0 && test.max >= 0 && std::abs(test.weight) <= kMostWeight;
}

bool is_valid(const PointSightTest& test) {
  return in_range(test.place) && is_between(test.place_height, 0, 1000) &&
         is_between(test.point_height, 0, 1000);
}

/// To within 0.004 degrees (Abramowitz and Stegun 1964, 4.4.45). The C library's acos differs between
/// platforms.
float degrees_between(Vec2 a, Vec2 b) {
  const float cosine = dot(normalized(a), normalized(b));
  const float x = std::min(std::abs(cosine), 1.0F);
  const float acute =
      std::sqrt(1 - x) * (1.5707288F + x * (-0.2121144F + x * (0.0742610F - x * 0.0187293F))) * (180 / kPi);
  return cosine >= 0 ? acute : 180 - acute;
}

ScoredPoint score(const PositionQuery& query, const GroundPoint& point, Random& random) {
  ScoredPoint scored{point.at, query.random_weight != 0 ? query.random_weight * random.uniform() : 0};
  const auto apply = [&](const PointTest& test, PointVerdict failure, const auto& measure) {
    if (test.min == 0 && test.max == kUnlimited && test.weight == 0) return;
    const float value = measure();
    scored.score += test.weight * value;
    if (scored.verdict == PointVerdict::passed && !is_between(value, test.min, test.max))
      scored.verdict = failure;
  };
  apply(query.path_cost, PointVerdict::path_cost, [&] { return point.path_cost; });
  apply(query.distance, PointVerdict::distance, [&] { return length(point.at - query.distance_to); });
  apply(query.angle, PointVerdict::angle, [&] {
    return degrees_between(flat(point.at - query.angle_at), flat(query.angle_from - query.angle_at));
  });
  return scored;
}

}  // namespace

bool is_valid(const PositionQuery& query) {
  return query.pattern <= PointPattern::cover && in_range(query.centre) && query.radius > 0 &&
         query.radius <= 1000 && is_between(query.spacing, 0.1F, 1000) && is_valid(query.path_cost) &&
         is_valid(query.distance) && is_valid(query.angle) && in_range(query.distance_to) &&
         in_range(query.angle_at) && in_range(query.angle_from) && is_valid(query.hidden_from) &&
         is_valid(query.in_sight_of) && std::abs(query.random_weight) <= kMostWeight &&
         is_between(query.reserve, 0, 10);
}

bool PointRanking::begin(GroundQueries& ground, Slot slot, Vec3 from, const PositionQuery& query,
                         Random random, std::uint32_t worker) {
  union Room {  // Left uninitialised.
    Room() {}
    GroundPoint points[kMaxQueryPoints];
  } room;
  const GroundQueries::Spread spread = ground.spread_points(slot, from, query, room.points, worker);
  query_ = &query;
  slot_ = slot;
  count_ = spread.count;
  tested_ = first_ = 0;
  for (std::uint32_t index = 0; index < count_; ++index)
    points_[index] = score(query, room.points[index], random);
  // Ties break by place, so that every library's sort gives the same order.
  std::sort(points_, points_ + count_, [](const ScoredPoint& a, const ScoredPoint& b) {
    if (a.score != b.score) return a.score > b.score;
    return std::tie(a.position.x, a.position.z, a.position.y, a.verdict) <
           std::tie(b.position.x, b.position.z, b.position.y, b.verdict);
  });
  return !spread.was_cut;
}

void PointRanking::test_more(GroundQueries& ground, const ReservationIndex& taken) {
  ScoredPoint* batch[kSightBatch];
  std::size_t size = 0;
  for (; tested_ < count_ && size < kSightBatch; ++tested_) {
    ScoredPoint& point = points_[tested_];
    if (point.verdict != PointVerdict::passed) continue;
    if (taken.is_taken(slot_, point.position, query_->reserve)) {
      point.verdict = PointVerdict::reserved;
    } else {
      batch[size++] = &point;
    }
  }
  const auto apply = [&](const PointSightTest& test, Answer wanted, PointVerdict failure) {
    if (!test.used || size == 0) return;
    SightQuery lines[kSightBatch];
    for (std::size_t index = 0; index < size; ++index)
      lines[index] = {0, test.place, batch[index]->position, test.place_height, test.point_height};
    ground.answer({&slot_, 1}, std::span(lines, size));
    for (std::size_t index = 0, all = std::exchange(size, 0); index < all; ++index) {
      if (lines[index].answer == wanted) {
        batch[size++] = batch[index];
      } else {
        batch[index]->verdict = failure;
      }
    }
  };
  apply(query_->hidden_from, Answer::no, PointVerdict::exposed);
  apply(query_->in_sight_of, Answer::yes, PointVerdict::out_of_sight);
}

const ScoredPoint* PointRanking::best(GroundQueries& ground, const ReservationIndex& taken) {
  for (; first_ < count_; ++first_) {
    if (first_ == tested_) test_more(ground, taken);
    const ScoredPoint& point = points_[first_];
    if (point.verdict == PointVerdict::passed && !taken.is_taken(slot_, point.position, query_->reserve))
      return &point;
  }
  return nullptr;
}

std::span<const ScoredPoint> PointRanking::judge_all(GroundQueries& ground, const ReservationIndex& taken) {
  while (tested_ < count_) test_more(ground, taken);
  return {points_, count_};
}

}  // namespace throng
