#include "scene/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "scene/spatial_hash.hpp"

namespace throng::samples {
namespace {

constexpr double kAtGoal = 0.5;    // Metres.
constexpr double kTouching = 0.1;  // The overlap, as a share of the two radii, that shows.
constexpr double kStill = 0.05;    // Metres that an agent may drift and still count as standing.
constexpr double kBacking = 0.2;   // Metres a second, on both sides of a reversal.
constexpr double kJamSeconds = 5;
constexpr std::uint64_t kStrideTicks = 3;
constexpr std::uint64_t kSampleTicks = 5;

/// To the four decimals of a tracks file, so that metrics worked out from that file are the same.
double rounded(float value) { return std::nearbyint(static_cast<double>(value) * 1e4) / 1e4; }

double flat_length(double x, double z) { return std::sqrt(x * x + z * z); }
double flat_distance(const auto& a, const auto& b) { return flat_length(a.x - b.x, a.z - b.z); }

void keep_larger(Measurement& measurement, const Measurement& candidate) {
  if (candidate.value > measurement.value) measurement = candidate;
}

}  // namespace

const char* name_of(Metric metric) {
  constexpr const char* kNames[kMetricCount] = {"arrived_by", "not_arrived",   "still_by",      "apart_by",
                                                "near_goal",  "overlap_worst", "overlap_share", "reversals",
                                                "detour",     "top_speed",     "off_floor",     "jammed"};
  return kNames[static_cast<std::size_t>(metric)];
}

std::vector<Limit> Metrics::missed(std::span<const Limit> limits) const {
  std::vector<Limit> missed;
  for (const Limit& limit : limits) {
    if (!meets(limit)) missed.push_back(limit);
  }
  return missed;
}

MetricsTracker::MetricsTracker(std::span<const TrackedAgent> walkers, double rate, const Floor* floor)
    : rate_(rate), floor_(floor) {
  for (const TrackedAgent& walker : walkers) add_agent(walker);
}

void MetricsTracker::add_agent(const TrackedAgent& walker) {
  tracks_.push_back({.walker = walker, .first_tick = tick_});
}

void MetricsTracker::add_frame(std::span<const Vec3> positions, const MayJump& may_jump) {
  for (std::uint32_t agent = 0; agent < tracks_.size(); ++agent) {
    const Vec3 at = positions[agent];
    Track& track = tracks_[agent];
    track.present = track.present && !std::isnan(at.x);
    if (track.present) advance(track, agent, {rounded(at.x), rounded(at.y), rounded(at.z)}, may_jump);
  }
  if (tick_ % kSampleTicks == 0) {
    samples_ += std::ranges::count(tracks_, true, &Track::present);
    sample_overlaps();
    if (floor_ != nullptr) sample_floor();
  }
  if (tick_ % static_cast<std::uint64_t>(std::ceil(kJamSeconds * rate_)) == 0) sample_jams();
  ++tick_;
}

void MetricsTracker::advance(Track& track, std::uint32_t agent, Point to, const MayJump& may_jump) {
  if (tick_ == track.first_tick) track.start = track.now = track.stride_start = to;
  const double moved = flat_distance(track.now, to);
  const Body& body = track.walker.body;
  const std::optional<Vec3>& goal = track.walker.goal;
  const Vec3 stood{static_cast<float>(track.now.x), static_cast<float>(track.now.y),
                   static_cast<float>(track.now.z)};
  track.now = to;
  track.walked += moved;
  if (body.mover != Mover::host && body.speed > 0) {
    const Measurement speed{moved * rate_ / body.speed, agent, tick_};
    if (speed.value > running_[Metric::top_speed] && !(may_jump && may_jump(agent, body, stood)))
      running_.measurement(Metric::top_speed) = speed;
  }
  if (goal && !track.arrival && flat_distance(to, *goal) <= kAtGoal) track.arrival = tick_;
  if (tick_ % kStrideTicks == 0) count_reversal(track);
  extend_tail(track);
}

void MetricsTracker::count_reversal(Track& track) const {
  const Point before = track.stride;
  const Point stride{track.now.x - track.stride_start.x, 0, track.now.z - track.stride_start.z};
  const double least = kBacking * kStrideTicks / rate_;
  track.reversals += before.x * stride.x + before.z * stride.z < 0 &&
                     flat_length(before.x, before.z) > least && flat_length(stride.x, stride.z) > least;
  track.stride = stride;
  track.stride_start = track.now;
}

void MetricsTracker::extend_tail(Track& track) const {
  std::vector<Visit>& tail = track.tail;
  if (!tail.empty() && flat_distance(tail.back().at, track.now) == 0) {
    tail.back().tick = tick_;
    return;
  }
  // Of two places more than 2 kStill apart, one is away from the end, so nothing before them matters.
  if (!tail.empty() && flat_distance(tail[track.anchor].at, track.now) > 2 * kStill) {
    tail.erase(tail.begin(), tail.begin() + static_cast<std::ptrdiff_t>(track.anchor));
    track.anchor = tail.size();
  }
  tail.push_back({track.now, tick_});
}

void MetricsTracker::sample_overlaps() {
  SpatialHash grid(tracks_.size());
  std::vector<bool> touches(tracks_.size());
  for (std::uint32_t agent = 0; agent < tracks_.size(); ++agent) {
    const Track& track = tracks_[agent];
    if (!track.present) continue;
    const Body& body = track.walker.body;
    grid.for_each_near(track.now.x, track.now.z, body.radius, [&](std::uint32_t index) {
      const Track& other = tracks_[index];
      const Body& other_body = other.walker.body;
      const bool ghosts = (body.avoids & other_body.layers) == 0 && (other_body.avoids & body.layers) == 0;
      const double depth = 1 - flat_distance(track.now, other.now) / (body.radius + other_body.radius);
      if (depth <= 0 || ghosts || std::abs(track.now.y - other.now.y) >= body.height) return;
      keep_larger(running_.measurement(Metric::overlap_worst), {depth, agent, tick_});
      if (depth <= kTouching) return;
      touches[agent] = touches[index] = true;
      running_.measurement(Metric::apart_by) = {static_cast<double>(tick_) / rate_, agent, tick_};
    });
    grid.add(agent, track.now.x, track.now.z, body.radius);
  }
  touching_ += std::count(touches.begin(), touches.end(), true);
}

void MetricsTracker::sample_floor() {
  Measurement& off_floor = running_.measurement(Metric::off_floor);
  for (std::uint32_t agent = 0; agent < tracks_.size(); ++agent) {
    const Track& track = tracks_[agent];
    if (!track.present || track.walker.body.mover == Mover::host) continue;
    if (floor_->holds(track.now.x, track.now.y, track.now.z)) continue;
    if (off_floor.value == 0) off_floor = {0, agent, tick_};
    ++off_floor.value;
  }
}

void MetricsTracker::sample_jams() {
  Measurement jammed{0, 0, tick_};
  double roamers = 0;
  for (std::uint32_t agent = 0; agent < tracks_.size(); ++agent) {
    Track& track = tracks_[agent];
    const double walked = flat_distance(std::exchange(track.window_start, track.now), track.now);
    if (!track.present || !track.walker.roams ||
        static_cast<double>(tick_ - track.first_tick) < kJamSeconds * rate_)
      continue;
    ++roamers;
    if (walked < track.walker.body.speed * kJamSeconds / 3) jammed = {jammed.value + 1, agent, tick_};
  }
  jammed.value /= std::max(roamers, 1.0);
  running_.measurement(Metric::jammed) = jammed;
}

void MetricsTracker::read_track(const Track& track, std::uint32_t agent, Metrics& metrics) const {
  const std::uint64_t last = tick_ - 1;
  const auto at_tick = [&](std::uint64_t tick) {
    return Measurement{static_cast<double>(tick) / rate_, agent, tick};
  };
  const auto away = std::find_if(track.tail.rbegin(), track.tail.rend(), [&](const Visit& visit) {
    return flat_distance(visit.at, track.now) > kStill;
  });
  if (away != track.tail.rend()) keep_larger(metrics.measurement(Metric::still_by), at_tick(away->tick));
  keep_larger(metrics.measurement(Metric::reversals), {static_cast<double>(track.reversals), agent, last});
  if (!track.walker.goal) return;

  const Measurement never{std::numeric_limits<double>::infinity(), agent, last};
  keep_larger(metrics.measurement(Metric::arrived_by), track.arrival ? at_tick(*track.arrival) : never);
  if (!track.arrival)
    metrics.measurement(Metric::not_arrived) = {metrics[Metric::not_arrived] + 1, agent, last};
  const Vec3 goal = *track.walker.goal;
  keep_larger(metrics.measurement(Metric::near_goal), {flat_distance(track.now, goal), agent, last});
  const double straight = flat_distance(track.start, goal);
  if (straight > 0) keep_larger(metrics.measurement(Metric::detour), {track.walked / straight, agent, last});
}

Metrics MetricsTracker::metrics() const {
  Metrics metrics = running_;
  double reversals = 0;
  for (std::uint32_t agent = 0; agent < tracks_.size(); ++agent) {
    read_track(tracks_[agent], agent, metrics);
    reversals += tracks_[agent].reversals;
  }
  const double agents = std::max(1.0, static_cast<double>(tracks_.size()));
  metrics.measurement(Metric::reversals).value = reversals / agents;
  Measurement& share = metrics.measurement(Metric::overlap_share) =
      metrics.measurement(Metric::overlap_worst);
  share.value = static_cast<double>(touching_) / std::max(1.0, static_cast<double>(samples_));
  if (std::ranges::none_of(tracks_, [](const Track& track) { return track.walker.goal.has_value(); })) {
    metrics.measurement(Metric::detour).value = 1;
  }
  return metrics;
}

}  // namespace throng::samples
