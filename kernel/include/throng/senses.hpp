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
};

/// From an agent's eyes to the middle of another agent, or to a stimulus.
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
  /// first, then what it has lost, latest first. A stale handle knows nothing.
  std::size_t knowledge(AgentId agent, std::span<KnownThing> out) const;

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
