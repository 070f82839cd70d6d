// Sense profiles, stimuli, knowledge and the host's line of sight.
#include "c_boundary/objects.hpp"

namespace throng::c {

static_assert(sizeof(SightRay) == sizeof(ThrongSightRay) &&
              offsetof(SightRay, to) == offsetof(ThrongSightRay, to) &&
              offsetof(SightRay, watcher) == offsetof(ThrongSightRay, watcher) &&
              offsetof(SightRay, target) == offsetof(ThrongSightRay, target));

void HostSight::test(std::span<const SightRay> rays, std::span<std::uint8_t> clear) {
  function(user, reinterpret_cast<const ThrongSightRay*>(rays.data()), clear.data(), rays.size());
}

void pair_fields(Copier& copy, ThrongSenseProfile& fields, SenseProfile& profile) {
  copy(fields.factions, profile.factions);
  copy(fields.stimulus_factions, profile.stimulus_factions);
  copy(fields.sight_range, profile.sight_range);
  copy(fields.lose_range, profile.lose_range);
  copy(fields.cone_degrees, profile.cone_degrees);
  copy(fields.max_height_difference, profile.max_height_difference);
  copy(fields.line_of_sight, profile.line_of_sight);
  copy(fields.hearing_range, profile.hearing_range);
  copy(fields.muffling, profile.muffling);
  copy(fields.proximity_range, profile.proximity_range);
  copy(fields.memory, profile.memory);
  copy(fields.min_reaction_time, profile.min_reaction_time);
  copy(fields.max_reaction_time, profile.max_reaction_time);
  copy(fields.time_to_notice, profile.time_to_notice);
  copy(fields.overlook_chance, profile.overlook_chance);
  copy(fields.position_error, profile.position_error);
  copy(fields.aim_error_degrees, profile.aim_error_degrees);
}

void pair_fields(Copier& copy, ThrongStimulusDef& fields, StimulusDef& def) {
  copy(fields.kind, def.kind);
  copy(fields.source, def.source);
  copy(fields.position, def.position);
  copy(fields.range, def.range);
  copy(fields.lifetime, def.lifetime);
  copy(fields.faction, def.faction);
  copy(fields.visible, def.visible);
  copy(fields.audible, def.audible);
  copy(fields.follows_source, def.follows_source);
}

void pair_fields(Copier& copy, ThrongKnownThing& fields, KnownThing& thing) {
  copy(fields.kind, thing.kind);
  copy(fields.source, thing.source);
  copy(fields.position, thing.position);
  copy(fields.age, thing.age);
  copy(fields.confidence, thing.confidence);
  copy(fields.faction, thing.faction);
  copy(fields.lost, thing.lost);
  copy(fields.seen, thing.seen);
  copy(fields.heard, thing.heard);
  copy(fields.felt, thing.felt);
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

void throng_sense_profile_init(ThrongSenseProfile* profile, size_t size) {
  init_sized<SenseProfile>(profile, size);
}
void throng_stimulus_def_init(ThrongStimulusDef* def, size_t size) { init_sized<StimulusDef>(def, size); }

ThrongStatus throng_sense_profile_add(ThrongWorld* world, const ThrongSenseProfile* profile, uint16_t* id,
                                      ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, profile, id), [&] {
    SenseProfile wanted;
    THRONG_TRY(read_sized("ThrongSenseProfile", profile, wanted));
    return give(native(world).senses().add_profile(wanted), id);
  });
}

ThrongStatus throng_agent_set_senses(ThrongWorld* world, ThrongAgent agent, uint16_t id, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).senses().set_profile(from_c(agent), SenseProfileId{id}); });
}

ThrongStatus throng_stimulus_emit(ThrongWorld* world, const ThrongStimulusDef* def, ThrongStimulus* stimulus,
                                  ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, def), [&] {
    StimulusDef wanted;
    THRONG_TRY(read_sized("ThrongStimulusDef", def, wanted));
    return give(native(world).senses().emit(wanted), stimulus);
  });
}

ThrongStatus throng_stimulus_move(ThrongWorld* world, ThrongStimulus stimulus, ThrongVec3 position,
                                  ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    return native(world).senses().move_stimulus(std::bit_cast<StimulusId>(stimulus), from_c(position));
  });
}

ThrongStatus throng_stimulus_remove(ThrongWorld* world, ThrongStimulus stimulus, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).senses().remove_stimulus(std::bit_cast<StimulusId>(stimulus)); });
}

size_t throng_agent_knowledge(const ThrongWorld* world, ThrongAgent agent, ThrongKnownThing* out,
                              size_t capacity) {
  if (world == nullptr || out == nullptr || capacity == 0) return 0;
  const std::uint32_t size = out->size;
  if (!check_size<ThrongKnownThing>("ThrongKnownThing", size)) return 0;
  std::array<KnownThing, kMaxKnownThings> known;
  const size_t count = std::min(capacity, native(world).senses().knowledge(from_c(agent), known));
  for (size_t index = 0; index < count; ++index) {
    auto thing = as_c_struct<ThrongKnownThing>(known[index]);
    thing.size = size;
    std::memcpy(reinterpret_cast<std::byte*>(out) + index * size, &thing, size);
  }
  return count;
}

ThrongStatus throng_agent_aim(const ThrongWorld* world, ThrongAgent agent, ThrongVec3 target,
                              ThrongVec3* direction, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, direction),
                 [&] { return give(native(world).senses().aim(from_c(agent), from_c(target)), direction); });
}

ThrongStatus throng_world_set_sight_test(ThrongWorld* world, ThrongSightTest test, void* user,
                                         ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    THRONG_TRY(native(world).senses().set_sight_tester(test != nullptr ? &world->sight : nullptr));
    world->sight.function = test;
    world->sight.user = user;
    return Status();
  });
}
