// Sense profiles, stimuli, knowledge and the host's line of sight.
#include "c_boundary/objects.hpp"

namespace throng::c {

static_assert(sizeof(SightRay) == sizeof(ThrongSightRay) &&
              offsetof(SightRay, to) == offsetof(ThrongSightRay, to) &&
              offsetof(SightRay, watcher) == offsetof(ThrongSightRay, watcher) &&
              offsetof(SightRay, target) == offsetof(ThrongSightRay, target));

static_assert(same_values({SightVerdict::seen, SightVerdict::blind, SightVerdict::faction_ignored,
                           SightVerdict::out_of_range, SightVerdict::too_faint, SightVerdict::outside_cone,
                           SightVerdict::above_or_below, SightVerdict::blocked, SightVerdict::not_yet_aware,
                           SightVerdict::not_noticed},
                          THRONG_SIGHT_NOT_NOTICED));
static_assert(same_values({SightBlocker::none, SightBlocker::navmesh_edge, SightBlocker::level,
                           SightBlocker::obstacle, SightBlocker::host},
                          THRONG_BLOCKER_HOST));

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
  copy(fields.eye_height, profile.eye_height);
  copy(fields.target_points, profile.target_points);
  copy(fields.vertical_cone_degrees, profile.vertical_cone_degrees);
  copy(fields.awareness_gain, profile.awareness_gain);
  copy(fields.awareness_drain, profile.awareness_drain);
  copy(fields.muffled_confidence, profile.muffled_confidence);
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
  copy(fields.awareness, thing.awareness);
  copy(fields.told, thing.told);
  copy(fields.suspected, thing.suspected);
}

void pair_fields(Copier& copy, ThrongSightReport& fields, SightReport& report) {
  copy(fields.eyes, report.eyes);
  copy(fields.end, report.end);
  copy(fields.distance, report.distance);
  copy(fields.range, report.range);
  copy(fields.exposure, report.exposure);
  copy(fields.awareness, report.awareness);
  copy(fields.obstacle_index, report.obstacle.index);
  copy(fields.obstacle_generation, report.obstacle.generation);
  copy(fields.verdict, report.verdict);
  copy(fields.blocker, report.blocker);
}

/// Source code that lists the older fields in braces leaves these at zero.
static void fill_in_later_fields(SenseProfile& profile) {
  constexpr SenseProfile kDefaults;
  profile.target_points = kDefaults.target_points;
  for (const auto field : {&SenseProfile::eye_height, &SenseProfile::vertical_cone_degrees,
                           &SenseProfile::awareness_drain, &SenseProfile::muffled_confidence}) {
    if (profile.*field == 0) profile.*field = kDefaults.*field;
  }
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
    if (wanted.target_points == 0) fill_in_later_fields(wanted);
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

ThrongStatus throng_agent_tell(ThrongWorld* world, ThrongAgent listener, const ThrongKnownThing* thing,
                               ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, thing), [&] {
    KnownThing given;
    THRONG_TRY(read_sized("ThrongKnownThing", thing, given));
    return native(world).senses().tell(from_c(listener), given);
  });
}

ThrongStatus throng_agent_tell_nearby(ThrongWorld* world, ThrongAgent speaker, const ThrongKnownThing* thing,
                                      float range, uint32_t factions, uint32_t* listeners,
                                      ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, thing), [&] {
    KnownThing given;
    THRONG_TRY(read_sized("ThrongKnownThing", thing, given));
    return give(native(world).senses().tell_nearby(from_c(speaker), given, range, factions), listeners);
  });
}

ThrongStatus throng_agent_forget(ThrongWorld* world, ThrongAgent agent, const ThrongKnownThing* thing,
                                 ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    if (thing == nullptr) return native(world).senses().forget_all(from_c(agent));
    KnownThing given;
    THRONG_TRY(read_sized("ThrongKnownThing", thing, given));
    return native(world).senses().forget(from_c(agent), given);
  });
}

ThrongStatus throng_agent_set_visibility(ThrongWorld* world, ThrongAgent agent, float visibility,
                                         ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).senses().set_visibility(from_c(agent), visibility); });
}

ThrongStatus throng_agent_visibility(const ThrongWorld* world, ThrongAgent agent, float* visibility,
                                     ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, visibility),
                 [&] { return give(native(world).senses().visibility(from_c(agent)), visibility); });
}

ThrongStatus throng_agent_explain_sight(const ThrongWorld* world, ThrongAgent watcher, ThrongAgent target,
                                        ThrongSightReport* report, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, report), [&] {
    const Result<SightReport> found = native(world).senses().explain_sight(from_c(watcher), from_c(target));
    THRONG_TRY(found.status());
    return write_sized("ThrongSightReport", as_c_struct<ThrongSightReport>(*found), report);
  });
}

ThrongStatus throng_world_test_rays(ThrongWorld* world, const ThrongSightRay* rays, uint8_t* clear,
                                    size_t count, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    THRONG_TRY(check_array("rays", rays, count));
    THRONG_TRY(check_array("clear", clear, count));
    return native(world).senses().test_rays({reinterpret_cast<const SightRay*>(rays), count}, {clear, count});
  });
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
