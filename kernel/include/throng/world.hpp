#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "throng/agent.hpp"
#include "throng/event.hpp"
#include "throng/host.hpp"
#include "throng/minds.hpp"
#include "throng/senses.hpp"
#include "throng/stats.hpp"
#include "throng/status.hpp"
#include "throng/tier.hpp"

namespace throng {

inline constexpr std::uint32_t kMaxAgents = 1000000;

/// Capacities are fixed here, so that a steady step never allocates.
struct WorldDef {
  std::uint32_t max_agents = 1024;     ///< 1 to kMaxAgents.
  std::uint32_t events_per_agent = 3;  ///< Room for a step's events, pooled among 256 agents; 1 to 256.
  std::uint64_t seed = 1;
  float max_substep_seconds = 0.051F;  ///< A longer dt is split into equal parts; 0.001 to 0.25.
  std::uint32_t max_substeps = 8;      ///< Time beyond this many parts is dropped; 1 to 1000.
  SensesDef senses;
  MindsDef minds;
  Isa isa = Isa::best;
  Scheduler* scheduler = nullptr;  ///< Null: the calling thread does all the work.
  Allocator* allocator = nullptr;  ///< Null: operator new, and on Linux mmap for blocks of 2 MB or more.
};

/// What World::load found.
struct LoadReport {
  bool level_changed = false;     ///< The agents were placed and routed again.
  bool behavior_changed = false;  ///< The changed behaviors start again.
};

/// Agents, and the step that makes them see, decide and walk. Worlds share nothing that changes, so
/// several can step at once. Call one world from one thread at a time; const calls may overlap.
class World {
 public:
  /// A world of open space. For one on a navmesh, see create_world in throng/navigation.hpp.
  static Result<World> create(const WorldDef& def);

  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  /// Advances by dt seconds. Under a microsecond changes nothing and gives no events; negative or not finite
  /// is an error. With out_of_memory the step was still taken, but tiles that it was to rebuild stay pending.
  Status step(float dt);

  /// The last step's events, by agent index and then in the order in which they happened. There are
  /// none after a load or a rollback.
  std::span<const Event> events() const;

  Result<AgentId> add_agent(const AgentDef& def);
  Status remove_agent(AgentId agent);
  /// A new radius or mover puts the agent on the ground again, which can fail and aborts a link crossing. A
  /// new mover also ends its order, with no event.
  Status set_body(AgentId agent, const Body& body);
  Status set_faction(AgentId agent, std::uint8_t faction);
  /// How much the agent minds crowds when it picks its route and its lane: 0 to 10, and 1 at first. With 0 it
  /// keeps to the shortest path, as a patrol should.
  Status set_congestion_weight(AgentId agent, float weight);

  /// Sends the agent to `goal`. Repeating it each step for a moving target is cheap.
  Status move_to(AgentId agent, Vec3 goal, const MoveOptions& options = {});
  /// Walks at `velocity`, up to the agent's speed, until the next order. It still avoids others.
  Status steer(AgentId agent, Vec3 velocity);
  Status stop(AgentId agent);
  /// Turns towards `direction` whichever way it walks. Zero goes back to facing the way it walks.
  Status face(AgentId agent, Vec3 direction);
  /// Puts the agent on the ground at `position`, at rest. It plans again if it has a goal.
  Status teleport(AgentId agent, Vec3 position);
  /// Tells where the host's physics or root motion put the agent. A crowd agent slides there along
  /// the ground and keeps its route. A host-moved one is put exactly there, and its velocity is
  /// taken from how far it went.
  Status write_position(AgentId agent, Vec3 position);

  /// Level of detail. tiers[0] becomes tier 1, and none turns it off. These three are state, and are saved.
  Status set_tiers(std::span<const Tier> tiers);
  /// Players and cameras, say; set them as often as they move. With none, distance leaves everyone in tier 0.
  Status set_points_of_interest(std::span<const Vec3> points);
  /// Keeps the agent in a tier wherever it is (the last, if that one goes). kTierByDistance frees it.
  Status pin_tier(AgentId agent, std::uint32_t tier);

  bool contains(AgentId agent) const;
  std::uint32_t agent_count() const;
  Result<AgentState> agent(AgentId agent) const;
  AgentColumns columns() const;
  /// Fills `out` with those whom the agent had to avoid at the start of the last step, nearest first; returns
  /// how many it wrote. There are none while it is distant or on a link.
  std::size_t neighbors(AgentId agent, std::span<AgentId> out) const;
  /// What keeps the agent from its goal. An agent is named only if it is among its neighbors().
  Result<Holdup> holdup(AgentId agent) const;
  /// Zero for a point out of range.
  CrowdSample crowd_at(Vec3 point) const;

  Senses& senses();
  const Senses& senses() const;
  Minds& minds();
  const Minds& minds() const;

  /// Substeps so far, and the simulated seconds that they cover.
  std::uint64_t tick() const;
  double time() const;
  const StepStats& stats() const;
  /// A hash of all that a save file holds: equal worlds go on equally.
  std::uint64_t state_hash() const;

  Isa isa() const;
  Status set_isa(Isa isa);
  /// Uses no more workers than the world was created with.
  void set_scheduler(Scheduler* scheduler);
  void set_profiler(Profiler* profiler);

  /// Rollback: a fast copy of the whole world, for a world in the same build with the same definition,
  /// meshes, sense profiles, behaviors, entries and point lists. It is not a stored format. The size changes
  /// with obstacles and chunks, and is enough for any number of agents.
  std::size_t rollback_size() const;
  /// What an image takes with the agents that there are now. No more than this is written or read.
  std::size_t least_rollback_size() const;
  Status take_rollback(std::span<std::byte> image) const;
  Status restore_rollback(std::span<const std::byte> image);

  /// Save files hold the world's state, not its set-up: load into a world that has the game's
  /// profiles, in the same order, and behaviors registered. The agents of the file replace the world's.
  Result<std::vector<std::byte>> save() const;
  Result<LoadReport> load(std::span<const std::byte> bytes);

 private:
  friend struct WorldAccess;
  struct Parts;
  explicit World(Parts* parts) : parts_(parts) {}
  Parts* parts_;
};

}  // namespace throng
