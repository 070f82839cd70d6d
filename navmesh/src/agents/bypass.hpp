// Leads agents round bodies that stand in their way: immovable units, parked vehicles and settled crowds. The
// navmesh knows nothing of these, and avoidance sees only the nearest few. So an agent that has some ahead
// gets a small A* search on a lattice, and heads for the furthest point of that path which it can walk
// straight to.
#pragma once

#include <optional>
#include <span>

#include "agents/routes.hpp"
#include "query/heap.hpp"

namespace throng {

class Bypasses {
 public:
  Bypasses(Core& core, Routes& routes);

  /// From the task that has the agent's block. It asks for a search if bodies stand on the agent's way.
  void review(Slot slot);
  void prefetch_for_review(Slot slot) const;
  /// Ends the bypasses of those in a block who have come to the point that they headed for.
  void pass_pivots(SlotRange slots);
  /// Serial: serves the most urgent of this step's requests. Returns an agent who has to find another street.
  std::optional<Slot> step(std::uint32_t worker);
  /// Call when a body that may be a barrier has moved or gone.
  void body_moved(Slot slot) {
    if (agents_.is_barrier[slot] != 0) forget_barriers();
  }
  void forget_barriers();

 private:
  static constexpr std::int32_t kSide = 64;
  static constexpr std::uint16_t kNoBody = 0xFFFF;
  static constexpr std::uint32_t kMostBodies = 1024;

  struct alignas(64) Request {
    float urgency;
    Slot slot;
  };
  struct Node {
    Vec2 at;
    float cost;
    PolyId poly;
    std::uint16_t parent;
    std::uint16_t body;  ///< That covers it: an index into bodies_.
  };
  struct Lattice;
  /// How far a search got. Short of the border, a wider lattice would reach no more ground.
  enum class Progress : std::uint8_t { start, confined, border };

  NavLocation end_of(Slot slot) const;
  void lay_out(Slot slot, const Lattice& lattice, Vec2 end);
  bool backs_out_of_wedge(Slot slot);
  std::optional<std::uint32_t> search(Slot slot, const Lattice& lattice, const NavLocation& end,
                                      Progress& progress, std::uint32_t worker);
  bool is_clear(Slot slot, const Lattice& lattice, const Node& to) const;
  bool serve(Slot slot, std::uint32_t worker);

  Core& core_;
  const AgentTable& agents_;
  Routes& routes_;
  std::span<Request> requests_;  ///< One for each block.
  std::span<Node> nodes_;
  std::span<HeapKey> heap_;
  std::span<Slot> bodies_;
  std::span<std::uint8_t> touched_;  ///< By body: whether the search came up against it.
  std::uint32_t body_count_ = 0;
};

}  // namespace throng
