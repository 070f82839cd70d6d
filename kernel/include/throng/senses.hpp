// What agents can see, hear and feel, and what they know as a result. See docs/senses.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "throng/handle.hpp"
#include "throng/name.hpp"
#include "throng/status.hpp"
#include "throng/vec3.hpp"

namespace throng {

/// In a mask of factions, bit f stands for faction f.
inline constexpr std::uint32_t kAllFactions = 0xFFFFFFFF;
inline constexpr std::uint32_t kMaxKnownThings = 8;
inline constexpr std::uint32_t kMaxNearest = 64;
inline constexpr std::uint32_t kMaxTargetPoints = 5;
inline constexpr float kUnlimited = std::numeric_limits<float>::infinity();

struct SensesDef {
  std::uint32_t known_things = 4;  ///< How many an agent can know of; 1 to kMaxKnownThings, 32 bytes each.
  /// Up to 1,000,000; 0 takes an eighth of max_agents, and at least 32. A stimulus that has ended
  /// keeps its place until every agent has had a turn.
  std::uint32_t max_stimuli = 0;
  /// The most lines of sight tested in a step, up to 16,000,000; who has waited longest goes first.
  /// 0 sets no limit on a navmesh, and gives a SightTester max_agents of them, and at least 64.
  std::uint32_t rays_per_step = 0;
};

/// The senses that many agents share. Ranges are metres from 0 to 100,000, and 0 turns a sense off.
struct SenseProfile {
  std::uint32_t factions = kAllFactions;           ///< Whose agents it notices.
  std::uint32_t stimulus_factions = kAllFactions;  ///< Whose stimuli it notices.

  float sight_range = 15;
  float lose_range = 0;      ///< An agent in sight stays so up to here. 0 takes sight_range; else no less.
  float cone_degrees = 120;  ///< The whole angle, round the facing, in the ground plane; above 0, to 360.
  float max_height_difference = kUnlimited;  ///< Metres, 0 or more, for sight and proximity.
  bool line_of_sight = true;                 ///< Whether walls hide things.

  float hearing_range = 0;  ///< A sound is heard within both this and its own range.
  float muffling = 0;       ///< The share of that distance which a wall takes away, 0 to 1.

  float proximity_range = 0;  ///< Agents this near are sensed all round, and through walls.

  float memory = 5;  ///< Seconds from last sensing a thing to forgetting it, 0 to 86,400.

  /// Seconds between an agent's turns to sense, drawn anew each time; 0 (every step) to 60.
  float min_reaction_time = 0.2F;
  float max_reaction_time = 0.25F;
  float time_to_notice = 0;     ///< Seconds that a new thing must stay in sight, 0 to 3,600.
  float overlook_chance = 0;    ///< Of missing a new thing in sight, on each turn; 0 to 1.
  float position_error = 0;     ///< The most metres that it misplaces a thing by, per 10 m; 0 to 10.
  float aim_error_degrees = 0;  ///< The most that Senses::aim is off to either side, 0 to 180.

  float eye_height = 0.9F;  ///< As a share of its body's height, 0 to 10.
  /// How many points of a body it casts rays to, 1 to kMaxTargetPoints: the middle, the head, each shoulder
  /// and the knees, in that order. Along the navmesh it casts only one.
  std::uint32_t target_points = 1;
  float vertical_cone_degrees = 180;  ///< The whole angle, round the level of its eyes; above 0, to 180.
  /// Awareness gained in a second of an agent that is close, straight ahead and in full view; 0 to 1,000.
  /// It notices the agent at an awareness of 1. With 0, time_to_notice decides instead.
  float awareness_gain = 0;
  float awareness_drain = 0.2F;  ///< Awareness lost in a second out of sight, 0 to 1,000.
  float muffled_confidence = 1;  ///< The share of a sound's confidence that is left behind a wall, 0 to 1.
};

using StimulusId = Handle<struct StimulusTag>;

/// Something other than an agent that can be seen or heard: a shot, a shout, a flare.
struct StimulusDef {
  Name kind;                 ///< Must not be null.
  AgentId source;            ///< Who caused it, or null. An agent does not notice its own stimuli.
  std::uint8_t faction = 0;  ///< 0 to 31.
  Vec3 position;
  bool visible = false;  ///< At least one of these two.
  bool audible = true;
  float range = 20;    ///< Metres, above 0: how far it shows, and where its sound has faded to nothing.
  float lifetime = 0;  ///< Seconds, 0 (one step) to kUnlimited.
  bool follows_source = false;  ///< It is wherever its source is, and ends if that is removed.
};

/// One thing that an agent knows of: another agent, or the nearest stimulus of one kind and faction.
struct KnownThing {
  Name kind;       ///< Null for an agent.
  AgentId source;  ///< The agent, or the source of the stimulus. It may have been removed since.
  std::uint8_t faction = 0;
  Vec3 position;         ///< Where it was last sensed.
  float age = 0;         ///< Seconds since then.
  float confidence = 0;  ///< 0 to 1. Lower for a faint sound; once lost, it falls to 0 with the memory.
  bool lost = false;     ///< It was not sensed on the agent's last turn.
  bool seen = false;     ///< These three tell how it was last sensed.
  bool heard = false;
  bool felt = false;  ///< By proximity.
  bool told = false;  ///< What it knows is what it was told. Such a thing is also `lost`.
  /// It has glimpsed this agent, but not noticed it yet. Then `seen` is false and `confidence` is 0.
  bool suspected = false;
  float awareness = 0;  ///< 0 to 1. Always 1 without SenseProfile::awareness_gain.
};

/// From an agent's eyes to a point on another agent, or to a stimulus.
struct SightRay {
  Vec3 from;
  Vec3 to;
  AgentId watcher;
  AgentId target;  ///< Or the source of the stimulus; may be null. Neither body should block the ray.
};

/// Line of sight from the host's physics.
class SightTester {
 public:
  /// Sets clear[i] to 1 if nothing blocks rays[i], else to 0. It is called at most once a substep, on
  /// the thread that steps the world, and must not call that world.
  virtual void test(std::span<const SightRay> rays, std::span<std::uint8_t> clear) = 0;

 protected:
  ~SightTester() = default;
};

/// The first of these that holds is why one agent does not see another.
enum class SightVerdict : std::uint8_t {
  seen,
  blind,            ///< It has no senses, or no sight_range.
  faction_ignored,  ///< SenseProfile::factions.
  out_of_range,
  too_faint,       ///< It would be in range, but for the target's visibility.
  outside_cone,    ///< SenseProfile::cone_degrees.
  above_or_below,  ///< SenseProfile::vertical_cone_degrees or max_height_difference.
  blocked,
  not_yet_aware,  ///< In view, but its awareness is below 1, or time_to_notice has not passed.
  not_noticed,    ///< In view, but it has had no turn since, overlooked it, or has no room to know of it.
};
const char* name_of(SightVerdict verdict);

enum class SightBlocker : std::uint8_t { none, navmesh_edge, level, obstacle, host };
const char* name_of(SightBlocker blocker);

struct SightReport {
  SightVerdict verdict = SightVerdict::blind;
  SightBlocker blocker = SightBlocker::none;  ///< Of the ray to the target's middle, if it is `blocked`.
  Handle<struct ObstacleTag> obstacle;        ///< An ObstacleId, if one is the blocker.
  Vec3 eyes;
  Vec3 end;             ///< Where that ray is blocked, if that is known; else the target's middle.
  float distance = 0;   ///< Metres, from feet to feet.
  float range = 0;      ///< Metres within which it can see this target now.
  float exposure = 0;   ///< The share of the target's points in view.
  float awareness = 0;  ///< 0 to 1.
};

/// A sphere, or a slice of one, in which to look for agents. Walls do not count.
struct AgentQuery {
  Vec3 position;
  float radius = 10;                         ///< Metres, 0 to kUnlimited.
  Vec3 direction{0, 0, 1};                   ///< Of the cone. Only its direction in the ground plane counts.
  float cone_degrees = 360;                  ///< Above 0, to 360.
  float max_height_difference = kUnlimited;  ///< Metres, 0 or more.
  std::uint32_t factions = kAllFactions;
  AgentId except;  ///< Left out of the answer; may be null.
};

/// A world's senses: World::senses().
class Senses {
 public:
  Senses(const Senses&) = delete;
  Senses& operator=(const Senses&) = delete;

  /// Profiles are set-up, which save files and rollback images do not hold. The first one allocates
  /// the knowledge of all agents.
  Result<SenseProfileId> add_profile(const SenseProfile& profile);
  Result<SenseProfile> profile(SenseProfileId id) const;

  /// Gives an agent other senses. It keeps what it knows, unless the profile is none.
  Status set_profile(AgentId agent, SenseProfileId id);
  /// None for a stale handle too.
  SenseProfileId profile_of(AgentId agent) const;

  /// Every agent gets a turn to sense it, however short its life.
  Result<StimulusId> emit(const StimulusDef& def);
  Status move_stimulus(StimulusId stimulus, Vec3 position);
  Status remove_stimulus(StimulusId stimulus);
  /// Of those that have not ended.
  std::size_t stimulus_count() const;
  /// Fills `out` with them, with what is left of their lifetimes, and returns how many it wrote.
  std::size_t stimuli(std::span<StimulusDef> out) const;

  /// Fills `out` with what the agent knows and returns how many it wrote: first what it senses, nearest
  /// first, then what it suspects, then what it has lost, latest first. A stale handle knows nothing.
  std::size_t knowledge(AgentId agent, std::span<KnownThing> out) const;

  /// Gives the listener a thing's kind, source, position, age and confidence, where 0 stands for 1, and a
  /// stimulus's faction. The listener keeps what it knows if that is as recent.
  Status tell(AgentId listener, const KnownThing& thing);
  /// Tells the agents of `factions` who would hear a sound of that range from the speaker. Returns how many.
  Result<std::uint32_t> tell_nearby(AgentId speaker, const KnownThing& thing, float range,
                                    std::uint32_t factions = kAllFactions);
  /// Only the thing's kind counts, with an agent's source or a stimulus's faction.
  Status forget(AgentId agent, const KnownThing& thing);
  Status forget_all(AgentId agent);

  /// How well an agent shows, 0 to 1 in steps of 0.01; it starts at 1. It scales the range at which others
  /// see the agent, and how fast they grow aware of it. The world must have a sense profile.
  Status set_visibility(AgentId agent, float visibility);
  Result<float> visibility(AgentId agent) const;

  /// Why the watcher does or does not see the target, where they stand now. It calls the SightTester, if any.
  Result<SightReport> explain_sight(AgentId watcher, AgentId target) const;
  /// Sets clear[i] to whether no triangle or obstacle cuts rays[i], in parallel. The world's navmesh must
  /// have been baked for sight against the level.
  Status test_rays(std::span<const SightRay> rays, std::span<std::uint8_t> clear);

  /// The unit vector from the agent to `target`, turned aside by its aim error, which is new each step.
  Result<Vec3> aim(AgentId agent, Vec3 target) const;

  /// Replaces the navmesh's line of sight; null brings it back. The tester must outlive its use.
  Status set_sight_tester(SightTester* tester);

  /// Bulk queries. `found` is split evenly: with n = found.size() / queries.size(), the answer to query
  /// i starts at found[i * n]. Each call indexes the agents afresh, so ask many things at once.
  ///
  /// counts[i] is how many agents match, which may be more than the n that were written.
  Status find_all(std::span<const AgentQuery> queries, std::span<AgentId> found,
                  std::span<std::uint32_t> counts);
  /// The n nearest that match, nearest first; n is 1 to kMaxNearest. counts[i] is how many were written.
  Status find_nearest(std::span<const AgentQuery> queries, std::span<AgentId> found,
                      std::span<std::uint32_t> counts);

 protected:
  Senses() = default;
  ~Senses() = default;
};

}  // namespace throng
