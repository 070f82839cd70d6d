// How well a crowd moved, measured from positions alone. docs/scenes.md defines each metric.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "scene/floor.hpp"
#include "throng/agent.hpp"

namespace throng::samples {

enum class Metric : std::uint8_t {
  arrived_by,
  not_arrived,
  still_by,
  apart_by,
  near_goal,
  overlap_worst,
  overlap_share,
  reversals,
  detour,
  top_speed,
  off_floor,
  jammed,
};
inline constexpr std::size_t kMetricCount = 12;

const char* name_of(Metric metric);

struct Limit {
  Metric metric;
  double most;
};

/// A metric's value, and who did most to make it so large.
struct Measurement {
  double value = 0;
  std::uint32_t agent = 0;
  std::uint64_t tick = 0;
};

struct Metrics {
  std::array<Measurement, kMetricCount> measurements;

  const Measurement& measurement(Metric metric) const {
    return measurements[static_cast<std::size_t>(metric)];
  }
  Measurement& measurement(Metric metric) { return measurements[static_cast<std::size_t>(metric)]; }
  double operator[](Metric metric) const { return measurement(metric).value; }
  bool meets(Limit limit) const { return (*this)[limit.metric] <= limit.most; }
  std::vector<Limit> missed(std::span<const Limit> limits) const;
};

/// What the metrics need to know of an agent.
struct TrackedAgent {
  Body body;
  std::optional<Vec3> goal;
  bool roams = false;
};

/// Takes a run one tick at a time, in memory that does not grow while the agents walk.
class MetricsTracker {
 public:
  /// `floor` is null for open space, and otherwise outlives the tracker.
  MetricsTracker(std::span<const TrackedAgent> walkers, double rate, const Floor* floor);

  /// One more, who is there from the next frame on.
  void add_agent(const TrackedAgent& walker);
  /// Whether an agent's move need not keep to its speed, as when the ground has gone from where it stood.
  using MayJump = std::function<bool(std::uint32_t agent, const Body& body, Vec3 stood)>;
  /// Every walker's position at the next tick, starting with tick 0. NaN marks one that is gone.
  void add_frame(std::span<const Vec3> positions, const MayJump& may_jump = {});
  /// Of the frames so far; there must be at least one.
  Metrics metrics() const;

 private:
  struct Point {
    double x = 0, y = 0, z = 0;
  };
  struct Visit {
    Point at;
    std::uint64_t tick;
  };
  struct Track {
    TrackedAgent walker;
    std::uint64_t first_tick = 0;
    Point start, now;
    Point stride_start, stride;  ///< Strides are three ticks long.
    Point window_start;          ///< Where it was when the jammed share was last taken.
    std::vector<Visit> tail;     ///< All that can still be the last place away from where it ends.
    std::size_t anchor = 0;      ///< In `tail`.
    double walked = 0;
    std::optional<std::uint64_t> arrival;
    std::uint32_t reversals = 0;
    bool present = true;
  };

  void advance(Track& track, std::uint32_t agent, Point to, const MayJump& may_jump);
  void count_reversal(Track& track) const;
  void extend_tail(Track& track) const;
  void sample_overlaps();
  void sample_floor();
  void sample_jams();
  void read_track(const Track& track, std::uint32_t agent, Metrics& metrics) const;

  std::vector<Track> tracks_;
  double rate_;
  const Floor* floor_;
  std::uint64_t tick_ = 0;
  std::uint64_t samples_ = 0, touching_ = 0;  ///< Of one agent each.
  Metrics running_;
};

}  // namespace throng::samples
