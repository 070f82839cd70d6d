#pragma once

#include "behavior/point_ranking.hpp"
#include "bytecode/program.hpp"

namespace throng {

/// The queue of position queries, their answers, and the points that they have reserved.
///
/// Leaves queue queries in the decide phase. At its end the oldest are ranked in parallel, and then take
/// their points one after another, so that no two take the same one.
class PositionQueries {
 public:
  PositionQueries() = default;
  /// Check the arena before using it.
  PositionQueries(Core& core, std::uint32_t per_step);
  bool allocated() const { return core_ != nullptr; }

  // For the task that has the agent's block.
  void start(Slot slot, Node owner, const PositionQuery& query);
  FoundPosition take(Slot slot, Node owner);
  /// Drops the query if it is this node's. A point that it reserved lapses in the usual way.
  void drop(Slot slot, Node owner);

  void step();
  void clear(Slot slot);

  bool has_query(Slot slot) const { return allocated() && marks_[slot].stage != Stage::none; }
  bool is_waiting(Slot slot) const { return allocated() && marks_[slot].stage == Stage::waiting; }
  std::optional<Vec3> reserved(Slot slot) const;
  std::size_t scored_points(Slot slot, std::span<ScoredPoint> out);

  /// It writes nothing while no agent has a query or a point.
  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  enum class Stage : std::uint8_t { none, waiting, found, failed };
  /// What each step reads of every agent.
  struct Mark {
    Stage stage;
    bool holds;  ///< A reservation.
    bool is_idle() const { return stage == Stage::none && !holds; }
  };
  struct Request {
    PositionQuery query;  ///< It stays for scored_points(). Its radius is 0 if there has been none.
    Vec3 from;
    Node owner;
  };
  struct Claim {
    Vec3 point;
    float score;
    float radius;
    std::uint32_t asked;  ///< The tick of the last query.
    double kept_until;    ///< The agent has until then to set off for the point.
  };

  template <typename Visit>
  void for_each_busy(const Visit& visit) const;
  bool still_wants(Slot slot) const;
  void index_reservations(std::size_t more);
  bool rank(PointRanking& ranking, Slot slot, std::uint32_t worker) const;
  void conclude(Slot slot, const ScoredPoint* best);

  Core* core_ = nullptr;
  std::span<Mark> marks_;
  std::span<Request> requests_;
  std::span<Claim> claims_;

  std::span<std::uint64_t> queue_;
  std::span<PointRanking> rankings_;  ///< One for each query of a step.
  ReservationIndex taken_;
};

}  // namespace throng
