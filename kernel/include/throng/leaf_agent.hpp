#pragma once

#include <cstdint>

#include "throng/agent.hpp"

namespace throng {

enum class OrderKind : std::uint8_t { none, move, steer };

/// One of a leaf's own agents, from LeafCall::self. It reads the world in place, so it shows a new order at
/// once.
class LeafAgent {
 public:
  Vec3 position() const { return {of_->x[slot_], of_->y[slot_], of_->z[slot_]}; }
  Vec3 facing() const { return {of_->facing_x[slot_], 0, of_->facing_z[slot_]}; }
  std::uint8_t faction() const { return of_->faction[slot_]; }
  AgentStatus status() const { return of_->status[slot_]; }
  /// Whether it stood still, and undisturbed, in the last step.
  bool stands_still() const { return of_->still_for[slot_] > 0; }

  /// These five are its Body's.
  float radius() const { return of_->radius[slot_]; }
  float height() const { return of_->height[slot_]; }
  float speed() const { return of_->speed[slot_]; }
  float stopping_distance() const { return of_->stopping_distance[slot_]; }
  Mover mover() const { return of_->mover[slot_]; }

  /// None once a move has ended; status() then says how.
  OrderKind order() const { return OrderKind{of_->order[slot_]}; }
  /// Whether it is carrying out an order that the game gave, and not a leaf.
  bool obeys_the_game() const { return order() != OrderKind::none && of_->order_owner[slot_] == 0; }
  /// Of its last move order: the goal, and the metres from it that will do.
  Vec3 goal() const { return {of_->goal_x[slot_], of_->goal_y[slot_], of_->goal_z[slot_]}; }
  float arrives_within() const { return of_->arrive_within[slot_]; }

 private:
  friend class LeafCall;
  friend struct LeafAccess;
  struct Columns {
    const float *x, *y, *z, *facing_x, *facing_z, *still_for;
    const float *radius, *height, *speed, *stopping_distance;
    const float *goal_x, *goal_y, *goal_z, *arrive_within;
    const std::uint8_t *faction, *order;
    const std::uint16_t* order_owner;
    const AgentStatus* status;
    const Mover* mover;
  };
  LeafAgent(const Columns& of, std::uint32_t slot) : of_(&of), slot_(slot) {}

  const Columns* of_;
  std::uint32_t slot_;
};

}  // namespace throng
