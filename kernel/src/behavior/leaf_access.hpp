// Built-in leaves are LeafDefs like the game's own (throng/leaf.hpp), with a way into the world.
#pragma once

#include <cstddef>

#include "bytecode/program.hpp"
#include "core/core.hpp"

namespace throng {

struct LeafAccess {
  using Port = LeafCall::Port;

  /// Send events through the call and not through Core::events, so that they keep their order.
  static Core& core(const LeafCall& call);
  /// A stream of its own for this agent, node and tick.
  static Random random(const LeafCall& call, std::size_t i);
  /// How many steps this tick stands for: Tier::think_every.
  static std::uint32_t steps(const LeafCall& call);
  static std::byte* state(const LeafCall& call, std::size_t i) {
    return call.state_ + call.slots_[i] * call.state_stride_;
  }
};

}  // namespace throng
