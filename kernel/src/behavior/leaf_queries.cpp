// What a leaf can ask about the world. Each call checks its input, and passes the question on.
#include <memory>

#include "behavior/machine.hpp"
#include "core/navigator.hpp"
#include "perception/perception.hpp"

namespace throng {
namespace {

std::uint8_t bit_for(SensedBy sense) {
  return sense == SensedBy::sight       ? kSeen
         : sense == SensedBy::hearing   ? kHeard
         : sense == SensedBy::proximity ? kFelt
                                        : 0;
}

/// The greatest age that KnownThing would give as no more than `seconds`.
std::int32_t whole_millis_within(float seconds) {
  if (!(seconds >= 0)) return -1;
  if (seconds > 1e6F) return std::numeric_limits<std::int32_t>::max();
  const auto millis = static_cast<std::int32_t>(to_millis(seconds));
  return to_seconds(millis) <= seconds ? millis : millis - 1;
}

/// A KnownFilter, made ready for many agents.
class RecordFinder {
 public:
  RecordFinder(const Core& core, const KnownFilter& filter)
      : agents_(core.agents),
        known_(Perception::of(core).known()),
        filter_(filter),
        now_(Perception::of(core).now()),
        oldest_(whole_millis_within(filter.max_age)),
        sense_(bit_for(filter.sensed_by)),
        stages_(sense_ != 0 ? kSensed : kSensed | kLost | (filter.min_awareness > 0 ? kGlimpsed : 0)) {}

  /// Most filters ask only for a kind, factions, and a sense or an age.
  bool needs_all_tests() const {
    return filter_.any_stimulus || filter_.source || filter_.within != kUnlimited ||
           filter_.min_awareness > 0;
  }

  template <bool kAllTests>
  const Record* find(Slot slot) const {
    for (const Record& record : known_.records(slot)) {
      if (kAllTests && filter_.any_stimulus ? !record.kind : record.kind != filter_.kind) continue;
      if ((filter_.factions >> record.faction & 1) == 0) continue;
      if (!is_recent(record)) continue;
      if (!kAllTests || passes_the_rest(record, slot)) return &record;
    }
    return nullptr;
  }

 private:
  static constexpr std::uint32_t kSensed = 1U << static_cast<int>(Record::Stage::sensed),
                                 kGlimpsed = 1U << static_cast<int>(Record::Stage::glimpsed),
                                 kLost = 1U << static_cast<int>(Record::Stage::lost);

  /// With no branch, since whether a thing is still sensed is anyone's guess.
  bool is_recent(const Record& record) const {
    const std::uint32_t if_young = since(record.time, now_) <= oldest_ ? ~0U : 0;
    return (((stages_ & if_young) | kSensed) >> static_cast<int>(record.stage) & 1) != 0 &&
           (sense_ == 0 || (record.senses & sense_) != 0);
  }
  bool passes_the_rest(const Record& record, Slot slot) const {
    return record.source == filter_.source.value_or(record.source) &&
           static_cast<float>(record.awareness) >= filter_.min_awareness * Record::kAware &&
           (filter_.within == kUnlimited ||
            length(record.position - agents_.position(slot)) <= filter_.within);
  }

  const AgentTable& agents_;
  // Copies, which writing an answer cannot change, so that they stay in registers.
  const KnowledgeTable known_;
  const KnownFilter filter_;
  Millis now_;
  std::int32_t oldest_;
  std::uint8_t sense_;
  std::uint32_t stages_;  ///< Those that it takes, a bit each.
};

bool is_valid(const NearestQuery& query) {
  return in_range(query.point) && query.within >= 0 && query.within <= 100;
}
bool is_valid(const RayQuery& query) { return in_range(query.from) && in_range(query.to); }
bool is_valid(const ReachQuery& query) { return in_range(query.from) && in_range(query.to); }
bool is_valid(const PathQuery& query) {
  return in_range(query.from) && in_range(query.to) && (query.capacity == 0 || query.corners != nullptr);
}
bool is_valid(const SightQuery& query) {
  const auto is_height = [](float metres) { return metres >= 0 && metres <= 1000; };
  return in_range(query.from) && in_range(query.to) && is_height(query.from_height) &&
         is_height(query.to_height);
}
bool is_valid(const RandomPointQuery& query) {
  const WanderDef& def = query.def;
  return in_range(query.centre) && def.method <= WanderMethod::breadth_first && def.range > 0 &&
         def.spread >= 0 && def.range + def.spread < kUnlimited && in_range(def.away);
}

}  // namespace

static_assert(OrderKind{static_cast<std::uint8_t>(Order::move)} == OrderKind::move &&
              OrderKind{static_cast<std::uint8_t>(Order::steer)} == OrderKind::steer);

LeafWorld::LeafWorld(const AgentTable& table)
    : columns{table.x.data(),           table.y.data(),
              table.z.data(),           table.facing_x.data(),
              table.facing_z.data(),    table.still_for.data(),
              table.radius.data(),      table.height.data(),
              table.speed.data(),       table.stopping_distance.data(),
              table.goal_x.data(),      table.goal_y.data(),
              table.goal_z.data(),      table.arrive_within.data(),
              table.faction.data(),     reinterpret_cast<const std::uint8_t*>(table.order.data()),
              table.order_owner.data(), table.status.data(),
              table.mover.data()} {}

/// Leaves the valid queries open, and refuses the others.
template <typename Query>
GroundQueries& Machine::open(const LeafCall& call, std::span<Query> queries) {
  for (Query& query : queries) {
    query.answer = query.i < call.size() && is_valid(query) ? Answer::later : Answer::invalid;
    if (query.answer == Answer::invalid) fault(bit(0));
  }
  return core_.navigator->queries();
}

/// Calls serve(query), which returns its work, for open queries until the call's budget is spent. A batch
/// that is too long is served from a random place on, so that nobody waits for ever.
template <typename Query, typename Serve>
void Machine::serve_in_turn(LeafCall& call, std::span<Query> queries, const Serve& serve) {
  const std::uint64_t budget = std::uint64_t{nodes_[call.node_].leaf->search_budget} * steps_;
  const std::size_t first = random(call.node_, base_).below(queries.size());
  for (std::size_t turn = 0; turn < queries.size() && (budget == 0 || call.work_done_ < budget); ++turn) {
    Query& query = queries[(first + turn) % queries.size()];
    if (query.answer == Answer::later) call.work_done_ += serve(query);
  }
}

std::uint64_t LeafCall::knowers(SensedBy sense) const {
  const KnowledgeTable& known = Perception::of(machine_->core_).known();
  if (!known.allocated()) return 0;
  const std::uint8_t wanted = bit_for(sense);
  const auto those_who = [&](const auto& know) {
    // Which agents know something is too hard to predict for a branch.
    Bits bits = 0;
    for (std::size_t i = slots_.size(); i-- > 0;) bits = bits * 2 + (know(slots_[i]) ? 1 : 0);
    return bits;
  };
  return wanted != 0 ? those_who([&](Slot slot) { return (known.senses_now(slot) & wanted) != 0; })
                     : those_who([&](Slot slot) { return known.count(slot) != 0; });
}

std::size_t LeafCall::knowledge(std::size_t i, std::span<KnownThing> out) const {
  return Perception::of(machine_->core_).knowledge(agent(i), out);
}

std::optional<KnownThing> LeafCall::recall(std::size_t i, const KnownFilter& filter) const {
  const Perception& perception = Perception::of(machine_->core_);
  if (!perception.known().allocated()) return std::nullopt;
  const RecordFinder finder(machine_->core_, filter);
  const Record* found = finder.find<true>(slots_[i]);
  if (found == nullptr) return std::nullopt;
  return to_known_thing(*found, perception.profile_at(slots_[i]), perception.now());
}

std::uint64_t LeafCall::recall(std::uint64_t who, const KnownFilter& filter,
                               std::span<KnownPlace, 64> out) const {
  if (size() < kGroupSize) who &= bit(size()) - 1;
  if (who == 0 || !Perception::of(machine_->core_).known().allocated()) return 0;
  machine_->prefetch_some();
  const RecordFinder finder(machine_->core_, filter);
  const auto find_each = [&]<bool kAllTests>() {
    const Slot* slots = slots_.data();
    Bits found = who;
    for (const std::uint32_t i : SetBits(who)) {
      if (const Record* record = finder.find<kAllTests>(slots[i])) {
        // Field by field: copying a whole that was just put together would stall.
        KnownPlace& place = out[i];
        place.position = record->position;
        place.kind = record->kind;
        place.source = record->source;
        place.lost = record->stage != Record::Stage::sensed;
      } else {
        found ^= bit(i);
      }
    }
    machine_->prefetch_some();
    return found;
  };
  return finder.needs_all_tests() ? find_each.operator()<true>() : find_each.operator()<false>();
}

bool LeafCall::emit_stimulus(std::size_t i, const StimulusDef& def) {
  StimulusDef own = def;
  own.source = agent(i);
  return validate(own) ? Perception::of(machine_->core_).emit_from_task(own, worker()) : refuse();
}

bool LeafCall::tell(std::size_t i, AgentId listener, const KnownThing& thing) {
  return validate(thing)
             ? Perception::of(machine_->core_).tell_from_task(slots_[i], listener, thing, worker())
             : refuse();
}

bool LeafCall::tell_nearby(std::size_t i, const KnownThing& thing, float range, std::uint32_t factions) {
  if (!validate(thing) || !(range > 0)) return refuse();
  return Perception::of(machine_->core_).tell_nearby_from_task(slots_[i], thing, range, factions, worker());
}

bool LeafCall::forget(std::size_t i, AgentId agent, const KnownThing& thing) {
  return validate(thing)
             ? Perception::of(machine_->core_).forget_from_task(slots_[i], agent, &thing, worker())
             : refuse();
}

bool LeafCall::forget_all(std::size_t i, AgentId agent) {
  return Perception::of(machine_->core_).forget_from_task(slots_[i], agent, nullptr, worker());
}

std::size_t LeafCall::find_agents(const AgentQuery& query, std::span<AgentId> out) const {
  if (machine_->nodes_[node_].leaf->finds_agents && validate(query))
    return machine_->world_.agents.find(machine_->core_, query, out);
  refuse();
  return 0;
}

void LeafCall::ask(std::span<NearestQuery> queries) const {
  machine_->open(*this, queries).answer(slots_, queries);
}
void LeafCall::ask(std::span<RayQuery> queries) const {
  machine_->open(*this, queries).answer(slots_, queries);
}
void LeafCall::ask(std::span<SightQuery> queries) const {
  machine_->open(*this, queries).answer(slots_, queries);
}
void LeafCall::ask(std::span<ReachQuery> queries) const {
  machine_->open(*this, queries).answer(slots_, queries);
}

void LeafCall::ask(std::span<PathQuery> queries) {
  GroundQueries& ground = machine_->open(*this, queries);
  machine_->serve_in_turn(
      *this, queries, [&](PathQuery& query) { return ground.find_path(slots_[query.i], query, worker()); });
}

void LeafCall::ask(std::span<RandomPointQuery> queries) {
  GroundQueries& ground = machine_->open(*this, queries);
  // An agent's points go together, since one search may serve them all.
  constexpr std::size_t kMostTogether = 4;
  machine_->serve_in_turn(*this, queries, [&](RandomPointQuery& query) {
    const auto joins = [&](const RandomPointQuery& other) {
      return other.i == query.i && other.answer == Answer::later;
    };
    RandomPointQuery* first = &query;
    while (first > queries.data() && &query - first < std::ptrdiff_t{kMostTogether} - 1 && joins(first[-1]))
      --first;
    const std::size_t room = std::min<std::size_t>(kMostTogether, queries.data() + queries.size() - first);
    const std::span<RandomPointQuery> run(first, std::find_if_not(first, first + room, joins));

    const Slot slot = slots_[query.i];
    const Random random = machine_->random(node_, slot);
    union Room {  // A request has no default value.
      Room() {}
      PointRequest requests[kMostTogether];
    } batch;
    PointRequest* next = batch.requests;
    for (const RandomPointQuery& each : run) {
      const bool is_here = each.centre == self(query.i).position();
      std::construct_at(next++, PointRequest{slot,
                                             each.def,
                                             each.draw == 0 ? random : random.fork(each.draw - 1),
                                             is_here ? std::nullopt : std::optional(each.centre),
                                             {},
                                             false});
    }
    const std::uint32_t work = ground.pick_points({batch.requests, run.size()}, worker());
    next = batch.requests;
    for (RandomPointQuery& each : run) {
      each.answer = next->found ? Answer::yes : Answer::no;
      each.point = next++->point;
    }
    return work;
  });
}

bool LeafCall::has_navmesh() const { return machine_->core_.navigator->has_mesh(); }

bool LeafCall::start_query(std::size_t i, const PositionQuery& query) {
  if (!machine_->nodes_[node_].leaf->finds_positions || !is_valid(query)) return refuse();
  machine_->world_.positions.start(slots_[i], node_, query);
  return true;
}

FoundPosition LeafCall::take_answer(std::size_t i) {
  return machine_->world_.positions.take(slots_[i], node_);
}

}  // namespace throng
