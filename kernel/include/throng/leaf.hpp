// The game's own conditions and actions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "throng/agent.hpp"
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

  /// False for a port that the tree left out and that has no fallback.
  bool has(std::size_t port) const { return ports_[port].given; }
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
    std::memcpy(static_cast<void*>(&value), state_ + slots_[i] * state_stride_, sizeof value);
    return value;
  }
  template <typename T>
  void set_state(std::size_t i, const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= kMaxLeafState);
    std::memcpy(state_ + slots_[i] * state_stride_, &value, sizeof value);
  }

  /// Orders, as World gives them. One that it would refuse gives false, and Counter::node_errors.
  bool move_to(std::size_t i, Vec3 goal, const MoveOptions& options = {});
  bool steer(std::size_t i, Vec3 velocity);
  bool face(std::size_t i, Vec3 direction);
  void stop(std::size_t i);
  /// Whether the agent's last movement order came from this node, and not from another or the game.
  bool owns_movement(std::size_t i) const;

  /// Sends the game an `emitted` event.
  void emit(std::size_t i, Name name, AgentId other = {}, float value = 0);
  /// In [0, 1). The same for one seed, agent, node, tick and `draw`.
  float random(std::size_t i, std::uint32_t draw = 0) const;

  /// Positions, velocities and facings hold still while leaves run; others' `status` and `route` do not.
  AgentColumns columns() const;
  double time() const;  ///< Simulated seconds, this step included.
  /// About the time since the last tick: the step's length, times Tier::think_every of these agents.
  float dt() const;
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
  std::uint64_t bit_of(std::size_t i) const { return std::uint64_t{1} << (slots_[i] % 64); }

  class Machine* machine_ = nullptr;
  std::span<const std::uint32_t> slots_;
  std::uint64_t starting_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t succeeded_ = 0;
  const Port* ports_ = nullptr;
  std::byte* state_ = nullptr;
  std::size_t state_stride_ = 0;
  void* context_ = nullptr;
  std::uint32_t node_ = 0;
};

}  // namespace throng
