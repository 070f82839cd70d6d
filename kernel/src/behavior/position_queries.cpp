#include "behavior/position_queries.hpp"

#include <cstring>

#include "core/navigator.hpp"

namespace throng {
namespace {

/// Seconds from reading an answer to giving the order that uses it.
constexpr double kTimeToSetOff = 1;
/// Metres beyond its reservation that an agent may stand, or be pushed, and keep it.
constexpr float kLeeway = 1;

/// Lists the fields once, for writing and for reading.
template <typename Query, typename Archive>
void fields(Query& query, const Archive& archive) {
  archive(query.pattern, query.centre, query.radius, query.spacing, query.distance_to, query.angle_at,
          query.angle_from, query.random_weight, query.reserve);
  for (auto* test : {&query.path_cost, &query.distance, &query.angle})
    archive(test->min, test->max, test->weight);
  for (auto* test : {&query.hidden_from, &query.in_sight_of})
    archive(test->place, test->place_height, test->point_height);
}

}  // namespace

PositionQueries::PositionQueries(Core& core, std::uint32_t per_step)
    : core_(&core),
      marks_(core.arena.slot_state<Mark>(core.agents.capacity)),
      requests_(core.arena.slot_state<Request>(core.agents.capacity)),
      claims_(core.arena.slot_state<Claim>(core.agents.capacity)),
      queue_(core.arena.scratch<std::uint64_t>(core.agents.capacity)),
      rankings_(core.arena.scratch<PointRanking>(std::min(per_step, core.agents.max_agents))),
      taken_(core.arena, core.agents.capacity + rankings_.size()) {}

void PositionQueries::start(Slot slot, Node owner, const PositionQuery& query) {
  // One who changes its question keeps its place in the queue.
  if (marks_[slot].stage != Stage::waiting)
    claims_[slot].asked = static_cast<std::uint32_t>(core_->clock().tick);
  marks_[slot].stage = Stage::waiting;
  requests_[slot] = {query, core_->agents.position(slot), owner};
}

FoundPosition PositionQueries::take(Slot slot, Node owner) {
  if (!has_query(slot) || requests_[slot].owner != owner) return {};
  if (marks_[slot].stage == Stage::waiting) return {Answer::later};
  if (std::exchange(marks_[slot].stage, Stage::none) == Stage::failed) return {};
  claims_[slot].kept_until = core_->clock().time + kTimeToSetOff;
  return {Answer::yes, claims_[slot].point, claims_[slot].score};
}

void PositionQueries::drop(Slot slot, Node owner) {
  if (has_query(slot) && requests_[slot].owner == owner) marks_[slot].stage = Stage::none;
}

void PositionQueries::clear(Slot slot) {
  if (!allocated()) return;
  marks_[slot] = {};
  claims_[slot] = {};
  requests_[slot].query.radius = 0;
}

/// An agent keeps its point while it heads for it, or stands at it with no other order.
bool PositionQueries::still_wants(Slot slot) const {
  const AgentTable& agents = core_->agents;
  const Claim& claim = claims_[slot];
  if (marks_[slot].stage == Stage::found || core_->clock().time < claim.kept_until) return true;
  const Vec3 offset =
      (agents.order[slot] == Order::move ? agents.goal(slot) : agents.position(slot)) - claim.point;
  return dot(offset, offset) <= (claim.radius + kLeeway) * (claim.radius + kLeeway);
}

/// Few agents have a query or a point, so it reads the marks of eight at a time.
template <typename Visit>
void PositionQueries::for_each_busy(const Visit& visit) const {
  for (Slot first = 0, end = core_->agents.slot_count(); first < end; first += 8) {
    std::uint64_t words[2];
    static_assert(sizeof words == 8 * sizeof(Mark));
    std::memcpy(words, &marks_[first], sizeof words);
    if ((words[0] | words[1]) == 0) continue;
    for (Slot slot = first; slot < first + 8; ++slot) {
      if (!marks_[slot].is_idle()) visit(slot);
    }
  }
}

void PositionQueries::index_reservations(std::size_t more) {
  for_each_busy([&](Slot slot) { more += marks_[slot].holds ? 1 : 0; });
  taken_.reset(more);
  for_each_busy([&](Slot slot) {
    if (marks_[slot].holds) taken_.add(slot, claims_[slot].point, claims_[slot].radius);
  });
}

bool PositionQueries::rank(PointRanking& ranking, Slot slot, std::uint32_t worker) const {
  const Random random =
      core_->lifelong_random(slot, Stream::behavior).fork(~std::uint64_t{claims_[slot].asked});
  return ranking.begin(core_->navigator->queries(), slot, requests_[slot].from, requests_[slot].query, random,
                       worker);
}

void PositionQueries::conclude(Slot slot, const ScoredPoint* best) {
  marks_[slot].stage = best != nullptr ? Stage::found : Stage::failed;
  if (best == nullptr) return;
  const float radius = requests_[slot].query.reserve;
  claims_[slot] = {best->position, best->score, radius, claims_[slot].asked, 0};
  marks_[slot].holds = radius > 0;
  if (radius > 0) taken_.add(slot, best->position, radius);
}

void PositionQueries::step() {
  if (!allocated()) return;
  const auto tick = static_cast<std::uint32_t>(core_->clock().tick);
  std::size_t waiting = 0;
  for_each_busy([&](Slot slot) {
    Mark& mark = marks_[slot];
    mark.holds = mark.holds && still_wants(slot);
    // The longest wait sorts first, and then the lowest slot.
    if (mark.stage == Stage::waiting)
      queue_[waiting++] = std::uint64_t{~(tick - claims_[slot].asked)} << 32 | slot;
  });
  if (waiting == 0) return;
  const std::size_t count = std::min(waiting, rankings_.size());
  std::partial_sort(queue_.data(), queue_.data() + count, queue_.data() + waiting);

  index_reservations(count);
  GroundQueries& ground = core_->navigator->queries();
  core_->jobs.for_each("position queries", count, [&](std::uint32_t index, std::uint32_t worker) {
    const auto slot = static_cast<Slot>(queue_[index]);
    requests_[slot].from = core_->agents.position(slot);
    rank(rankings_[index], slot, worker);
    rankings_[index].best(ground, taken_);
  });
  for (std::size_t index = 0; index < count; ++index)
    conclude(static_cast<Slot>(queue_[index]), rankings_[index].best(ground, taken_));
}

std::optional<Vec3> PositionQueries::reserved(Slot slot) const {
  return allocated() && marks_[slot].holds ? std::optional(claims_[slot].point) : std::nullopt;
}

std::size_t PositionQueries::scored_points(Slot slot, std::span<ScoredPoint> out) {
  if (!allocated() || requests_[slot].query.radius == 0) return 0;
  index_reservations(0);
  rank(rankings_[0], slot, 0);
  const std::span<const ScoredPoint> points = rankings_[0].judge_all(core_->navigator->queries(), taken_);
  const std::size_t count = std::min(points.size(), out.size());
  std::copy_n(points.begin(), count, out.begin());
  return count;
}

void PositionQueries::save(Writer& writer) const {
  const auto count =
      static_cast<std::uint32_t>(marks_.size() - std::ranges::count_if(marks_, &Mark::is_idle));
  if (count == 0) return;
  writer.section("POSQ");
  writer.put(count);
  for (Slot slot = 0; slot < marks_.size(); ++slot) {
    const Mark mark = marks_[slot];
    if (mark.is_idle()) continue;
    writer.put(slot, mark.stage, mark.holds);
    const Claim& claim = claims_[slot];
    if (mark.holds || mark.stage == Stage::found)
      writer.put(claim.point, claim.score, claim.radius, claim.kept_until);
    if (mark.stage != Stage::none) writer.put(requests_[slot].owner);
    if (mark.stage != Stage::waiting) continue;
    const PositionQuery& query = requests_[slot].query;
    writer.put(claim.asked, query.hidden_from.used, query.in_sight_of.used);
    fields(query, [&](auto... values) { writer.put(values...); });
  }
}

Status PositionQueries::load(const Container& file) {
  for (Slot slot = 0; slot < marks_.size(); ++slot) clear(slot);
  if (!allocated() || !file.has("POSQ")) return {};
  Reader reader = file.section("POSQ");
  for (std::uint32_t left = reader.get_count(6); left > 0 && reader.ok(); --left) {
    const auto slot = reader.get<Slot>();
    if (!reader.require(slot < core_->agents.slot_count() && core_->agents.alive(slot),
                        "a position query has no agent"))
      break;
    const Mark mark = marks_[slot] = {reader.get<Stage>(), reader.get_flag()};
    Claim& claim = claims_[slot];
    if (mark.holds || mark.stage == Stage::found)
      reader.get_each(claim.point, claim.score, claim.radius, claim.kept_until);
    reader.require(mark.stage <= Stage::failed && in_range(claim.point) && std::isfinite(claim.score) &&
                       claim.radius >= 0 && claim.radius <= 10,
                   "a reserved point is out of range");
    Request& request = requests_[slot];
    if (mark.stage != Stage::none) reader.get_each(request.owner);
    if (mark.stage != Stage::waiting) continue;
    request.from = core_->agents.position(slot);
    reader.get_each(claim.asked);
    request.query.hidden_from.used = reader.get_flag();
    request.query.in_sight_of.used = reader.get_flag();
    fields(request.query, [&](auto&... values) { reader.get_each(values...); });
    reader.require(is_valid(request.query), "a position query is out of range");
  }
  return reader.status();
}

}  // namespace throng
