// Leaves that ask what an agent knows, and the one that gives others something to sense.

#include "base/prefetch.hpp"
#include "behavior/leaves/leaves.hpp"

namespace throng::leaves {
namespace {

namespace ask {

enum Port { within = 3, target, position, distance, confidence, max_age, age };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"within", ValueType::real, "", "Only if its last known position is this near, in metres."},
    {"target", ValueType::agent, nullptr, "The agent, or the stimulus's source.", PortDirection::out},
    {"position", ValueType::vector, nullptr, "Its last known position.", PortDirection::out},
    {"distance", ValueType::real, nullptr, "Metres to that position.", PortDirection::out},
    {"confidence", ValueType::real, nullptr, "0 to 1.", PortDirection::out},
    {"max_age", ValueType::real, "", "Only if it was sensed within this many seconds."},
    {"age", ValueType::real, nullptr, "Seconds since it was sensed.", PortDirection::out},
};
constexpr std::span<const PortDef> kPortsWithoutAge(kPorts, max_age);

/// `Sense` is 0 for Remembers, which takes any record.
template <std::uint8_t Sense>
void tick(LeafCall& call) {
  const Core& core = LeafAccess::core(call);
  const Perception& perception = Perception::of(core);
  const KnowledgeTable& known = perception.known();
  if (!known.allocated()) return;

  // Most agents know nothing, and which do is too hard to predict for a branch.
  std::uint8_t asked[64];
  std::size_t count = 0;
  for (std::size_t i = 0; i < call.size(); ++i) {
    const Slot slot = call.slots()[i];
    prefetch_line(known.records(slot).first);
    asked[count] = static_cast<std::uint8_t>(i);
    count += (Sense != 0 ? (known.senses_now(slot) & Sense) != 0 : known.count(slot) > 0) ? 1 : 0;
  }

  const KnowledgeFilter filter(call, Sense == kHeard);
  const Millis now = perception.now();
  for (const std::size_t i : std::span(asked, count)) {
    const Slot slot = call.slots()[i];
    const auto metres_to = [&](const Record& record) {
      return length(record.position - core.agents.position(slot));
    };
    const auto age_of = [&](const Record& record) { return to_seconds(since(record.time, now)); };
    const Record* found = filter.find(i, [&](const Record& record) {
      const bool sensed = record.stage == Record::Stage::sensed;
      const bool recent = Sense != 0
                              ? sensed && (record.senses & Sense) != 0
                              : sensed || !call.has(max_age) || age_of(record) <= call.get<float>(max_age, i);
      return recent && (!call.has(within) || metres_to(record) <= call.get<float>(within, i));
    });
    if (found == nullptr) continue;
    call.finish(i, true);
    if (call.has(target)) call.set(target, i, found->source);
    if (call.has(position)) call.set(position, i, found->position);
    if (call.has(distance)) call.set(distance, i, metres_to(*found));
    if (call.has(confidence)) {
      call.set(confidence, i, to_known_thing(*found, perception.profile_at(slot), now).confidence);
    }
    if (Sense == 0 && call.has(age)) call.set(age, i, age_of(*found));
  }
}

}  // namespace ask

namespace emit {

enum Port { kind, range, lifetime, audible, visible, position };

constexpr PortDef kPorts[] = {
    {"kind", ValueType::name, nullptr, "What others' Sees and Hears know it by."},
    {"range", ValueType::real, "20", "Metres within which it can be sensed."},
    {"lifetime", ValueType::real, "0", "Seconds; 0 is one step."},
    {"audible", ValueType::boolean, "true", "Whether it can be heard."},
    {"visible", ValueType::boolean, "false", "Whether it can be seen."},
    {"position", ValueType::vector, "", "Where it is; without it, wherever the agent goes."},
};

void tick(LeafCall& call) {
  const Core& core = LeafAccess::core(call);
  for (std::size_t i = 0; i < call.size(); ++i) {
    const Slot slot = call.slots()[i];
    const StimulusDef def = {
        .kind = call.get<Name>(kind, i),
        .source = core.agents.id[slot],
        .faction = core.agents.faction[slot],
        .position = call.has(position) ? call.get<Vec3>(position, i) : core.agents.position(slot),
        .visible = call.get<bool>(visible, i),
        .audible = call.get<bool>(audible, i),
        .range = call.get<float>(range, i),
        .lifetime = call.get<float>(lifetime, i),
        .follows_source = !call.has(position)};
    if (validate(def)) {
      call.finish(i, Perception::of(core).emit_from_task(def, call.worker()));
    } else {
      fail_on_bad_value(call, i);
    }
  }
}

}  // namespace emit
}  // namespace

constinit const LeafDef kSees = {.name = "Sees",
                                 .kind = LeafKind::condition,
                                 .ports = ask::kPortsWithoutAge,
                                 .tick = ask::tick<kSeen>,
                                 .description = "Whether it saw an agent, or a stimulus, on its last turn."};

constinit const LeafDef kHears = {
    .name = "Hears",
    .kind = LeafKind::condition,
    .ports = ask::kPortsWithoutAge,
    .tick = ask::tick<kHeard>,
    .description = "Whether it heard a sound on its last turn; without `kind`, any."};

constinit const LeafDef kFeels = {
    .name = "Feels",
    .kind = LeafKind::condition,
    .ports = ask::kPortsWithoutAge,
    .tick = ask::tick<kFelt>,
    .description = "Whether an agent was within proximity range on its last turn."};

constinit const LeafDef kRemembers = {
    .name = "Remembers",
    .kind = LeafKind::condition,
    .ports = ask::kPorts,
    .tick = ask::tick<0>,
    .description = "Whether it senses a thing, or has not yet forgotten it."};

constinit const LeafDef kEmitStimulus = {
    .name = "EmitStimulus",
    .kind = LeafKind::instant_action,
    .ports = emit::kPorts,
    .tick = emit::tick,
    .description = "Makes a sound or a sight of the agent's own faction."};

}  // namespace throng::leaves
