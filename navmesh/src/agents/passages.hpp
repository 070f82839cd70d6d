// Passages with room for one are used in turns, as are those with room for two while streams jam in them. An
// agent that comes to one claims each of its polygons for its own direction, and goes on only if no oncoming
// agent has a better claim to any. This is prioritised planning (Erdmann and Lozano-Perez 1987) with polygons
// for resources and no times. Since the claims are made anew each time, nobody can leave one behind, and a
// passage may have any shape and any number of mouths.
#pragma once

#include <span>

#include "agents/routes.hpp"

namespace throng {

/// Notes whether a passage lies on `chain`, which is the front of the agent's corridor.
void look_for_passage(const AgentTable& agents, Routes& routes, Slot slot, const PolyList& chain);

class Passages {
 public:
  Passages(Core& core, Routes& routes);

  /// Finds those of a block who have come near to a passage.
  void approach(SlotRange slots);
  /// Serial: decides who goes and who waits.
  void step();
  /// The mouth of the passage that the agent is at, or its own place if it is inside.
  Vec3 mouth_of(Slot slot) const;
  /// One who was waiting goes on.
  void set_stage(Slot slot, PassageStage stage);

 private:
  /// The claims on one polygon.
  struct Claims {
    PolyId poly;
    Vec2 direction;         ///< Of the first claim.
    std::uint32_t best[2];  ///< The best rank in that direction, and against it.
    std::uint32_t counts[2], held_up;
  };
  struct Run;

  Run run_of(Slot slot, PolyList& chain) const;
  template <typename Visit>
  void for_each_claim(Slot slot, const PolyList& chain, const Run& run, const Visit& visit);
  Claims* claims_on(PolyId poly, Vec2 direction);
  std::uint32_t rank_of(Slot slot) const;
  void claim(Slot slot);
  void decide(Slot slot);
  void wait(Slot slot, const PolyList& chain, const Run& run);

  Core& core_;
  const AgentTable& agents_;
  Routes& routes_;
  std::span<Claims> claims_;  ///< A hash table.
  std::uint32_t table_size_ = 0, claimed_ = 0;
};

}  // namespace throng
