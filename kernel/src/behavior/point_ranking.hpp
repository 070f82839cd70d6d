// One position query at work. As in Unreal's EQS (Zielinski, "Asking the environment smart questions", Game
// AI Pro, 2013), cheap tests score every point, and lines of sight are then tested from the best point down,
// only until one passes. Unlike there, a measure is not normalised, so a point's score does not depend on the
// other points.
#pragma once

#include "behavior/reservations.hpp"
#include "core/ground_queries.hpp"

namespace throng {

/// Whether each field is within its range.
bool is_valid(const PositionQuery& query);

class PointRanking {
 public:
  /// Spreads and scores the points. Returns false if there was no room for them all. `query` must stay put.
  bool begin(GroundQueries& ground, Slot slot, Vec3 from, const PositionQuery& query, Random random,
             std::uint32_t worker);
  /// The best point that passes and is free, or null. Call it again after more have been reserved.
  const ScoredPoint* best(GroundQueries& ground, const ReservationIndex& taken);
  /// Gives every point its verdict.
  std::span<const ScoredPoint> judge_all(GroundQueries& ground, const ReservationIndex& taken);

 private:
  /// Takes the next few points through the tests that remain.
  void test_more(GroundQueries& ground, const ReservationIndex& taken);

  const PositionQuery* query_;
  Slot slot_;
  std::uint32_t count_;
  std::uint32_t tested_;                 ///< Points from here on have had only the cheap tests.
  std::uint32_t first_;                  ///< All before it have failed.
  ScoredPoint points_[kMaxQueryPoints];  ///< By falling score.
};

}  // namespace throng
