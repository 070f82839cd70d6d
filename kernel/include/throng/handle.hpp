#pragma once

#include <cstdint>

namespace throng {

/// Names something that can be removed. All zero is null, and a removed thing's handle goes stale.
template <typename Tag>
struct Handle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  constexpr explicit operator bool() const { return generation != 0; }
  friend constexpr bool operator==(Handle, Handle) = default;
};

/// `index` is the agent's place in every column, and stays the same for its whole life.
using AgentId = Handle<struct AgentTag>;

/// Things that a world registers once and many agents share. Zero means none, or the default.
enum class SenseProfileId : std::uint16_t { none };
enum class BehaviorId : std::uint16_t { none };
enum class AreaFilterId : std::uint8_t { standard };

}  // namespace throng
