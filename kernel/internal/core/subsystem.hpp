#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/core.hpp"

namespace throng {

/// A part of the world with state of its own for each agent, and a phase of the step.
///
/// All that lasts from one step to the next lives in Arena::state, which makes it part of a rollback
/// image, and is written by save(), which makes it part of the save file and of the state hash.
class Subsystem {
 public:
  /// Whether add() would accept the definition.
  virtual Status check(const AgentDef& def) const = 0;
  /// The agent's columns are filled in. Nothing of the slot's last agent may show through.
  virtual void add(Slot slot, const AgentDef& def) = 0;
  /// The agent's columns are still there, and events may be pushed for it.
  virtual void remove(Slot slot) = 0;

  /// Runs its phase, spreading the work through Core::jobs.
  virtual void step() = 0;

  /// Writes sections with tags of its own. Worlds that will go on alike must write the same values.
  virtual void save(Writer& writer) const = 0;
  /// Replaces all its state, checking every value. The clock and the agent table are loaded already.
  /// On failure the world rolls back to an image taken before, so a half-done load does no harm.
  virtual Status load(const Container& file, LoadReport& report) = 0;

  /// A hash of its set-up (meshes, bytecode). A rollback image with another one is refused.
  virtual std::uint64_t fingerprint() const = 0;

  /// For state that cannot live in the arena, such as rebuilt tiles. restore_rollback() is called
  /// after the arena's state is back, and is also the place to drop caches of that state.
  virtual std::size_t rollback_size() const { return 0; }
  virtual void take_rollback(std::span<std::byte> /*image*/) const {}
  /// Comes first, and may allocate. Nothing that can be seen changes.
  virtual Status make_room_for(std::span<const std::byte> /*image*/) { return {}; }
  virtual void restore_rollback(std::span<const std::byte> /*image*/) {}
  virtual std::size_t bytes_outside_arena() const { return 0; }

 protected:
  ~Subsystem() = default;
};

}  // namespace throng
