#pragma once

#include <array>

#include "base/page_pool.hpp"
#include "core/core.hpp"
#include "core/navigator.hpp"
#include "crowd/crowd.hpp"

namespace throng {

/// A host's allocator chooses its own pages, and a small world would waste most of one.
inline bool wants_huge_pages(const WorldDef& def) {
  return kUseHugePages && def.allocator == nullptr && def.max_agents >= 16384;
}

struct World::Parts {
  Parts(const WorldDef& def, Allocator& memory)
      : allocator(memory),
        pages(memory),
        arena(wants_huge_pages(def) ? pages : memory),
        agents(arena, def.max_agents),
        core(arena, def, agents),
        crowd(core, MoveView(agents)),
        max_substep_seconds(def.max_substep_seconds),
        max_substeps(def.max_substeps) {}
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts() { arena.release_since(0); }  // While the core, which the subsystems refer to, still lives.

  /// In the order in which they learn of an agent, and are saved.
  std::array<Subsystem*, 3> subsystems() const { return {core.navigator, core.perception, core.minds}; }

  void write_state(Writer& writer) const;
  Status read_state(const Container& file, LoadReport& report);
  Status restore(std::span<const std::byte> image);
  std::uint64_t fingerprint() const;

  Allocator& allocator;
  PagePool pages;
  Arena arena;
  AgentTable agents;
  Orders orders{agents};
  Core core;
  Crowd crowd;
  float max_substep_seconds;
  std::uint32_t max_substeps;
  StepStats stats;
};

}  // namespace throng
