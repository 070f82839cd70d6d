// The built-in game leaves, and what they share. docs/leaves.md describes each. They reach the world only
// through LeafCall, as a game's own leaves do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "base/bits.hpp"
#include "base/math.hpp"
#include "throng/leaf.hpp"

namespace throng::leaves {

extern const LeafDef kSees, kHears, kFeels, kRemembers, kSuspects, kLocate, kEmitStimulus, kTell, kForget;
extern const LeafDef kMoveTo, kPatrol, kWander, kStop;
extern const LeafDef kChase, kFlee, kFace;
extern const LeafDef kFindPosition, kTakeCover, kFlank, kSearch;

inline constexpr PortDef kSpeedPort = {"speed", ValueType::real, "1",
                                       "Share of the body's speed, above 0, to 1."};

/// Where eyes are, as a share of the body's height.
inline constexpr float kEyeShare = 0.9F;

// Every leaf that reads knowledge has these as its first three ports.
inline constexpr PortDef kKindPort = {"kind", ValueType::name, "", "A kind of stimulus; without it, agents."};
inline constexpr PortDef kFactionPort = {"faction", ValueType::integer, "", "Only this faction."};
inline constexpr PortDef kAgentPort = {"agent", ValueType::agent, "", "Only this agent, or what it emitted."};

/// Of a faction that does not exist, none.
inline std::uint32_t faction_mask(std::int32_t faction) {
  return faction >= 0 && faction < 32 ? 1U << faction : 0;
}

/// What those three ports ask for.
inline KnownFilter filter_of(const LeafCall& call, std::size_t i) {
  enum Port { kind, faction, agent };
  KnownFilter filter;
  if (call.has(kind)) filter.kind = call.get<Name>(kind, i);
  if (call.has(faction)) filter.factions = faction_mask(call.get<std::int32_t>(faction, i));
  if (call.has(agent)) filter.source = call.get<AgentId>(agent, i);
  return filter;
}

/// The thing that each of a call's agents acts on.
class Subjects {
 public:
  /// Those that the first three ports choose.
  explicit Subjects(const LeafCall& call, std::uint64_t who = ~std::uint64_t{0})
      : Subjects(call, who, false, [&](std::size_t i) { return filter_of(call, i); }) {}
  /// filter_for(i) adds to those ports. `more_varies` says whether what it adds differs between agents.
  template <typename FilterFor>
  Subjects(const LeafCall& call, std::uint64_t who, bool more_varies, const FilterFor& filter_for) {
    if (who == 0) return;
    if (!more_varies && !call.varies(0) && !call.varies(1) && !call.varies(2)) {
      found_ = call.recall(who, filter_for(0), places_);
      return;
    }
    for (const std::size_t i : SetBits(who)) {
      if (i < call.size()) found_ |= call.recall(std::uint64_t{1} << i, filter_for(i), places_);
    }
  }
  /// None, if the tree gives the port `place` instead.
  static Subjects unless(const LeafCall& call, std::size_t place) {
    return Subjects(call, call.has(place) ? 0 : ~std::uint64_t{0});
  }

  std::uint64_t found() const { return found_; }
  const KnownPlace* operator[](std::size_t i) const { return (found_ >> i & 1) != 0 ? &places_[i] : nullptr; }

 private:
  union {  // Left uninitialised.
    KnownPlace places_[64];
  };
  std::uint64_t found_ = 0;
};

/// The `place` port if the tree gives it, or else the subject's last known position. A place that is out of
/// range is counted as an error, and gives none.
inline std::optional<Vec3> locate(LeafCall& call, const Subjects& subjects, std::size_t place,
                                  std::size_t i) {
  if (!call.has(place)) return subjects[i] != nullptr ? std::optional(subjects[i]->position) : std::nullopt;
  const auto position = call.get<Vec3>(place, i);
  if (in_range(position)) return position;
  call.fail_on_bad_value(i);
  call.set_outcome(i, Outcome::running);
  return std::nullopt;
}

/// Whether the agent's own orders can move it.
inline bool can_walk(LeafAgent agent) { return agent.mover() == Mover::crowd; }

/// For an agent whose move order has ended.
inline bool got_there(LeafAgent agent) {
  return agent.status() == AgentStatus::arrived || agent.status() == AgentStatus::crowded_out;
}

/// Ends the leaf, and the walk that it ordered.
inline void stop_and_finish(LeafCall& call, std::size_t i, bool success) {
  if (call.owns_movement(i)) call.stop(i);
  call.finish(i, success);
}

/// Rounded to the nearest. It wraps, so compare two only by their difference.
inline std::uint32_t in_milliseconds(double seconds) {
  return static_cast<std::uint32_t>((static_cast<std::uint64_t>(seconds * 2000) + 1) >> 1);
}

/// Picking points is too slow to do for everyone in one tick, so each call serves only a few of those
/// who ask. Who is first changes from tick to tick.
class RequestQueue {
 public:
  void add(std::size_t i) { waiting_[count_++] = static_cast<std::uint8_t>(i); }
  /// Of the `i` that were added, up to `per_step` for each step that the tick stands for.
  std::span<const std::uint8_t> admit(const LeafCall& call, std::size_t per_step) {
    if (count_ <= per_step || count_ <= per_step * call.steps()) return {waiting_, count_};
    std::rotate(waiting_, waiting_ + call.tick() * per_step % count_, waiting_ + count_);
    return {waiting_, per_step * call.steps()};
  }

 private:
  std::uint8_t waiting_[64];
  std::size_t count_ = 0;
};

}  // namespace throng::leaves
