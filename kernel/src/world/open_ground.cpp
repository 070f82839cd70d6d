#include "world/open_ground.hpp"

namespace throng {
namespace {

Vec3 wander_point(Vec3 from, const WanderDef& def, Random& random) {
  Vec2 direction = direction_of(random.uniform(-kPi, kPi));
  float distance = def.range * std::sqrt(random.uniform());
  if (def.method == WanderMethod::random_path) {
    distance = def.range + def.spread * random.uniform();
    if (dot(direction, flat(def.away)) > 0) direction = direction * -1;
  }
  const Vec2 point = flat(from) + direction * distance;
  return {std::clamp(point.x, -kMaxCoordinate, kMaxCoordinate), from.y,
          std::clamp(point.z, -kMaxCoordinate, kMaxCoordinate)};
}

/// Returns whether it was open.
template <typename Query>
bool affirm(Query& query) {
  const bool open = query.answer == Answer::later;
  if (open) query.answer = Answer::yes;
  return open;
}

}  // namespace

void OpenGround::answer(std::span<const Slot> /*slots*/, std::span<NearestQuery> queries) {
  for (NearestQuery& query : queries) {
    if (affirm(query)) query.nearest = query.point;
  }
}

void OpenGround::answer(std::span<const Slot> /*slots*/, std::span<RayQuery> queries) {
  for (RayQuery& query : queries) {
    if (!affirm(query)) continue;
    query.end = {query.to.x, query.from.y, query.to.z};
    query.normal = {};
  }
}

void OpenGround::answer(std::span<const Slot> /*slots*/, std::span<SightQuery> queries) {
  for (SightQuery& query : queries) affirm(query);
}

void OpenGround::answer(std::span<const Slot> /*slots*/, std::span<ReachQuery> queries) {
  for (ReachQuery& query : queries) affirm(query);
}

std::uint32_t OpenGround::find_path(Slot /*slot*/, PathQuery& query, std::uint32_t /*worker*/) {
  const Vec3 corners[] = {query.from, {query.to.x, query.from.y, query.to.z}};
  std::copy_n(corners, std::min(query.capacity, 2U), query.corners);
  query.answer = Answer::yes;
  query.corner_count = 2;
  query.cost = query.length = length(corners[1] - corners[0]);
  return 0;
}

std::uint32_t OpenGround::pick_points(std::span<PointRequest> requests, std::uint32_t /*worker*/) {
  for (PointRequest& request : requests) {
    const Vec3 centre = request.centre.value_or(agents_.position(request.slot));
    request.point = wander_point(centre, request.def, request.random);
    request.found = true;
  }
  return 0;
}

GroundQueries::Spread OpenGround::spread_points(Slot /*slot*/, Vec3 from, const PositionQuery& query,
                                                std::span<GroundPoint> out, std::uint32_t /*worker*/) {
  Spread spread;
  if (query.pattern == PointPattern::cover) return spread;
  constexpr Vec2 kCorner = {kMaxCoordinate, kMaxCoordinate};
  for_each_pattern_point(query, kCorner * -1, kCorner, [&](Vec2 point) {
    const float cost = length(point - flat(from));
    if (cost <= query.path_cost.max && spread.count < out.size())
      out[spread.count++] = {{point.x, from.y, point.z}, cost};
  });
  return spread;
}

}  // namespace throng
