// What each phase may write. The world hands these out; all else sees only a const AgentTable.
//
// Index, perceive and avoid have no view, since they write none of the shared columns.
#pragma once

#include "agents/agent_table.hpp"

namespace throng {

/// For the decide phase and the host. A new order also restarts the agent's progress and guidance.
///
/// Each call touches only its own slot, so a task may make it for the agents of its block. The values must be
/// finite and in range. `owner` is as in OrderColumns.
class Orders {
 public:
  explicit Orders(AgentTable& agents) : agents_(agents) {}

  void move_to(Slot slot, Vec3 target, const MoveOptions& options, std::uint16_t owner = 0);
  void steer(Slot slot, Vec2 wanted, std::uint16_t owner = 0);
  void face(Slot slot, Vec2 direction, std::uint16_t owner = 0);
  void stop(Slot slot);
  /// Takes up again a move order that has ended. It gives no second `arrived` event.
  void resume(Slot slot);
  /// For an agent whose ground is unloaded, and has come back. It keeps its order meanwhile.
  void suspend(Slot slot);
  void wake(Slot slot);
  /// Circles the end of its route at that clearance. Zero heads straight for it.
  void go_round_goal(Slot slot, float clearance);
  void note_reported(Slot slot) { agents_.report[slot] = Report::at_end; }
  /// Ends a move order as arrived, crowded_out, stopped_short or unreachable.
  void finish_move(Slot slot, AgentStatus how);
  void set_owners(Slot slot, std::uint16_t of_order, std::uint16_t of_look) {
    agents_.order_owner[slot] = of_order;
    agents_.look_owner[slot] = of_look;
  }

 private:
  void leave_lane(Slot slot);

  AgentTable& agents_;
};

/// For the navigator: the plan and follow phases, and its part of move.
struct NavigatorView {
  explicit NavigatorView(AgentTable& agents)
      : progress(agents), guidance(agents), position(agents), orders(agents) {}

  ProgressColumns& progress;
  GuidanceColumns& guidance;
  PositionColumns& position;
  Orders orders;  ///< To suspend them, and to take them up again.
};

/// For the crowd's part of the move phase.
struct MoveView {
  explicit MoveView(AgentTable& agents)
      : progress(agents), position(agents), motion(agents), orders(agents) {}

  ProgressColumns& progress;
  PositionColumns& position;
  MotionColumns& motion;
  Orders orders;  ///< To end them.
};

}  // namespace throng
