#pragma once

#include <cstdint>
#include <span>

#include "agents/routes.hpp"
#include "query/coarse_search.hpp"

namespace throng {

/// Answers the agents' orders, under a budget of work that is dealt out whatever the thread count.
///
/// Each block of agents gets a share by how many of them wait, and serves them in turn with searches of
/// bounded size in its worker's memory. A search that outgrows that moves to one of a few slots, each with
/// room for the whole mesh, where it goes on from step to step. A horde with one goal shares a flow field.
/// If a long queue lasts, those who stand in it get the first stretch of a route, and walk while they wait.
class Planner {
 public:
  Planner(Core& core, Routes& routes, const DynamicNavMesh& navmesh, const NavigationDef& def);

  /// Makes room for the navmesh as it is now, and has the slots work their searches out again.
  Status fit_navmesh();
  /// Follows that after a change that makes their ends stale too. A heavy one leaves the next step half the
  /// budget.
  void navmesh_changed(bool was_heavy);
  void step();

  std::uint32_t budget() const;
  /// Before a change of the ground has a block's agents ask for routes. A block starts a search on any
  /// credit, so without this all of them would start a long one in the same step.
  void stagger(SlotRange slots);

  /// Gives a block its share of this step's work for reconsider().
  void fund_reviews(SlotRange slots);
  enum class Occasion : std::uint8_t { review, barrier };
  /// Changes the front of the agent's route if crowds make another way better.
  void reconsider(Slot slot, std::uint32_t worker, Occasion occasion);
  void prefetch_for_review(Slot slot) const;
  std::span<std::int32_t> review_debts() const { return review_debts_.first(agents_.block_count()); }

  Tolls tolls;

  /// For use within a task.
  AStarSearch& work_space(std::uint32_t worker) { return spaces_[worker].search; }

  void save(Writer& writer) const;
  Status load(Reader& reader);
  void save_field(Writer& writer) const;
  Status load_field(const Container& file);
  void save_backlog(Writer& writer) const;
  Status load_backlog(const Container& file);
  void reset();

 private:
  /// A goal that jumps further than this many metres gets a new route.
  static constexpr float kLongestMend = 4;

  /// Whether a slot's search is as its LongSearch or the FlowField describes it, with no need to replay it.
  enum class Holds : std::uint8_t { nothing, paused, field };
  struct alignas(64) Space {
    AStarSearch search;
    CoarseSearch coarse_search;
    Holds holds;
  };
  struct alignas(64) Block {
    std::int64_t debt;                    ///< Work done beyond its shares so far.
    std::uint32_t quick_turn, slot_turn;  ///< Where in the block the next agent is looked for.
  };
  struct Request {
    NavLocation start;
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
  struct FlowField {
    NavLocation end;  ///< Not found while there is no horde.
    Vec3 goal;
    std::uint32_t work = 0;
    std::uint32_t pause = 0;  ///< Steps until another may start.
    std::uint8_t mesh = 0;
    AreaFilterId filter = AreaFilterId::standard;
  };
  struct Demand {
    std::uint32_t block;
    std::uint32_t weight;
    std::int64_t credit;  ///< Its share, and then what is left of it.
    bool needs_slot;
    BlockMask requests;  ///< Those with a RouteRequest.
  };
  /// What one task has to work with.
  struct PlanTask {
    AStarSearch& search;
    std::uint32_t worker;
    std::int64_t credit;
    LongSearch* slot = nullptr;

    // What the search's tree is for, if another agent can use it.
    const FilteredView* view = nullptr;
    NavLocation end;
    DirectedLinkId banned = kNoDirectedLink;
    float toll_weight = 0;
  };

  std::span<Demand> list_demands(bool& slots_wanted);
  void forgive_debts(std::span<const Demand> demands, std::int64_t work);
  void take_orders(const Demand& demand, const Demand& next, std::uint32_t worker);
  void serve_block(Demand& demand, std::uint32_t worker);
  void serve_slot(std::uint32_t index, std::int64_t credit, std::uint32_t worker);
  void serve_in_turn(PlanTask& task, std::uint32_t block, SearchNeed need, std::uint32_t& turn);
  void halt_at_end_of_corridor(Slot slot);
  void serve_standing(PlanTask& task, SlotRange slots, std::int64_t debt);
  void take_order(Slot slot, std::uint32_t worker);
  bool follow_goal(Slot slot, std::uint32_t worker);
  bool move_end(Slot slot, std::uint32_t worker, float& dearness);

  bool waits_for_search(Slot slot) const;
  void drop_field();
  bool start_field(std::span<const Demand> demands);
  std::uint32_t serve_horde(std::span<const Demand> demands, std::int64_t credit);

  bool reaches_goal(Slot slot) const;
  Request request_of(PlanTask& task, Slot slot);
  std::int32_t review_share() const;
  TollCost tolls_for(Slot slot) const;
  bool plan(PlanTask& task, Slot slot);
  bool give_head_start(PlanTask& task, Slot slot);
  void resume(PlanTask& task, Space& space);
  void conclude(PlanTask& task, Slot slot, const Request& request, AStarSearch::Outcome outcome);
  void accept(PlanTask& task, Slot slot, const Request& request, const PolyList& chain,
              const AStarSearch::Leg& leg);
  void refuse(PlanTask& task, Slot slot);
  void charge(PlanTask& task, std::uint32_t work);

  Core& core_;
  const AgentTable& agents_;
  Routes& routes_;
  const DynamicNavMesh& navmesh_;
  std::uint32_t chosen_budget_;
  std::uint32_t budget_ = 0;  ///< Of this step.
  std::uint32_t quick_nodes_;

  std::span<Block> blocks_;
  std::span<std::int32_t> review_debts_;  ///< By block: work on reconsider() beyond its shares so far.
  std::span<LongSearch> slots_;
  std::span<FlowField> field_;
  /// Steps in a row in which far more have waited than could be served.
  std::span<std::uint32_t> swamped_for_;
  std::span<std::uint8_t> is_busy_;  ///< Whether there has been a heavy change since the last step().
  std::span<Demand> demands_;
  std::span<Space> spaces_;  ///< One for each worker, and then one for each slot.
};

}  // namespace throng
