// Finds what is within reach of an agent's senses, before any ray is cast.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "perception/knowledge.hpp"
#include "perception/stimuli.hpp"
#include "perception/target_index.hpp"

namespace throng {

/// An agent about to take its turn.
struct Observer {
  Slot slot;
  const Profile& profile;
  Records records;
  std::uint32_t last_turn;
  /// Above 0, it also looks for agents past this squared distance, because walls hid the nearest.
  float look_beyond;
};

struct ObservationCounts {
  std::uint32_t count = 0;   ///< Of observations.
  std::uint32_t rays = 0;    ///< Of all observations together.
  float unsearched = 0;      ///< The squared distance past which there may be more to see, or 0.
  std::uint16_t unseen = 0;  ///< Agents that were too faint, or above or below its view.
  bool sampled = false;
};

/// All that some profile can notice, in a layer for each faction of agents and for each kind and faction
/// of stimuli. An agent searches only the layers that it can notice. Where that would make many layers, the
/// small ones are mixed, so that a turn's cost does not grow with their number.
class PerceptionIndex {
 public:
  PerceptionIndex(Core& core, const StimulusTable& stimuli, const VisibilityTable& visibility)
      : core_(core), stimuli_(stimuli), visibility_(visibility) {}

  struct Memory {
    TargetIndex agents, stimuli;
  };
  Memory& memory() { return memory_; }

  /// Makes sure that what the profile can notice is indexed from now on.
  void serve(const Profile& profile);

  struct Limits {
    std::uint32_t nearest;  ///< Things that an agent can know.
    std::uint32_t rays;     ///< In one turn; with 0, nothing can block a sense.
    std::uint32_t points;   ///< On one body.
  };
  /// No agent's last turn was more than `longest_wait` ticks ago. That counts only if may_mix_stimuli().
  void rebuild(std::span<const Profile> profiles, const Limits& limits, std::int32_t longest_wait);
  bool may_mix_stimuli() const { return stimuli_.count() > kMostUnmixed; }

  /// `out` has room for kMaxObservations. It changes nothing, so it can be repeated.
  /// It adds to `counts`, which starts empty. Returning them would copy a whole that was just put together,
  /// and stall.
  void observe(const Observer& observer, Observation* out, ObservationCounts& counts) const;

 private:
  class Search;

  /// Up to this many factions, or sorts of stimuli, each has its layer. Beyond that, those do that have more
  /// than one part in so many.
  static constexpr std::uint32_t kMostUnmixed = 8;
  static constexpr std::uint32_t kMaxStimulusLayers = 32;

  struct StimulusLayer {
    Layer layer;
    float sight_range, sound_range;  ///< The greatest among its stimuli.
    std::uint32_t factions;
    bool is_mixed;
    bool is_recent;  ///< Of a mixed one: its stimuli may be news to someone.
  };

  using FactionCounts = std::array<std::uint32_t, kFactionCount>;
  std::uint32_t factions_to_mix(std::span<const Profile> profiles, const FactionCounts& counts,
                                std::size_t total);
  void index_agents(std::span<const Profile> profiles);
  void index_stimuli(std::int32_t longest_wait);

  Core& core_;
  const StimulusTable& stimuli_;
  const VisibilityTable& visibility_;
  Memory memory_;

  std::uint32_t noticed_factions_ = 0;
  std::uint32_t noticed_stimulus_factions_ = 0;
  std::array<float, kFactionCount> reach_{};  ///< Of the profiles that notice each faction's agents.
  float stimulus_reach_ = 0;

  Limits limits_{};
  std::uint32_t present_factions_ = 0, mixed_factions_ = 0;
  std::array<Layer, kFactionCount> agent_layers_;
  Layer mixed_agents_;
  std::array<StimulusLayer, kMaxStimulusLayers> stimulus_layers_;
  std::uint32_t stimulus_layer_count_ = 0;
};

/// The tags of the agents in `factions`, in the work space of `index`.
std::span<const Tag> list_agents(const Core& core, std::uint32_t factions, TargetIndex& index);

}  // namespace throng
