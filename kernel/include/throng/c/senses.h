// Senses, stimuli and knowledge in C. See throng/senses.hpp.
#pragma once

#include "throng/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Ranges are metres, and 0 turns a sense off. Times are seconds.
typedef struct ThrongSenseProfile {
  uint32_t size;
  uint32_t factions, stimulus_factions;  ///< Whose agents and stimuli it notices; bit f is faction f.
  float sight_range, lose_range;
  float cone_degrees;
  float max_height_difference;
  bool line_of_sight;
  float hearing_range;
  float muffling;  ///< The share of a sound's range that a wall takes away.
  float proximity_range;
  float memory;
  float min_reaction_time, max_reaction_time;
  float time_to_notice;
  float overlook_chance;
  float position_error;  ///< Metres for each 10 m.
  float aim_error_degrees;
  float eye_height;        ///< As a share of its body's height.
  uint32_t target_points;  ///< 1 to 5. With 0, each 0 from eye_height on stands for its default.
  float vertical_cone_degrees;
  float awareness_gain, awareness_drain;  ///< In a second. With no gain, time_to_notice decides.
  float muffled_confidence;
} ThrongSenseProfile;
void throng_sense_profile_init(ThrongSenseProfile* profile, size_t size);

ThrongStatus throng_sense_profile_add(ThrongWorld* world, const ThrongSenseProfile* profile, uint16_t* id,
                                      ThrongError* error);
ThrongStatus throng_agent_set_senses(ThrongWorld* world, ThrongAgent agent, uint16_t id, ThrongError* error);

typedef struct ThrongStimulus {
  uint32_t index, generation;
} ThrongStimulus;

typedef struct ThrongStimulusDef {
  uint32_t size;
  ThrongName kind;     ///< Must not be 0.
  ThrongAgent source;  ///< May be null.
  ThrongVec3 position;
  float range;     ///< Metres.
  float lifetime;  ///< Seconds; 0 is one step.
  uint8_t faction;
  bool visible, audible;
  bool follows_source;
} ThrongStimulusDef;
void throng_stimulus_def_init(ThrongStimulusDef* def, size_t size);

/// `stimulus` may be null.
ThrongStatus throng_stimulus_emit(ThrongWorld* world, const ThrongStimulusDef* def, ThrongStimulus* stimulus,
                                  ThrongError* error);
ThrongStatus throng_stimulus_move(ThrongWorld* world, ThrongStimulus stimulus, ThrongVec3 position,
                                  ThrongError* error);
ThrongStatus throng_stimulus_remove(ThrongWorld* world, ThrongStimulus stimulus, ThrongError* error);

typedef struct ThrongKnownThing {
  uint32_t size;
  ThrongName kind;      ///< 0 for an agent.
  ThrongAgent source;   ///< The agent, or the source of the stimulus.
  ThrongVec3 position;  ///< Where it was last sensed.
  float age;            ///< Seconds since then.
  float confidence;     ///< 0 to 1.
  uint8_t faction;
  bool lost;               ///< It was not sensed on the agent's last turn.
  bool seen, heard, felt;  ///< How it was last sensed.
  float awareness;         ///< 0 to 1.
  bool told;               ///< What it knows is what it was told.
  bool suspected;          ///< It has glimpsed this agent, but not noticed it yet.
} ThrongKnownThing;

/// Writes what the agent senses, nearest first, then what it suspects or has lost. Returns how many it wrote.
/// Set `size` in out[0], for all of them; with one that it does not know, it writes none.
size_t throng_agent_knowledge(const ThrongWorld* world, ThrongAgent agent, ThrongKnownThing* out,
                              size_t capacity);

/// The listener keeps what it knows if that is as recent. A confidence of 0 stands for 1.
ThrongStatus throng_agent_tell(ThrongWorld* world, ThrongAgent listener, const ThrongKnownThing* thing,
                               ThrongError* error);
/// Tells the agents of `factions` who would hear a sound of that range. `listeners` may be null.
ThrongStatus throng_agent_tell_nearby(ThrongWorld* world, ThrongAgent speaker, const ThrongKnownThing* thing,
                                      float range, uint32_t factions, uint32_t* listeners,
                                      ThrongError* error);
/// With a null `thing` it forgets everything.
ThrongStatus throng_agent_forget(ThrongWorld* world, ThrongAgent agent, const ThrongKnownThing* thing,
                                 ThrongError* error);

/// 0 to 1. It scales the range at which others see the agent, and how fast they grow aware of it.
ThrongStatus throng_agent_set_visibility(ThrongWorld* world, ThrongAgent agent, float visibility,
                                         ThrongError* error);
ThrongStatus throng_agent_visibility(const ThrongWorld* world, ThrongAgent agent, float* visibility,
                                     ThrongError* error);

enum {
  THRONG_SIGHT_SEEN,
  THRONG_SIGHT_BLIND,
  THRONG_SIGHT_FACTION_IGNORED,
  THRONG_SIGHT_OUT_OF_RANGE,
  THRONG_SIGHT_TOO_FAINT,
  THRONG_SIGHT_OUTSIDE_CONE,
  THRONG_SIGHT_ABOVE_OR_BELOW,
  THRONG_SIGHT_BLOCKED,
  THRONG_SIGHT_NOT_YET_AWARE,
  THRONG_SIGHT_NOT_NOTICED
};
enum {
  THRONG_BLOCKER_NONE,
  THRONG_BLOCKER_NAVMESH_EDGE,
  THRONG_BLOCKER_LEVEL,
  THRONG_BLOCKER_OBSTACLE,
  THRONG_BLOCKER_HOST
};

typedef struct ThrongSightReport {
  uint32_t size;
  ThrongVec3 eyes;
  ThrongVec3 end;  ///< Where the ray to the target's middle is blocked, if that is known; else that middle.
  float distance;  ///< Metres, from feet to feet.
  float range;     ///< Metres within which it can see this target now.
  float exposure;  ///< The share of the target's points in view.
  float awareness;
  uint32_t obstacle_index, obstacle_generation;  ///< A ThrongObstacle, if one is the blocker.
  uint8_t verdict;                               ///< A THRONG_SIGHT_ constant.
  uint8_t blocker;                               ///< A THRONG_BLOCKER_ constant.
} ThrongSightReport;

/// Why the watcher does or does not see the target. Set `size` in the report.
ThrongStatus throng_agent_explain_sight(const ThrongWorld* world, ThrongAgent watcher, ThrongAgent target,
                                        ThrongSightReport* report, ThrongError* error);

/// The unit vector to `target`, turned aside by the agent's aim error.
ThrongStatus throng_agent_aim(const ThrongWorld* world, ThrongAgent agent, ThrongVec3 target,
                              ThrongVec3* direction, ThrongError* error);

/// Neither the watcher's body nor the target's should block the ray.
typedef struct ThrongSightRay {
  ThrongVec3 from, to;
  ThrongAgent watcher, target;
} ThrongSightRay;

/// Sets clear[i] to whether no triangle or obstacle cuts rays[i]. The world's navmesh must have been baked
/// for sight against the level.
ThrongStatus throng_world_test_rays(ThrongWorld* world, const ThrongSightRay* rays, uint8_t* clear,
                                    size_t count, ThrongError* error);

/// Sets clear[i] to 1 if nothing blocks rays[i], else to 0. It is called on the thread that steps the
/// world, and must not call that world.
typedef void (*ThrongSightTest)(void* user, const ThrongSightRay* rays, uint8_t* clear, size_t count);

/// Replaces the navmesh's line of sight; a null `test` brings it back.
ThrongStatus throng_world_set_sight_test(ThrongWorld* world, ThrongSightTest test, void* user,
                                         ThrongError* error);

#ifdef __cplusplus
}
#endif
