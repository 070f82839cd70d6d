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
  std::uint32_t unseen = 0;  ///< Agents that were too faint, or above or below its view.
  float unsearched = 0;      ///< The squared distance past which there may be more to see, or 0.
  bool sampled = false;
};

/// All that some profile can notice, in a layer for each faction of agents and for each kind and faction
/// of stimuli. An agent searches only the layers that it can notice.
class PerceptionIndex {
 public:
  PerceptionIndex(const Core& core, const StimulusTable& stimuli, const VisibilityTable& visibility)
      : core_(core), stimuli_(stimuli), visibility_(visibility) {}

  struct Memory {
    TargetIndex agents, stimuli;
    struct StimulusLayer {
      Layer layer;
      float sight_range, sound_range;  ///< The greatest among its stimuli.
      std::uint8_t faction;
    };
    std::span<StimulusLayer> stimulus_layers;
  };
  Memory& memory() { return memory_; }

  /// Makes sure that what the profile can notice is indexed from now on.
  void serve(const Profile& profile);
  /// `most_rays` is for one turn; with 0, nothing can block a sense. `most_points` is for one body.
  void rebuild(std::uint32_t nearest, std::uint32_t most_rays, std::uint32_t most_points);

  /// `out` has room for kMaxObservations. It changes nothing, so it can be repeated.
  ObservationCounts observe(const Observer& observer, Observation* out) const;

 private:
  class Search;
  void index_agents();
  void index_stimuli();

  const Core& core_;
  const StimulusTable& stimuli_;
  const VisibilityTable& visibility_;
  Memory memory_;

  std::uint32_t noticed_factions_ = 0;
  std::uint32_t noticed_stimulus_factions_ = 0;
  std::array<float, kFactionCount> reach_{};  ///< Of the profiles that notice each faction's agents.
  float stimulus_reach_ = 0;

  std::uint32_t nearest_ = 0;
  std::uint32_t most_rays_ = 0;
  std::uint32_t most_points_ = 1;
  std::uint32_t present_factions_ = 0;
  std::array<Layer, kFactionCount> agent_layers_;
  std::uint32_t stimulus_layer_count_ = 0;
};

/// The tags of the agents in `factions`, in the work space of `index`.
std::span<const Tag> list_agents(const Core& core, std::uint32_t factions, TargetIndex& index);

}  // namespace throng
