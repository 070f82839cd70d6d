// What the sample games share: health, shots, and finding their cast in a scene.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "scene/simulation.hpp"
#include "throng/world.hpp"

namespace throng::samples {

/// The faction of the dead, and of noises that belong to no side.
inline constexpr std::uint8_t kNeutral = 31;
/// Limits on the times and amounts in rules' settings.
inline constexpr float kLargestSetting = 1e6;

float length_of(Vec3 vector);
float distance_between(Vec3 a, Vec3 b);
/// Where one is after so many metres along a line of one or more points; past its end, the last.
Vec3 point_along(std::span<const Vec3> line, float metres);
/// `agent` must exist.
Vec3 position_of(const World& world, AgentId agent);
std::uint8_t faction_of(const World& world, AgentId agent);
/// The agents of the factions in the mask, by index.
std::vector<AgentId> members_of(const World& world, std::uint32_t factions);
/// Null if nobody matches.
Result<AgentId> nearest_agent(World& world, const AgentQuery& query);
/// The scene's agents that have this profile, including any that are gone. There must be such a profile.
Result<std::vector<AgentId>> agents_with_profile(const Simulation& simulation, std::string_view profile);
/// The last step's `emitted` events of this name. A copy, since acting on one may change the world.
std::vector<Event> emitted(const World& world, Name name);

/// Whether the coming step is the one at `seconds`.
bool is_time(const Simulation& simulation, double seconds);
/// True once in each period, which is rounded to whole steps.
bool every(const Simulation& simulation, double seconds);

/// Declares blackboard entries, which is where rules keep what changes.
Status declare_all(Simulation& simulation, ValueType type, std::initializer_list<std::string_view> entries);
/// The float entry "health".
float& health_of(World& world, AgentId agent);
/// Leaves a corpse: it senses nothing, is on no side, and is walked over.
Status make_corpse(World& world, AgentId agent);

struct Shot {
  bool hits;
  Vec3 lands;  ///< As far from the shooter as the target is.
};
/// Aims at where the target really is, with the shooter's aim error. Both must exist.
Result<Shot> shoot(const World& world, AgentId shooter, AgentId target);

}  // namespace throng::samples
