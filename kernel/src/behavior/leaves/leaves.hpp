// The built-in game leaves, and what they share. docs/leaves.md describes each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "behavior/leaf_access.hpp"
#include "core/navigator.hpp"
#include "perception/perception.hpp"

namespace throng::leaves {

extern const LeafDef kSees, kHears, kFeels, kRemembers, kEmitStimulus;
extern const LeafDef kMoveTo, kPatrol, kWander, kStop;
extern const LeafDef kChase, kFlee, kFace;

inline constexpr PortDef kSpeedPort = {"speed", ValueType::real, "1",
                                       "Share of the body's speed, above 0, to 1."};

// Every leaf that reads knowledge has these as its first three ports.
inline constexpr PortDef kKindPort = {"kind", ValueType::name, "", "A kind of stimulus; without it, agents."};
inline constexpr PortDef kFactionPort = {"faction", ValueType::integer, "", "Only this faction."};
inline constexpr PortDef kAgentPort = {"agent", ValueType::agent, "", "Only this agent, or what it emitted."};

/// Picks records of knowledge by those three ports.
class KnowledgeFilter {
 public:
  /// Without `kind`, it picks any stimulus if `stimuli` is set, and otherwise any agent.
  explicit KnowledgeFilter(const LeafCall& call, bool stimuli = false)
      : call_(call), known_(Perception::of(LeafAccess::core(call)).known()), stimuli_(stimuli) {}

  /// The most relevant record that the ports and accepts(record) allow, or null.
  template <typename Accepts>
  const Record* find(std::size_t i, const Accepts& accepts) const {
    if (!known_.allocated()) return nullptr;
    for (const Record& record : known_.records(call_.slots()[i])) {
      if (record.stage != Record::Stage::glimpsed && matches(i, record) && accepts(record)) return &record;
    }
    return nullptr;
  }
  const Record* find(std::size_t i) const {
    return find(i, [](const Record& /*record*/) { return true; });
  }

 private:
  enum Port { kind, faction, agent };

  bool matches(std::size_t i, const Record& record) const {
    return (call_.has(kind) ? record.kind == call_.get<Name>(kind, i)
                            : static_cast<bool>(record.kind) == stimuli_) &&
           (!call_.has(faction) || record.faction == call_.get<std::int32_t>(faction, i)) &&
           (!call_.has(agent) || record.source == call_.get<AgentId>(agent, i));
  }

  const LeafCall& call_;
  const KnowledgeTable& known_;
  bool stimuli_;
};

/// Fails the agent because a port has a value that makes no sense.
inline void fail_on_bad_value(LeafCall& call, std::size_t i) {
  LeafAccess::core(call).count(Counter::node_errors, 1, call.worker());
  call.finish(i, false);
}

/// Whether the agent's own orders can move it.
inline bool can_walk(const AgentTable& agents, Slot slot) { return agents.mover[slot] == Mover::crowd; }

/// Picking points is too slow to do for everyone in one tick, so each call serves only a few of those
/// who ask. Who is first changes from tick to tick.
class RequestQueue {
 public:
  void add(std::size_t i) { waiting_[count_++] = static_cast<std::uint8_t>(i); }
  /// Of the `i` that were added, up to `per_step` for each step that the tick stands for.
  std::span<const std::uint8_t> admit(const LeafCall& call, std::size_t per_step) {
    const std::size_t most = per_step * LeafAccess::steps(call);
    if (count_ <= most) return {waiting_, count_};
    const std::size_t first = LeafAccess::core(call).clock().tick * per_step % count_;
    std::rotate(waiting_, waiting_ + first, waiting_ + count_);
    return {waiting_, most};
  }

 private:
  std::uint8_t waiting_[64];
  std::size_t count_ = 0;
};

/// Up to Size requests for one call to the navigator.
template <std::size_t Size>
class PointBatch {
 public:
  PointBatch() {}
  std::size_t size() const { return count_; }
  void add(Slot slot, const WanderDef& def, Random random) {
    std::construct_at(requests_ + count_++, PointRequest{slot, def, random, {}, false});
  }
  std::span<const PointRequest> pick(const LeafCall& call) {
    if (count_ > 0) LeafAccess::core(call).navigator->pick_points({requests_, count_}, call.worker());
    return {requests_, count_};
  }

 private:
  union {  // A request has no default value.
    PointRequest requests_[Size];
  };
  std::size_t count_ = 0;
};

}  // namespace throng::leaves
