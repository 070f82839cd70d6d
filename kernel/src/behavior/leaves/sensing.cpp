// Leaves that ask what an agent knows, and those that change what it or others know.

#include "behavior/leaves/leaves.hpp"

namespace throng::leaves {
namespace {

namespace knowing {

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

/// The outputs that all conditions have.
void report(LeafCall& call, std::size_t i, AgentId source, Vec3 at) {
  if (call.has(target)) call.set(target, i, source);
  if (call.has(position)) call.set(position, i, at);
  if (call.has(distance)) call.set(distance, i, length(at - call.self(i).position()));
}

template <SensedBy Sense>
void tick(LeafCall& call) {
  const bool has_max_age = Sense == SensedBy::anything && call.has(max_age);
  const auto filter_for = [&](std::size_t i) {
    KnownFilter filter = filter_of(call, i);
    filter.sensed_by = Sense;
    filter.any_stimulus = Sense == SensedBy::hearing && !call.has(0);
    if (call.has(within)) filter.within = call.get<float>(within, i);
    if (has_max_age) filter.max_age = call.get<float>(max_age, i);
    return filter;
  };
  const Subjects subjects(call, call.knowers(Sense),
                          call.varies(within) || (has_max_age && call.varies(max_age)), filter_for);
  const bool has_age = Sense == SensedBy::anything && call.has(age);
  const bool needs_whole = has_age || call.has(confidence);
  const bool has_outputs = needs_whole || call.has(target) || call.has(position) || call.has(distance);
  for (const std::size_t i : SetBits(subjects.found())) call.finish(i, true);
  for (const std::size_t i : SetBits(has_outputs ? subjects.found() : 0)) {
    // Before any output is written, since an input may share its entry.
    const std::optional<KnownThing> whole = needs_whole ? call.recall(i, filter_for(i)) : std::nullopt;
    report(call, i, subjects[i]->source, subjects[i]->position);
    if (whole) call.set(confidence, i, whole->confidence);
    if (whole && has_age) call.set(age, i, whole->age);
  }
}

enum SuspectsPort { at_least = confidence, awareness };

constexpr PortDef kSuspectsPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    kPorts[within],
    kPorts[target],
    kPorts[position],
    kPorts[distance],
    {"at_least", ValueType::real, "0.3", "The awareness that it takes: above 0, to 1."},
    {"awareness", ValueType::real, nullptr, "0 to 1.", PortDirection::out},
};

void suspects(LeafCall& call) {
  for (const std::size_t i : SetBits(call.knowers())) {
    KnownFilter filter = filter_of(call, i);
    filter.min_awareness = call.get<float>(at_least, i);
    if (call.has(within)) filter.within = call.get<float>(within, i);
    if (!(filter.min_awareness > 0 && filter.min_awareness <= 1)) {
      call.fail_on_bad_value(i);
    } else if (const std::optional<KnownThing> found = call.recall(i, filter)) {
      call.finish(i, true);
      report(call, i, found->source, found->position);
      call.set(awareness, i, found->awareness);
    }
  }
}

}  // namespace knowing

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
  for (std::size_t i = 0; i < call.size(); ++i) {
    const StimulusDef def = {
        .kind = call.get<Name>(kind, i),
        .faction = call.self(i).faction(),
        .position = call.has(position) ? call.get<Vec3>(position, i) : call.self(i).position(),
        .visible = call.get<bool>(visible, i),
        .audible = call.get<bool>(audible, i),
        .range = call.get<float>(range, i),
        .lifetime = call.get<float>(lifetime, i),
        .follows_source = !call.has(position)};
    call.finish(i, call.emit_stimulus(i, def));
  }
}

}  // namespace emit

namespace tell {

enum Port { to = 3, range, to_faction };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"to", ValueType::agent, "", "The listener, however far away; without it, those within earshot."},
    {"range", ValueType::real, "20", "Metres that its voice carries."},
    {"to_faction", ValueType::integer, "",
     "The faction of those within earshot who listen; without it, its own."},
};

void tick(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    const std::optional<KnownThing> thing = call.recall(i, filter_of(call, i));
    const std::int32_t listeners =
        call.has(to_faction) ? call.get<std::int32_t>(to_faction, i) : call.self(i).faction();
    call.finish(i, thing && (call.has(to) ? call.tell(i, call.get<AgentId>(to, i), *thing)
                                          : call.tell_nearby(i, *thing, call.get<float>(range, i),
                                                             faction_mask(listeners))));
  }
}

}  // namespace tell

namespace forget {

enum Port { everything = 3 };

constexpr PortDef kPorts[] = {
    kKindPort,
    kFactionPort,
    kAgentPort,
    {"everything", ValueType::boolean, "false", "Whether to forget all agents and all stimuli."},
};

void tick(LeafCall& call) {
  for (const std::size_t i : SetBits(call.knowers())) {
    if (call.get<bool>(everything, i)) call.forget_all(i, call.agent(i));
    const KnownFilter filter = filter_of(call, i);
    KnownThing things[kMaxKnownThings];
    for (const KnownThing& thing : std::span(things, call.knowledge(i, things))) {
      if (thing.kind == filter.kind && (filter.factions & faction_mask(thing.faction)) != 0 &&
          thing.source == filter.source.value_or(thing.source)) {
        call.forget(i, call.agent(i), thing);
      }
    }
  }
}

}  // namespace forget

constexpr PortDef kLocatePorts[] = {
    {"position", ValueType::vector, nullptr, "Where the agent stands.", PortDirection::out},
    {"facing", ValueType::vector, nullptr, "The way it faces, as a unit vector.", PortDirection::out},
};

void locate_self(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    call.set(0, i, call.self(i).position());
    call.set(1, i, call.self(i).facing());
  }
}

}  // namespace

constinit const LeafDef kSees = {.name = "Sees",
                                 .kind = LeafKind::condition,
                                 .ports = knowing::kPortsWithoutAge,
                                 .tick = knowing::tick<SensedBy::sight>,
                                 .description = "Whether it saw an agent, or a stimulus, on its last turn."};

constinit const LeafDef kHears = {
    .name = "Hears",
    .kind = LeafKind::condition,
    .ports = knowing::kPortsWithoutAge,
    .tick = knowing::tick<SensedBy::hearing>,
    .description = "Whether it heard a sound on its last turn; without `kind`, any."};

constinit const LeafDef kFeels = {
    .name = "Feels",
    .kind = LeafKind::condition,
    .ports = knowing::kPortsWithoutAge,
    .tick = knowing::tick<SensedBy::proximity>,
    .description = "Whether an agent was within proximity range on its last turn."};

constinit const LeafDef kRemembers = {
    .name = "Remembers",
    .kind = LeafKind::condition,
    .ports = knowing::kPorts,
    .tick = knowing::tick<SensedBy::anything>,
    .description = "Whether it senses a thing, or has not yet forgotten what it sensed or was told."};

constinit const LeafDef kSuspects = {
    .name = "Suspects",
    .kind = LeafKind::condition,
    .ports = knowing::kSuspectsPorts,
    .tick = knowing::suspects,
    .description = "Whether it is at least partly aware of a thing, noticed or not."};

constinit const LeafDef kLocate = {.name = "Locate",
                                   .kind = LeafKind::instant_action,
                                   .ports = kLocatePorts,
                                   .tick = locate_self,
                                   .description = "Gives the agent's own position and facing."};

constinit const LeafDef kTell = {.name = "Tell",
                                 .kind = LeafKind::instant_action,
                                 .ports = tell::kPorts,
                                 .tick = tell::tick,
                                 .description = "Tells others of a thing that it knows."};

constinit const LeafDef kForget = {.name = "Forget",
                                   .kind = LeafKind::instant_action,
                                   .ports = forget::kPorts,
                                   .tick = forget::tick,
                                   .description = "Forgets every thing that matches."};

constinit const LeafDef kEmitStimulus = {
    .name = "EmitStimulus",
    .kind = LeafKind::instant_action,
    .ports = emit::kPorts,
    .tick = emit::tick,
    .description = "Makes a sound or a sight of the agent's own faction."};

}  // namespace throng::leaves
