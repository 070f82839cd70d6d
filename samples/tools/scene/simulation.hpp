#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/level.hpp"
#include "scene/scene.hpp"
#include "throng/world.hpp"

namespace throng {
class NodeCatalog;
}

namespace throng::samples {

class PointSampler;

/// A scene, running. All that changes is in the world, so restoring a rollback image or a save file
/// into world() takes the whole simulation back.
class Simulation {
 public:
  struct Order {
    AgentId agent;
    Vec3 goal;
  };

  /// Threads and instruction set are those of Scene::world. Errors name the scene's file.
  static Result<Simulation> create(Scene scene);
  /// On a level that is already loaded: see load_level() and level_of().
  static Result<Simulation> create(Scene scene, std::shared_ptr<const Level> level);

  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// The rules, new goals for roamers, World::step, and the rules again.
  Status step();
  /// Steps until finished().
  Status run();
  /// Steps of the scene's rate so far.
  std::uint64_t tick() const;
  bool finished() const { return tick() >= scene_.tick_count(); }

  World& world() { return *world_; }
  const World& world() const { return *world_; }
  const Scene& scene() const { return scene_; }
  const Level& level() const { return *level_; }
  /// Null if the scene has none.
  Rules* rules() const { return rules_.get(); }

  /// The scene's own agents, in its order, which is also their AgentId::index. Rules may have removed some.
  std::span<const AgentId> agents() const { return agents_; }
  std::span<const AgentId> group(std::size_t index) const;
  /// Absent for an agent that was added later.
  std::optional<std::size_t> group_of(AgentId agent) const;
  /// Of agents(); NaN for those that are gone.
  std::vector<Vec3> positions() const { return positions(agents_); }
  std::vector<Vec3> positions(std::span<const AgentId> agents) const;

  /// The index of the profile with this name.
  Result<std::size_t> find_profile(std::string_view name) const;
  /// What agents of a profile are made from; set a position and give it to World::add_agent.
  const AgentDef& agent_def(std::size_t profile) const { return defs_[profile]; }

  /// For Rules::set_up. These tell both the compiler and the world.
  Status add_leaf(const LeafDef& def);
  Status declare(std::string_view entry, ValueType type);
  NodeCatalog& catalog() { return *catalog_; }
  /// The compiler's, on the profiles' behaviors.
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// Reads the profiles' behavior files again. One with an error leaves its old behavior running.
  Status reload_behaviors();

  /// Runs calls into the library that a game would make in its frame, and adds their time to host_ms().
  template <typename Calls>
  Status as_host(const Calls& calls) {
    const auto start = std::chrono::steady_clock::now();
    Status status = calls();
    host_ms_ += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return status;
  }
  /// World::move_to for each, as the host.
  Status give(std::span<const Order> orders);
  /// Of the last step().
  double host_ms() const { return host_ms_; }
  PointSampler& sampler() { return *sampler_; }

  Status save(const std::string& path) const;
  /// The file must come from the same scene, though its level and behaviors may have changed since.
  Result<LoadReport> resume(const std::string& path);

 private:
  Simulation(Scene scene, std::shared_ptr<const Level> level);

  Status set_up();
  Status make_world();
  Status add_profile(const Profile& profile);
  Result<BehaviorId> behavior_for(const Profile& profile);
  Status add_agents();
  Status order_roamers();
  Status renumber_sense_profiles();

  Scene scene_;
  std::shared_ptr<const Level> level_;
  std::unique_ptr<Rules> rules_;
  std::unique_ptr<NodeCatalog> catalog_;
  std::unique_ptr<World> world_;
  std::unique_ptr<PointSampler> sampler_;
  std::vector<AgentDef> defs_;
  std::vector<AgentId> agents_;
  std::vector<std::size_t> group_ends_;
  std::vector<Order> orders_;  ///< Kept so that a step allocates nothing.
  std::vector<std::string> warnings_;
  double host_ms_ = 0;
};

}  // namespace throng::samples
