// Telling and forgetting, for the game and for trees.

#include <algorithm>

#include "core/navigator.hpp"
#include "jobs/float_mode.hpp"
#include "perception/perception.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kMostShoutsWithoutGrid = 16;

Status check_range(float range) {
  if (range > 0) return {};
  return Status::error(StatusCode::invalid_argument, "range is %g; it must be above 0", range);
}

}  // namespace

void Perception::tell_now(Slot listener, const Record& hearsay) {
  known_.tell(core_, {listener, profile_at(listener), visibility_, now(), 0}, hearsay);
}

Layer Perception::index_listeners(std::uint32_t factions, float reach) {
  TargetIndex& index = index_.memory().agents;
  index.clear();
  return index.add_layer(list_agents(core_, factions, index), reach,
                         [&](Slot slot) { return core_.agents.position(slot); });
}

bool Perception::is_wall_between(Slot listener, Slot speaker) const {
  const AgentTable& agents = core_.agents;
  std::uint8_t clear = 1;
  if (core_.navigator->has_level_sight()) {
    const Vec3 ears = eyes_of(agents, listener, profile_at(listener));
    const LevelRay ray = {ears, point_on_body(agents, speaker, agents.position(speaker), ears, kHeadPoint)};
    core_.navigator->test_level_rays({&ray, 1}, {&clear, 1});
  } else if (core_.navigator->has_mesh()) {
    const SightLine line = {listener, agents.position(speaker)};
    core_.navigator->test_sight({&line, 1}, {&clear, 1}, 0);
  }
  return clear == 0;
}

std::uint32_t Perception::shout(const Layer& listeners, const Message& message) {
  const AgentTable& agents = core_.agents;
  const Slot speaker = message.agent.index;
  const Probe probe = {.position = agents.position(speaker),
                       .range = message.range,
                       .factions = message.factions,
                       .except = make_tag(speaker, agents.faction[speaker])};
  const std::span<Tag> found = index_.memory().agents.unsorted();
  std::uint32_t count = 0;
  for (const Tag tag : found.first(THRONG_KERNEL(core_.isa, find_tags)(listeners, probe, found.data()))) {
    const Slot slot = index_in_tag(tag);
    if (columns_.profile[slot] == SenseProfileId::none) continue;
    const Profile& profile = profile_at(slot);
    const float distance = length(agents.position(slot) - probe.position);
    const float earshot = std::min(profile.hearing_range, message.range);
    if (earshot == 0 || distance > earshot) continue;
    if (distance > earshot * (1 - profile.muffling) && is_wall_between(slot, speaker)) continue;
    tell_now(slot, message.thing);
    ++count;
  }
  return count;
}

void Perception::deliver_messages() {
  std::uint32_t shouts = 0, factions = 0;
  float reach = 0;
  messages_.for_each([&](const Message& message) {
    if (message.kind != Message::Kind::tell_nearby) return;
    ++shouts;
    factions |= message.factions;
    reach = std::max(reach, message.range);
  });
  const Layer listeners =
      shouts > 0 ? index_listeners(factions, shouts > kMostShoutsWithoutGrid ? reach : 0) : Layer{};
  messages_.for_each([&](const Message& message) {
    if (!core_.agents.contains(message.agent)) return;
    const Slot slot = message.agent.index;
    if (message.kind == Message::Kind::tell_nearby) {
      shout(listeners, message);
    } else if (message.kind != Message::Kind::tell) {
      known_.forget(core_, slot, message.kind == Message::Kind::forget ? &message.thing : nullptr);
    } else if (columns_.profile[slot] != SenseProfileId::none) {
      tell_now(slot, message.thing);
    }
  });
  messages_.clear();
}

bool Perception::send(Slot sender, const Message& message, std::uint32_t worker) {
  if (profile_count_ == 0 || messages_.push(sender, message)) return true;
  core_.count(Counter::stimuli_dropped, 1, worker);
  return false;
}

bool Perception::tell_from_task(Slot speaker, AgentId listener, const KnownThing& thing,
                                std::uint32_t worker) {
  return send(speaker, {Message::Kind::tell, listener, 0, 0, to_hearsay(thing, core_.agents, now())}, worker);
}

bool Perception::tell_nearby_from_task(Slot speaker, const KnownThing& thing, float range,
                                       std::uint32_t factions, std::uint32_t worker) {
  return send(speaker,
              {Message::Kind::tell_nearby, core_.agents.id[speaker], range, factions,
               to_hearsay(thing, core_.agents, now())},
              worker);
}

bool Perception::forget_from_task(Slot sender, AgentId agent, const KnownThing* thing, std::uint32_t worker) {
  const Record record = to_hearsay(thing != nullptr ? *thing : KnownThing{}, core_.agents, now());
  if (agent != core_.agents.id[sender]) {
    return send(sender,
                {thing != nullptr ? Message::Kind::forget : Message::Kind::forget_all, agent, 0, 0, record},
                worker);
  }
  if (known_.allocated()) known_.forget(core_, sender, thing != nullptr ? &record : nullptr);
  return true;
}

Status Senses::tell(AgentId listener, const KnownThing& thing) {
  auto& self = static_cast<Perception&>(*this);
  const FloatMode mode;
  THRONG_TRY(self.core_.agents.check(listener));
  THRONG_TRY(validate(thing));
  if (profile_of(listener) == SenseProfileId::none) {
    return Status::error(StatusCode::invalid_argument, "the listener has no senses, and so no knowledge");
  }
  self.tell_now(listener.index, to_hearsay(thing, self.core_.agents, self.now()));
  return {};
}

Result<std::uint32_t> Senses::tell_nearby(AgentId speaker, const KnownThing& thing, float range,
                                          std::uint32_t factions) {
  auto& self = static_cast<Perception&>(*this);
  const FloatMode mode;
  THRONG_TRY(self.core_.agents.check(speaker));
  THRONG_TRY(validate(thing));
  THRONG_TRY(check_range(range));
  if (self.profile_count_ == 0) return 0U;
  return self.shout(self.index_listeners(factions, 0), {Message::Kind::tell_nearby, speaker, range, factions,
                                                        to_hearsay(thing, self.core_.agents, self.now())});
}

Status Senses::forget(AgentId agent, const KnownThing& thing) {
  auto& self = static_cast<Perception&>(*this);
  const FloatMode mode;
  THRONG_TRY(self.core_.agents.check(agent));
  THRONG_TRY(validate(thing));
  self.forget_from_task(agent.index, agent, &thing, 0);
  return {};
}

Status Senses::forget_all(AgentId agent) {
  auto& self = static_cast<Perception&>(*this);
  THRONG_TRY(self.core_.agents.check(agent));
  if (self.known_.allocated()) self.known_.forget(self.core_, agent.index, nullptr);
  return {};
}

}  // namespace throng
