// A scene as plain data, read from a file or built in code. docs/scenes.md describes each key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/metrics.hpp"
#include "scene/monitors.hpp"
#include "scene/rules.hpp"
#include "throng/navigation.hpp"

namespace throng::samples {

/// How scene files and options spell UpAxis and Winding, in the order of their values.
inline const std::vector<std::string> kUpAxisNames{"y", "z"};
inline const std::vector<std::string> kWindingNames{"counter-clockwise", "clockwise", "either"};
/// BakeDef::level_sight: false and true.
inline const std::vector<std::string> kSightNames{"navmesh", "level"};

struct Profile {
  std::string name;
  Body body;
  std::uint8_t faction = 0;
  float congestion_weight = 1;
  std::optional<SenseProfile> senses;
  std::string behavior;  ///< The path of an XML or bytecode file; empty for none.
};

struct Group {
  std::size_t profile = 0;  ///< An index into Scene::profiles.
  std::string name;         ///< For legends; empty takes the profile's.
  std::vector<Vec3> at;     ///< Start points. Where there are none, `count` agents are spread out.
  std::uint32_t count = 0;
  std::optional<Bounds> region;  ///< Where they are spread and where they roam; absent for anywhere.
  std::optional<Vec3> facing;    ///< Absent: towards the goal, or else any way.
  std::vector<Vec3> goals;       ///< None, one for all, or one each.
  bool roams = false;
  bool keeps_goal = false;  ///< A roamer that is blocked gets no new goal, so that jams show.
  std::uint32_t tier = kTierByDistance;

  std::uint32_t size() const { return at.empty() ? count : static_cast<std::uint32_t>(at.size()); }
  std::optional<Vec3> goal_of(std::size_t member) const {
    return goals.empty() ? std::nullopt : std::optional(goals[goals.size() == 1 ? 0 : member]);
  }
};

struct Scene {
  std::string path;                  ///< Of the scene's file, for messages.
  std::string level;                 ///< A path; empty, with no `geometry`, for open space.
  std::optional<Geometry> geometry;  ///< Stands in for the level's file.
  /// If present, the level starts with no tiles and the rules stream them. This is ground that comes and
  /// goes.
  std::optional<Geometry> streamed_geometry;
  BakeDef bake;      ///< The radius and height come from the profiles.
  double rate = 30;  ///< Steps a second.
  double seconds = 20;
  WorldDef world;            ///< The seed and capacities. `max_agents` comes from the groups.
  NavigationDef navigation;  ///< Budgets and capacities. The meshes come from the level.
  std::vector<Profile> profiles;
  std::vector<Group> groups;
  std::vector<Tier> tiers;
  std::vector<Vec3> points_of_interest;
  std::vector<Limit> expect;
  MonitorSettings monitors;
  RulesMaker rules;

  bool has_level() const { return geometry || !level.empty(); }
  std::uint32_t agent_count() const;
  /// Steps in `seconds`, rounded up.
  std::uint64_t tick_count() const;
  /// `expect`, and the limits on top_speed and off_floor that hold for every scene.
  std::vector<Limit> limits() const;
  /// Seconds of the last thing that its rules have planned, if no step gets that far.
  std::optional<double> event_after_end() const;
  /// Its own, its level's and its behaviors'.
  std::vector<std::string> files() const;
};

/// Errors name the file, the line and the key.
Result<Scene> read_scene(const std::string& path);
/// Absent where the value is.
std::optional<Bounds> read_region(const JsonValue& json);

/// `count` agents of one body who roam a level.
Scene roaming_scene(const std::string& level, std::uint32_t count, const Body& body = {});

/// Applied in this order.
struct Transform {
  float scale = 1;       ///< Of the level and of every point.
  float body_scale = 1;  ///< Of radius, height, speed, acceleration, stopping distance and cell.
  float turn = 0;        ///< Radians about Y. A region becomes the box round the turned one.
  Vec3 shift;
  bool mirror = false;  ///< In z, before all the rest.
};

/// The same scene elsewhere, with its level's triangles moved too. A baked level cannot be moved.
Result<Scene> transformed(Scene scene, const Transform& transform);

}  // namespace throng::samples
