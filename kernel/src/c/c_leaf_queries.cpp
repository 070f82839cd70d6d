// What leaves written in C can ask about the world.
#include "c/c_call.hpp"
#include "throng/position_query.hpp"

namespace throng::c {

static_assert(same_values({OrderKind::none, OrderKind::move, OrderKind::steer}, THRONG_ORDER_STEER));
static_assert(same_values({Answer::later, Answer::yes, Answer::no, Answer::too_far, Answer::invalid},
                          THRONG_ANSWER_INVALID));
static_assert(same_values({PointPattern::ring, PointPattern::grid, PointPattern::cover},
                          THRONG_PATTERN_COVER));
static_assert(same_values({PointVerdict::passed, PointVerdict::path_cost, PointVerdict::distance,
                           PointVerdict::angle, PointVerdict::reserved, PointVerdict::exposed,
                           PointVerdict::out_of_sight},
                          THRONG_POINT_OUT_OF_SIGHT));

// In c_senses.cpp.
void pair_fields(Copier& copy, ThrongStimulusDef& fields, StimulusDef& def);
void pair_fields(Copier& copy, ThrongKnownThing& fields, KnownThing& thing);

void pair_fields(Copier& copy, ThrongAgentQuery& fields, AgentQuery& query) {
  copy(fields.position, query.position);
  copy(fields.radius, query.radius);
  copy(fields.direction, query.direction);
  copy(fields.cone_degrees, query.cone_degrees);
  copy(fields.max_height_difference, query.max_height_difference);
  copy(fields.factions, query.factions);
  copy(fields.except, query.except);
}

void pair_fields(Copier& copy, ThrongPositionQuery& fields, PositionQuery& query) {
  const auto test = [&](float& min, float& max, float& weight, PointTest& native) {
    copy(min, native.min);
    copy(max, native.max);
    copy(weight, native.weight);
  };
  const auto line = [&](bool& used, ThrongVec3& place, float& place_height, float& height,
                        PointSightTest& native) {
    copy(used, native.used);
    copy(place, native.place);
    copy(place_height, native.place_height);
    copy(height, native.point_height);
  };
  copy(fields.pattern, query.pattern);
  copy(fields.centre, query.centre);
  copy(fields.radius, query.radius);
  copy(fields.spacing, query.spacing);
  test(fields.min_path_cost, fields.max_path_cost, fields.path_cost_weight, query.path_cost);
  copy(fields.distance_to, query.distance_to);
  test(fields.min_distance, fields.max_distance, fields.distance_weight, query.distance);
  copy(fields.angle_at, query.angle_at);
  copy(fields.angle_from, query.angle_from);
  test(fields.min_angle, fields.max_angle, fields.angle_weight, query.angle);
  line(fields.tests_hidden, fields.hidden_from, fields.hidden_from_height, fields.hidden_height,
       query.hidden_from);
  line(fields.tests_in_sight, fields.in_sight_of, fields.in_sight_of_height, fields.sight_height,
       query.in_sight_of);
  copy(fields.random_weight, query.random_weight);
  copy(fields.reserve, query.reserve);
}

namespace {

/// Batches cross the boundary without a copy.
template <typename Query, typename C>
void ask(const ThrongCall* call, C* queries, std::size_t count) {
  static_assert(sizeof(Query) == sizeof(C) && offsetof(Query, answer) == offsetof(C, answer));
  if (call != nullptr && queries != nullptr)
    call->call.ask(std::span(reinterpret_cast<Query*>(queries), count));
}

/// Whether there is such an agent, and `given` could be read.
template <typename C, typename Native>
bool read_for(const ThrongCall* call, std::size_t i, const C* given, Native& native) {
  return has_agent(call, i) && given != nullptr && read_sized("", given, native).ok();
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

bool throng_call_self(const ThrongCall* call, size_t i, ThrongCallAgent* agent) {
  if (!has_agent(call, i) || agent == nullptr) return false;
  const LeafAgent self = call->call.self(i);
  const ThrongCallAgent whole = {0,
                                 to_c(self.goal()),
                                 self.arrives_within(),
                                 self.speed(),
                                 self.stopping_distance(),
                                 static_cast<ThrongMover>(self.mover()),
                                 static_cast<uint8_t>(self.order()),
                                 self.obeys_the_game(),
                                 self.stands_still()};
  return write_sized("ThrongCallAgent", whole, agent).ok();
}

void throng_call_fail_on_bad_value(ThrongCall* call, size_t i) {
  if (has_agent(call, i)) call->call.fail_on_bad_value(i);
}

uint64_t throng_call_tick(const ThrongCall* call) { return call != nullptr ? call->call.tick() : 0; }
uint32_t throng_call_steps(const ThrongCall* call) { return call != nullptr ? call->call.steps() : 0; }
bool throng_call_has_navmesh(const ThrongCall* call) { return call != nullptr && call->call.has_navmesh(); }

size_t throng_call_knowledge(const ThrongCall* call, size_t i, ThrongKnownThing* out, size_t capacity) {
  if (!has_agent(call, i) || out == nullptr || capacity == 0 || !check_size<ThrongKnownThing>("", out->size))
    return 0;
  KnownThing things[kMaxKnownThings];
  const size_t count =
      call->call.knowledge(i, std::span(things, std::min<size_t>(capacity, kMaxKnownThings)));
  for (size_t index = 0, size = out->size; index < count; ++index) {
    auto whole = as_c_struct<ThrongKnownThing>(things[index]);
    whole.size = static_cast<uint32_t>(size);
    std::memcpy(reinterpret_cast<std::byte*>(out) + index * size, &whole, size);
  }
  return count;
}

bool throng_call_emit_stimulus(ThrongCall* call, size_t i, const ThrongStimulusDef* def) {
  StimulusDef wanted;
  return read_for(call, i, def, wanted) && call->call.emit_stimulus(i, wanted);
}

bool throng_call_tell(ThrongCall* call, size_t i, ThrongAgent listener, const ThrongKnownThing* thing) {
  KnownThing told;
  return read_for(call, i, thing, told) && call->call.tell(i, from_c(listener), told);
}

bool throng_call_tell_nearby(ThrongCall* call, size_t i, const ThrongKnownThing* thing, float range,
                             uint32_t factions) {
  KnownThing told;
  return read_for(call, i, thing, told) && call->call.tell_nearby(i, told, range, factions);
}

bool throng_call_forget(ThrongCall* call, size_t i, ThrongAgent agent, const ThrongKnownThing* thing) {
  if (thing == nullptr) return has_agent(call, i) && call->call.forget_all(i, from_c(agent));
  KnownThing known;
  return read_for(call, i, thing, known) && call->call.forget(i, from_c(agent), known);
}

void throng_agent_query_init(ThrongAgentQuery* query, size_t size) { init_sized<AgentQuery>(query, size); }

size_t throng_call_find_agents(const ThrongCall* call, const ThrongAgentQuery* query, ThrongAgent* out,
                               size_t capacity) {
  AgentQuery wanted;
  if (out == nullptr || !read_for(call, 0, query, wanted)) return 0;
  return call->call.find_agents(wanted, {reinterpret_cast<AgentId*>(out), capacity});
}

void throng_call_ask_nearest(const ThrongCall* call, ThrongNearestQuery* queries, size_t count) {
  ask<NearestQuery>(call, queries, count);
}
void throng_call_ask_rays(const ThrongCall* call, ThrongRayQuery* queries, size_t count) {
  ask<RayQuery>(call, queries, count);
}
void throng_call_ask_sight(const ThrongCall* call, ThrongSightQuery* queries, size_t count) {
  ask<SightQuery>(call, queries, count);
}
void throng_call_ask_reach(const ThrongCall* call, ThrongReachQuery* queries, size_t count) {
  ask<ReachQuery>(call, queries, count);
}
void throng_call_ask_paths(ThrongCall* call, ThrongPathQuery* queries, size_t count) {
  ask<PathQuery>(call, queries, count);
}
void throng_call_ask_random_points(ThrongCall* call, ThrongRandomPointQuery* queries, size_t count) {
  ask<RandomPointQuery>(call, queries, count);
}

void throng_position_query_init(ThrongPositionQuery* query, size_t size) {
  init_sized<PositionQuery>(query, size);
}

bool throng_call_start_query(ThrongCall* call, size_t i, const ThrongPositionQuery* query) {
  PositionQuery wanted;
  return read_for(call, i, query, wanted) && call->call.start_query(i, wanted);
}

ThrongAnswer throng_call_take_answer(ThrongCall* call, size_t i, ThrongVec3* position, float* score) {
  if (!has_agent(call, i)) return THRONG_ANSWER_INVALID;
  const FoundPosition found = call->call.take_answer(i);
  if (position != nullptr) *position = to_c(found.position);
  if (score != nullptr) *score = found.score;
  return static_cast<ThrongAnswer>(found.answer);
}

size_t throng_agent_scored_points(const ThrongWorld* world, ThrongAgent agent, ThrongScoredPoint* out,
                                  size_t capacity) {
  static_assert(sizeof(ScoredPoint) == sizeof(ThrongScoredPoint) &&
                offsetof(ScoredPoint, verdict) == offsetof(ThrongScoredPoint, verdict));
  if (world == nullptr || out == nullptr) return 0;
  return native(world).minds().scored_points(from_c(agent), {reinterpret_cast<ScoredPoint*>(out), capacity});
}

bool throng_agent_reserved_position(const ThrongWorld* world, ThrongAgent agent, ThrongVec3* position) {
  const std::optional<Vec3> point =
      world != nullptr ? native(world).minds().reserved_position(from_c(agent)) : std::nullopt;
  if (point && position != nullptr) *position = to_c(*point);
  return point.has_value();
}
