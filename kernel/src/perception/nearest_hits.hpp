// Two ways to keep the nearest of the hits that a search meets, by distance and then by tag.
#pragma once

#include <bit>

#include "perception/scan.hpp"
#include "perception/stimulus.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

/// Keys are in the order of their hits, since no squared distance is negative.
inline std::uint64_t key_of(Hit hit) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(hit.distance_squared)} << 32 | hit.tag;
}
inline Hit hit_of(std::uint64_t key) {
  return {std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32)), static_cast<Tag>(key)};
}

/// A min/max chain in registers, with no branch. It takes no filter.
class FewHits {
 public:
  static constexpr std::uint32_t kMost = 4;

  explicit FewHits(const NearestSearch& search) : out_(search.hits) {}

  void insert(Hit hit) {
    std::uint64_t key = key_of(hit);
    const auto sort_in = [&](std::uint64_t& held) {
      const std::uint64_t swap = (held ^ key) & (0 - std::uint64_t{key < held});
      held ^= swap;
      key ^= swap;
    };
    sort_in(keys_[0]);
    sort_in(keys_[1]);
    sort_in(keys_[2]);
    sort_in(keys_[3]);
    ++met_;
  }
  bool is_full() const { return met_ >= out_.size(); }
  /// The squared distance, `most` or less, past which no hit can get in.
  float bound(float most) const {
    const float worst = hit_of(keys_[kMost - 1]).distance_squared;
    return worst < most ? worst : most;
  }
  /// Writes the hits, and returns how many.
  std::uint32_t finish() const {
    for (std::uint32_t place = 0; place < kMost; ++place) {
      if (place < out_.size()) out_[place] = hit_of(keys_[place]);
    }
    return is_full() ? static_cast<std::uint32_t>(out_.size()) : met_;
  }

 private:
  static constexpr std::uint64_t kNone = std::uint64_t{0x7F800000} << 32;  ///< At infinity.

  const std::span<Hit>& out_;  ///< A copy would stall, since the caller has just put it together.
  std::uint64_t keys_[kMost] = {kNone, kNone, kNone, kNone};
  std::uint32_t met_ = 0;
};

/// An insertion sort into the search's own list.
class ManyHits {
 public:
  explicit ManyHits(const NearestSearch& search) : hits_(search.hits), filter_(search.filter) {}

  void insert(Hit hit) {
    if (is_full() && !nearer(hit, hits_.back())) return;
    std::uint32_t place = count_;
    if (filter_ != nullptr) {
      if (!accepts(hit)) return;
      if (filter_->one_of_each) place = place_of_like(hit);
      if (place < count_ && !nearer(hit, hits_[place])) return;
    }
    if (place == count_) place = is_full() ? count_ - 1 : count_++;
    for (; place > 0 && nearer(hit, hits_[place - 1]); --place) hits_[place] = hits_[place - 1];
    hits_[place] = hit;
  }
  bool is_full() const { return count_ == hits_.size(); }
  float bound(float most) const { return is_full() ? hits_.back().distance_squared : most; }
  std::uint32_t finish() const { return count_; }

 private:
  static bool nearer(Hit a, Hit b) { return key_of(a) < key_of(b); }

  bool accepts(Hit hit) const {
    const StimulusFilter& filter = *filter_;
    const Stimulus& stimulus = filter.stimuli[index_in_tag(hit.tag)];
    return (stimulus.senses & filter.sense) != 0 && since(filter.last_turn, stimulus.last_tick) > 0 &&
           hit.distance_squared <= stimulus.range * stimulus.range && stimulus.source != filter.agent &&
           (!filter.only_news || since(filter.last_turn, stimulus.first_tick) > 0);
  }

  /// The place of the hit that has this one's kind and faction, or the count.
  std::uint32_t place_of_like(Hit hit) const {
    const Stimulus& stimulus = filter_->stimuli[index_in_tag(hit.tag)];
    std::uint32_t found = count_;
    for (std::uint32_t place = 0; place < count_; ++place) {
      const Stimulus& other = filter_->stimuli[index_in_tag(hits_[place].tag)];
      if (other.kind == stimulus.kind && other.faction == stimulus.faction) found = place;
    }
    return found;
  }

  std::span<Hit> hits_;
  const StimulusFilter* filter_;
  std::uint32_t count_ = 0;
};

}  // namespace throng::THRONG_LANES
