// What an agent makes of its neighbours.
//
// Large results are filled in place, because GCC would copy a returned one with a slow string instruction.
#pragma once

#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {

/// What others see of an agent.
struct AgentLanes {
  Vectors position, velocity, heading;
  Floats radius, inverse_mass;
  AvoidanceState state;
  Mask standing;
};

template <typename Locate>
THRONG_ALWAYS_INLINE AgentLanes load_agent(const Locate& agent_of) {
  const Motion<Floats> motion = motion_of(agent_of);
  const Intent<Floats> intent = intent_of(agent_of);
  return {{motion.x, motion.z},        {motion.velocity_x, motion.velocity_z},
          unpack_unit(intent.heading), intent.radius,
          intent.inverse_mass,         unpack_state(intent.state),
          as_ints(intent.heading) == 0};
}

/// One neighbour a lane, as its agent sees it.
struct Neighbor {
  Vectors offset, velocity;
  Floats distance_squared, contact, inverse_mass;
  Floats lag;         ///< See lag_of.
  Floats share;       ///< The part of a dodge or a push that falls to the agent.
  Floats opposition;  ///< What it passes on if it is in the way; up to 1.
  Mask present, standing;
};

/// From -1 to 1 times the square of their contact: how far an agent is behind one who goes the same way.
THRONG_ALWAYS_INLINE Floats lag_of(const AgentLanes& self, const AgentLanes& other) {
  const Vectors offset = other.position - self.position;
  const Floats contact = self.radius + other.radius;
  const Floats whole = contact * contact;
  const Floats squeezed = max(whole - dot(offset, offset), 0.0F);
  const Floats crossing = min(1.0F - dot(self.heading, other.heading), 1.0F);
  const Floats deference =
      whole * (crossing * kCrossingDeference + kLeastDeference) + squeezed * kSqueezedDeference;
  const Floats most = keep(!(self.standing | other.standing), min(deference, whole * kMostDeference));
  return clamp(dot(offset, self.heading + other.heading) * (contact * kDeferenceGain), -most, most);
}

/// The one behind yields more. So pressure does not build up along a queue, and those at its head do not lock
/// into an arch across a door. `entry` is as in Neighbors.
THRONG_ALWAYS_INLINE void share_out(Floats inverse_mass, Ints entry, Neighbor& other) {
  const Floats whole = other.contact * other.contact;
  const Floats own = inverse_mass * (whole + other.lag);
  const Mask one_sided = (entry & Neighbors::kOneSided) > 0;
  other.share = own / (own + keep(!one_sided, other.inverse_mass * (whole - other.lag)) + kTiny);
  other.present = entry < Neighbors::kAbsent;
}

/// Those who meet bear right, and those behind them follow suit, which forms lanes. Two who face each
/// other only because they are turning into one door are not opposed, so a queue stays centred on it.
THRONG_ALWAYS_INLINE Floats opposition_from(const AgentLanes& self, const AgentLanes& other) {
  const Mask bound_apart = abs(to_floats(self.state.course - other.state.course)) > kSameCourse * 0x1p30F;
  const Floats opposed = keep(bound_apart, min(dot(self.heading, other.heading) * -kOpposedGain, 1.0F));
  // ORCA has no side to choose when a body that never yields is dead ahead.
  const Mask dead_ahead =
      (other.inverse_mass == 0.0F) &
      (abs(cross(self.heading, other.position - self.position)) < self.radius * kDeadAhead);
  const Floats passed_on =
      keep(!(self.state.arrives | other.state.arrives), other.state.opposition * kContagion);
  return max(keep(dead_ahead, Floats(kDeadAheadOpposition)), max(opposed, passed_on));
}

THRONG_ALWAYS_INLINE void load_neighbor(const AgentLanes& self, const AgentLanes& other, Neighbor& seen) {
  const Vectors offset = other.position - self.position;
  assign(seen.offset, offset);
  assign(seen.velocity, other.velocity);
  seen.distance_squared = dot(offset, offset);
  seen.contact = self.radius + other.radius;
  seen.lag = lag_of(self, other);
  seen.inverse_mass = other.inverse_mass;
  seen.opposition = opposition_from(self, other);
  seen.standing = other.standing & !other.state.nears_corner;  // One who waits its turn is in a queue.
}

/// All its neighbours in sum.
struct NeighborSummary {
  Floats opposition;  ///< How much of its preferred speed oncoming traffic hinders.
  Ints contacts;
  Mask may_touch;  ///< Whether any could come to touch it before its next dodge.
};

THRONG_ALWAYS_INLINE void summarize_neighbors(const Neighbor* others, std::uint32_t count,
                                              const AgentLanes& self, Floats speed, Floats preferred_speed,
                                              NeighborSummary& summary) {
  const Vectors heading{self.heading.x, self.heading.z};
  const Floats margin = speed * static_cast<float>(kDodgePeriod);  // For changes of course.
  summary.may_touch = mask_from_bits(0);
  summary.opposition = 0.0F;
  summary.contacts = 0;
  if (count >= kCompany) {
    const Neighbor& last = others[kCompany - 1];
    const Floats within = last.contact * kCompanyWithin;
    summary.contacts =
        select(last.present & (last.distance_squared < within * within), Ints(in_company), Ints(0));
  }
  for (std::uint32_t row = 0; row < count; ++row) {
    const Neighbor& other = others[row];
    const Floats ahead = dot(other.offset, heading);
    const Mask in_way =
        other.present & (ahead > 0.0F) &
        (abs(cross(heading, other.offset)) < other.contact * kInWayWidth + ahead * kInWayWidening);
    const Floats slower = (preferred_speed - dot(other.velocity, heading)) * kSlowerGain;
    const Floats per_contact = 1.0F / (other.contact + kTiny);
    const Floats nearness = min(kSwerveRange - ahead * per_contact, 1.0F);
    const Floats duty = min(other.share * 2.0F, 1.0F);
    const Floats hindrance = keep(in_way, clamp(slower, 0.0F, preferred_speed) * nearness * duty);
    summary.opposition = max(summary.opposition, hindrance * other.opposition);

    const Floats closeness = other.distance_squared * per_contact * per_contact;
    const Ints kind = select(other.standing, Ints(touches_stander), Ints(behind_walker));
    summary.contacts = summary.contacts | select(in_way & (closeness < 2.0F), kind, Ints(0));
    const Vectors later = other.offset + (other.velocity - self.velocity) * static_cast<float>(kDodgePeriod);
    const Floats within = other.contact + margin;
    summary.may_touch = summary.may_touch |
                        (other.present & (min(other.distance_squared, dot(later, later)) < within * within));
  }
}

}  // namespace throng::THRONG_LANES
