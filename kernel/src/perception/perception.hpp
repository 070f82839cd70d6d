#pragma once

#include <cstdint>
#include <span>

#include "core/subsystem.hpp"
#include "perception/knowledge.hpp"
#include "perception/messages.hpp"
#include "perception/observe.hpp"
#include "perception/stimuli.hpp"

namespace throng {

/// The perceive phase and its state. Senses is its public face, and the leaves read it directly.
class Perception final : public Subsystem, public Senses {
 public:
  Perception(Core& core, const SensesDef& def);

  static Perception& of(const Core& core) { return *static_cast<Perception*>(core.perception); }

  Millis now() const { return to_millis(core_.clock().time); }
  /// Not allocated() in a world without profiles.
  const KnowledgeTable& known() const { return known_; }
  /// For an agent that has senses.
  const Profile& profile_at(Slot slot) const {
    return profiles_[static_cast<std::size_t>(columns_.profile[slot]) - 1];
  }
  /// The tick of its last turn, or else of getting its senses; for an agent that has them.
  std::uint32_t last_turn(Slot slot) const { return columns_.last_turn[slot]; }
  /// For the task that has the block of def.source. It can be sensed from the next step on. Returns
  /// false, and counts it, if there is no room.
  bool emit_from_task(const StimulusDef& def, std::uint32_t worker);

  // As the calls of Senses, for the task that has the block of the first argument. The thing must pass
  // validate(), and the range be above 0. They take effect at the start of the next step, but an agent that
  // itself forgets does so at once. Each returns false, and counts it, if this step has no more room.
  bool tell_from_task(Slot speaker, AgentId listener, const KnownThing& thing, std::uint32_t worker);
  bool tell_nearby_from_task(Slot speaker, const KnownThing& thing, float range, std::uint32_t factions,
                             std::uint32_t worker);
  /// With a null `thing` it forgets everything.
  bool forget_from_task(Slot sender, AgentId agent, const KnownThing* thing, std::uint32_t worker);

  Status check(const AgentDef& def) const override;
  void add(Slot slot, const AgentDef& def) override;
  void remove(Slot slot) override;
  void step() override;
  void save(Writer& writer) const override;
  Status load(const Container& file, LoadReport& report) override;
  std::uint64_t fingerprint() const override { return fingerprint_; }

 private:
  friend class Senses;
  class SenseSchedule;

  /// Empty until there is a profile.
  struct Columns {
    std::span<SenseProfileId> profile;
    std::span<Millis> next_turn;         ///< 0 for an agent with no senses.
    std::span<std::uint32_t> last_turn;  ///< A tick.
    std::span<float> look_beyond;        ///< See Observer.
    std::span<std::uint32_t> watcher_count;
  };
  /// Work space for sharing out a limited number of rays.
  struct RayBudget {
    std::span<std::uint8_t> rays_wanted;  ///< By slot; 0 unless the agent waits for rays.
    std::span<std::uint64_t> queue;
    std::span<std::uint32_t> first_ray;  ///< By block.
  };
  struct HostRays {
    SightTester* tester = nullptr;
    std::span<SightRay> rays;
    std::span<std::uint8_t> clear;
  };

  Status allocate_for_profile();
  RayBudget allocate_ray_budget() const;
  Status check_profile(SenseProfileId id) const;
  void assign(Slot slot, SenseProfileId id);
  void schedule(Slot slot, Millis time) { columns_.next_turn[slot] = time != 0 ? time : 1; }
  void take_turns();
  /// The most ticks that any agent has gone without a turn.
  std::int32_t longest_wait() const;
  void save_awareness(Writer& writer) const;
  Status load_awareness(const Container& file);

  bool send(Slot sender, const Message& message, std::uint32_t worker);
  void deliver_messages();
  void tell_now(Slot listener, const Record& hearsay);
  Layer index_listeners(std::uint32_t factions, float reach);
  bool is_wall_between(Slot listener, Slot speaker) const;
  /// Returns how many heard it.
  std::uint32_t shout(const Layer& listeners, const Message& message);

  /// Indexes the agents that the queries can find.
  Result<Layer> index_for(std::span<const AgentQuery> queries, std::size_t counts);

  Core& core_;
  SensesDef def_;
  StimulusTable stimuli_;
  VisibilityTable visibility_;
  MessageQueue messages_;
  PerceptionIndex index_;
  std::span<Profile> profiles_;
  std::uint32_t profile_count_ = 0;
  std::uint64_t fingerprint_ = 0;
  Columns columns_;
  KnowledgeTable known_;
  RayBudget ray_budget_;
  HostRays host_;
};

/// Says which setting is wrong, if any. If the arena fails it may return anything: the world checks.
Result<Subsystem*> make_perception(Core& core, const SensesDef& def);

}  // namespace throng
