// The game's own conditions and actions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>

#include "throng/leaf_agent.hpp"
#include "throng/leaf_queries.hpp"
#include "throng/value.hpp"

namespace throng {

/// What became of a node in a tick. A leaf gives one of the first three.
enum class Outcome : std::uint8_t { running, success, failure, skipped, halted };

const char* name_of(Outcome outcome);

enum class PortDirection : std::uint8_t { in, out, in_out };

struct PortDef {
  const char* name = "";
  ValueType type = ValueType::real;
  /// The literal or "{entry}" that stands in when a tree leaves an input out. Null: it must be given. Empty:
  /// it may be left out, and then reads as zero. An output may always be left out.
  const char* fallback = nullptr;
  const char* description = "";
  PortDirection direction = PortDirection::in;
};

enum class LeafKind : std::uint8_t {
  condition,       ///< Answers at once and changes nothing.
  instant_action,  ///< Acts and answers at once.
  action,          ///< May run for many ticks, and be halted.
  host_action,     ///< Has no functions: the game hears action_started, and calls Minds::finish_action.
};

class LeafCall;
struct PositionQuery;  // These two are in throng/position_query.hpp.
struct FoundPosition;

inline constexpr std::uint32_t kMaxPorts = 32;
inline constexpr std::uint32_t kMaxLeafState = 256;

/// Give it to NodeCatalog::add to compile trees that use the leaf, and to Minds::add_leaf to run them.
/// Both copy what they need.
struct LeafDef {
  const char* name = "";  ///< The XML element.
  LeafKind kind = LeafKind::action;
  std::span<const PortDef> ports;  ///< At most kMaxPorts. A LeafCall knows them by their place here.
  void (*tick)(LeafCall& call) = nullptr;
  /// Optional. Called for agents whose running action is cut short. Afterwards the movement and
  /// facing orders that this node gave, and that still stand, are cleared.
  void (*halt)(LeafCall& call) = nullptr;
  std::uint32_t state_size = 0;  ///< Bytes kept for each agent while it runs; 0 to kMaxLeafState.
  const char* description = "";
  void* context = nullptr;
  /// An action that is ticked again after it ended, before its parent reset it, repeats its result
  /// (as the condition of a WhileDoElse is). Set this to have it start again instead.
  bool restarts = false;
  /// Set these to use LeafCall::find_agents and LeafCall::start_query. Only worlds that run such a leaf keep
  /// the memory, and do the work in each step, that they need.
  bool finds_agents = false;
  bool finds_positions = false;
  /// Work on paths and random points, as NavigationDef counts it, that one call may begin for each step. The
  /// search that passes it still ends. 0 sets no limit.
  std::uint32_t search_budget = 100;
};

/// One leaf node, ticked or halted for up to 64 agents. `i` counts them from 0 to size().
///
/// Calls come from worker threads, several at once. Write only what belongs to these agents, read
/// only what no other leaf writes, and do not call the world.
class LeafCall {
 public:
  std::size_t size() const { return slots_.size(); }
  /// Each agent's AgentId::index, rising.
  std::span<const std::uint32_t> slots() const { return slots_; }
  AgentId agent(std::size_t i) const;
  LeafAgent self(std::size_t i) const { return {*columns_, slots_[i]}; }
  /// Whether the agent enters the leaf in this tick. Its state is then all zero.
  bool starting(std::size_t i) const { return (starting_ & bit_of(i)) != 0; }

  /// Without one, an action keeps running, an instant action succeeds and a condition fails.
  void finish(std::size_t i, bool success) {
    finished_ |= bit_of(i);
    succeeded_ = (succeeded_ & ~bit_of(i)) | (success ? bit_of(i) : 0);
  }
  void set_outcome(std::size_t i, Outcome outcome) {
    finish(i, outcome == Outcome::success);
    if (outcome == Outcome::running) finished_ &= ~bit_of(i);
  }
  /// Fails the agent because a port has a value that makes no sense, and counts it in Counter::node_errors.
  void fail_on_bad_value(std::size_t i);

  /// False for a port that the tree left out and that has no fallback.
  bool has(std::size_t port) const { return ports_[port].given; }
  /// Whether the port is bound to an entry, and so may differ from agent to agent.
  bool varies(std::size_t port) const { return ports_[port].slot_mask != 0; }
  template <typename T>
  T get(std::size_t port, std::size_t i) const {
    const Port& from = ports_[port];
    const std::uint32_t index = slots_[i] & from.slot_mask;
    if (from.type == type_of<T>()) return static_cast<const T*>(from.data)[index];
    if constexpr (is_number(type_of<T>())) return read(port, i).as<T>();
    return T{};
  }
  /// Empty if the port names a list that the world does not have.
  std::span<const Vec3> points(std::size_t port, std::size_t i) const;
  /// Does nothing unless the port is bound to an entry.
  void set(std::size_t port, std::size_t i, const Value& value);

  /// T takes at most LeafDef::state_size bytes, with no padding and no pointers: it is hashed and
  /// saved. A damaged save file can put any bytes here, so check an index before you use it.
  template <typename T>
  T state(std::size_t i) const {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= kMaxLeafState);
    T value;
    std::memcpy(static_cast<void*>(&value), state_of(i), sizeof value);
    return value;
  }
  template <typename T>
  void set_state(std::size_t i, const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= kMaxLeafState);
    std::memcpy(state_of(i), &value, sizeof value);
  }

  /// Orders, as World gives them. One that it would refuse gives false, and Counter::node_errors.
  bool move_to(std::size_t i, Vec3 goal, const MoveOptions& options = {});
  bool steer(std::size_t i, Vec3 velocity);
  bool face(std::size_t i, Vec3 direction);
  void stop(std::size_t i);
  /// Whether the agent's last movement order came from this node, and not from another or the game.
  bool owns_movement(std::size_t i) const { return columns_->order_owner[slots_[i]] == node_ + 1; }

  /// Bit i is set if agent i senses something in that way, or for `anything` may know of something. Most
  /// agents know nothing, and this passes over them quickly.
  std::uint64_t knowers(SensedBy sense = SensedBy::anything) const;
  /// As Senses::knowledge.
  std::size_t knowledge(std::size_t i, std::span<KnownThing> out) const;
  /// The first of those things that the filter takes, if any.
  std::optional<KnownThing> recall(std::size_t i, const KnownFilter& filter) const;
  /// The same, several times as fast, for each agent i whose bit is set in `who`. Sets out[i] for those who
  /// know of such a thing, and returns their bits.
  std::uint64_t recall(std::uint64_t who, const KnownFilter& filter, std::span<KnownPlace, 64> out) const;
  /// The agent is its source, and it can be sensed from the next step on. False if it is invalid, which is
  /// counted in Counter::node_errors, or if too many were made in this step.
  bool emit_stimulus(std::size_t i, const StimulusDef& def);
  /// As the calls of Senses, with agent i as the speaker. They take effect in the next step, but an agent
  /// that itself forgets does so at once. They give false as emit_stimulus does.
  bool tell(std::size_t i, AgentId listener, const KnownThing& thing);
  bool tell_nearby(std::size_t i, const KnownThing& thing, float range,
                   std::uint32_t factions = kAllFactions);
  bool forget(std::size_t i, AgentId agent, const KnownThing& thing);
  bool forget_all(std::size_t i, AgentId agent);

  /// Fills `out`, up to kMaxNearest, with the nearest agents that match, nearest first, and returns how many.
  /// It needs LeafDef::finds_agents, and finds none in a halt between steps.
  std::size_t find_agents(const AgentQuery& query, std::span<AgentId> out) const;

  /// Each answers a batch of questions about the ground, in place.
  void ask(std::span<NearestQuery> queries) const;
  void ask(std::span<RayQuery> queries) const;
  void ask(std::span<SightQuery> queries) const;
  void ask(std::span<ReachQuery> queries) const;
  /// These two draw on LeafDef::search_budget. Where they start in the batch changes from tick to tick.
  void ask(std::span<PathQuery> queries);
  void ask(std::span<RandomPointQuery> queries);
  /// False in open space, where every line is clear.
  bool has_navmesh() const;

  /// Queues a query in place of the agent's last. It is dropped when the leaf ends or is halted. False, and
  /// Counter::node_errors, if it is invalid or the leaf lacks LeafDef::finds_positions.
  bool start_query(std::size_t i, const PositionQuery& query);
  /// Gives the answer once. It is no if this node has no query for the agent.
  FoundPosition take_answer(std::size_t i);

  /// Sends the game an `emitted` event.
  void emit(std::size_t i, Name name, AgentId other = {}, float value = 0);
  /// In [0, 1). The same for one seed, agent, node, tick and `draw`.
  float random(std::size_t i, std::uint32_t draw = 0) const;

  /// Positions, velocities and facings hold still while leaves run; others' `status` and `route` do not.
  AgentColumns columns() const;
  double time() const;  ///< Simulated seconds, this step included.
  /// About the time since the last tick: the step's length, times Tier::think_every of these agents.
  float dt() const;
  std::uint32_t steps() const;   ///< How many steps this tick stands for: that Tier::think_every.
  std::uint64_t tick() const;    ///< As World::tick, this step included.
  std::uint32_t worker() const;  ///< Below the scheduler's worker count; for choosing work space.
  void* context() const { return context_; }

 private:
  /// Where a port's values are.
  struct Port {
    void* data;
    std::uint32_t slot_mask;  ///< All ones for an entry, zero for a literal.
    std::uint32_t count;      ///< Of a list of points written in place.
    ValueType type;
    bool given;
  };

  friend class Machine;
  friend struct LeafAccess;
  LeafCall() = default;
  Value read(std::size_t port, std::size_t i) const;
  bool refuse() const;
  std::byte* state_of(std::size_t i) const { return state_ + slots_[i] % 64 * state_stride_; }
  std::uint64_t bit_of(std::size_t i) const { return std::uint64_t{1} << (slots_[i] % 64); }

  class Machine* machine_ = nullptr;
  const LeafAgent::Columns* columns_ = nullptr;
  std::span<const std::uint32_t> slots_;
  std::uint64_t starting_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t succeeded_ = 0;
  const Port* ports_ = nullptr;
  std::byte* state_ = nullptr;
  std::size_t state_stride_ = 0;
  void* context_ = nullptr;
  std::uint32_t node_ = 0;
  std::uint32_t work_done_ = 0;
};

}  // namespace throng
