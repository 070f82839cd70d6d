// Path corridors, as in Detour's dtPathCorridor: the polygons between an agent and its goal. Detour gives
// each agent an array of fixed size and shifts it at every polygon. Ours are stacks of chunks from a pool, so
// a route may be long and passing a polygon is a pop.
#pragma once

#include <cassert>
#include <cstdint>
#include <span>

#include "agents/agent_table.hpp"
#include "base/prefetch.hpp"
#include "mesh/mesh.hpp"

namespace throng {

/// The polygons that lie ahead of one agent. All zero is empty.
struct Corridor {
  std::uint32_t top;  ///< The chunk that holds the next polygon.
  std::uint32_t length;
};

/// Holds corridors as stacks of cache lines, with the goal at the bottom.
///
/// Each block of agents has a pool of its own, so the block's task needs no lock and its results do not
/// depend on other tasks. Every agent is sure of a part of its share; the rest goes to whoever asks first.
class CorridorPool {
 public:
  static constexpr std::uint32_t kChunkSize = 15;

  /// `mesh_polygons` sizes the extra room that lets a few agents hold long routes.
  CorridorPool(Arena& arena, std::uint32_t max_agents, std::uint32_t polygons_each,
               std::uint32_t mesh_polygons);

  PolyId next(const Corridor& corridor) const {
    assert(corridor.length > 0);
    return chunks_[corridor.top].polys[(corridor.length - 1) % kChunkSize];
  }
  void prefetch(const Corridor& corridor) const { prefetch_line(&chunks_[corridor.top]); }
  /// The chunk after that, once the first has come.
  void prefetch_further(const Corridor& corridor) const {
    if (corridor.length > kChunkSize) prefetch_line(&chunks_[chunks_[corridor.top].below]);
  }
  /// Copies the nearest polygons, as many as fit, and returns how many.
  std::uint32_t read(const Corridor& corridor, std::span<PolyId> out) const;
  /// Calls visit(PolyId&) for the polygons from the nearest on, while it returns true.
  template <typename Visit>
  void walk(const Corridor& corridor, const Visit& visit) const {
    std::uint32_t chunk = corridor.top;
    for (std::uint32_t left = corridor.length; left > 0; chunk = chunks_[chunk].below) {
      for (std::uint32_t index = (left - 1) % kChunkSize + 1; index-- > 0; --left) {
        if (!visit(chunks_[chunk].polys[index])) return;
      }
    }
  }

  /// The longest that the corridor can get now.
  std::uint32_t room(Slot slot, const Corridor& corridor) const;
  /// Puts these ahead of the rest, polys[0] first. There must be room.
  void push(Slot slot, Corridor& corridor, std::span<const PolyId> polys);
  void pop(Slot slot, Corridor& corridor, std::uint32_t count);
  /// Forgets all corridors.
  void reset();

 private:
  struct alignas(64) Chunk {
    PolyId polys[kChunkSize];
    std::uint32_t below;  ///< In a free chunk: 1 more than the next free one, or 0.
  };
  struct alignas(64) Pool {
    std::uint32_t free;        ///< 1 more than the first free chunk, or 0.
    std::uint32_t touched;     ///< Chunks from here on have never been used.
    std::uint32_t spare_used;  ///< Chunks held beyond what their agents are sure of.
  };

  std::uint32_t spare_in(std::uint32_t block) const;

  std::uint32_t max_agents_;
  std::uint32_t chunks_each_;
  std::uint32_t sure_each_;
  std::uint32_t least_spare_;
  std::uint32_t stride_;
  std::span<Pool> pools_;
  std::span<Chunk> chunks_;
};

}  // namespace throng
