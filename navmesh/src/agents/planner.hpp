#pragma once

#include <cstdint>
#include <span>

#include "agents/routes.hpp"

namespace throng {

/// Answers the agents' orders, under a budget of work that is dealt out whatever the thread count.
///
/// Each block of agents gets a share by how many of them wait, and serves them in turn with searches of
/// bounded size in its worker's memory. A search that outgrows that moves to one of a few slots, each with
/// room for the whole mesh, where it goes on from step to step.
class Planner {
 public:
  Planner(Core& core, Routes& routes, const Atlas& atlas, const NavigationDef& def);

  /// Makes room for the atlas as it is now, and has the slots work their searches out again.
  Status fit_atlas();
  /// Follows that after a change that makes their ends stale too.
  void atlas_changed();
  /// A step that has other heavy work gets half the budget.
  void step(bool is_busy);

  /// For use within a task.
  Search& work_space(std::uint32_t worker) { return spaces_[worker].search; }

  void save(Writer& writer) const;
  Status load(Reader& reader);
  void reset();

 private:
  struct alignas(64) Space {
    Search search;
    bool holds_paused;  ///< In a slot: the search is as LongSearch describes it, with no need to replay it.
  };
  struct alignas(64) Block {
    std::int64_t debt;                    ///< Work done beyond its shares so far.
    std::uint32_t quick_turn, slot_turn;  ///< Where in the block the next agent is looked for.
  };
  struct Request {
    Place start;
    Destination destination;
    Vec3 goal;
  };
  /// Searching is deterministic, so the request and the work done are all the state that it needs.
  struct LongSearch {
    bool busy;
    Slot agent;
    Request request;  ///< With no start if it has to be worked out again.
    std::uint32_t work;
    std::uint32_t block_turn;
  };
  struct Demand {
    std::uint32_t block;
    std::uint32_t weight;
    std::int64_t credit;  ///< Its share, and then what is left of it.
    bool needs_slot;
  };
  /// What one task has to work with.
  struct Shift {
    Search& search;
    std::uint32_t worker;
    std::int64_t credit;
    LongSearch* slot = nullptr;

    // What the search's tree is for, if another agent can use it.
    const Chart* chart = nullptr;
    Place end;
    HopId banned = kNoHop;
  };

  std::span<Demand> list_demands(bool& slots_wanted);
  void serve_block(Demand& demand, std::uint32_t worker);
  void serve_slot(std::uint32_t index, std::int64_t credit, std::uint32_t worker);
  void serve_in_turn(Shift& shift, std::uint32_t block, Need need, std::uint32_t& turn);
  void take_order(Slot slot, std::uint32_t worker);
  bool follow_goal(Slot slot, std::uint32_t worker);
  bool move_end(Slot slot, std::uint32_t worker, float& dearness);

  Request request_of(Slot slot) const;
  bool plan(Shift& shift, Slot slot);
  void resume(Shift& shift, Space& space);
  void conclude(Shift& shift, Slot slot, const Request& request, Search::Outcome outcome);
  void accept(Shift& shift, Slot slot, const Request& request, const PolyList& chain, const Search::Leg& leg);
  void refuse(Shift& shift, Slot slot);
  void charge(Shift& shift, std::uint32_t work);

  Core& core_;
  AgentTable& agents_;
  Routes& routes_;
  const Atlas& atlas_;
  std::uint32_t budget_;
  std::uint32_t quick_nodes_;

  std::span<Block> blocks_;
  std::span<LongSearch> slots_;
  std::span<Demand> demands_;
  std::span<Space> spaces_;  ///< One for each worker, and then one for each slot.
};

}  // namespace throng
