// Velocities that keep clear of neighbours and walls: ORCA (van den Berg, Guy, Lin and Manocha 2011,
// "Reciprocal n-body collision avoidance"), with masks in place of branches.
#include <bit>

#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

constexpr float kNoConstraint = -1e9F;

struct Agent {
  Vectors position, velocity, heading;
  Floats radius, give;
  Mood mood;
  Mask standing;
};

template <typename Locate>
[[gnu::always_inline]] inline Agent load_agent(Locate walker) {
  const Quad motion = load_records([&](std::uint32_t lane) { return &walker(lane)->motion; });
  const Quad intent = load_records([&](std::uint32_t lane) { return &walker(lane)->intent; });
  return {{motion.a, motion.b},  {motion.c, motion.d},  unpack_unit(intent.c), intent.a, intent.b,
          unpack_mood(intent.d), as_ints(intent.c) == 0};
}

/// One neighbour a lane, as its agent sees it.
struct Encounter {
  Vectors offset, velocity;
  Floats distance_squared, contact;
  Floats share;       ///< The part of a dodge or a push that falls to the agent.
  Floats opposition;  ///< What it passes on if it is in the way; up to 1.
  Mask present, standing, worth_passing;
};

/// Of two who go the same way, the one behind yields more. So pressure does not build up along a queue,
/// and those at its head do not lock into an arch across a door.
[[gnu::always_inline]] inline Floats share_of(const Agent& self, const Agent& other, Mask one_sided) {
  const Floats contact = self.radius + other.radius;
  const Floats most = keep(!(self.standing | other.standing), contact * kMostDeference);
  const Floats behind =
      clamp(dot(other.position - self.position, self.heading + other.heading) * kDeferenceGain, -most, most);
  const Floats own_give = self.give * (contact + behind);
  return own_give / (own_give + keep(!one_sided, other.give * (contact - behind)) + kTiny);
}

/// Those who meet bear right, and those behind them follow suit, which forms lanes. Two who face each
/// other only because they are turning into one door are not opposed, so a queue stays centred on it.
[[gnu::always_inline]] inline Floats opposition_from(const Agent& self, const Agent& other) {
  const Mask bound_apart = abs(to_floats(self.mood.course - other.mood.course)) > kSameCourse * 0x1p30F;
  const Floats opposed = keep(bound_apart, min(dot(self.heading, other.heading) * -kOpposedGain, 1.0F));
  return max(opposed, other.mood.opposition * kContagion);
}

/// It fills `seen` in place, because GCC would copy a returned one with a slow string instruction.
[[gnu::always_inline]] inline void meet(const Agent& self, const Walker* walkers, std::int32_t* entries,
                                        Encounter& seen) {
  const Agent other =
      load_agent([&](std::uint32_t lane) { return walkers + (entries[lane] & NeighborGroup::kRankMask); });
  const Ints entry = load(entries);
  const Vectors offset = other.position - self.position;
  const Floats share = share_of(self, other, entry > NeighborGroup::kRankMask);
  store(entries, entry | (to_ints(share * NeighborGroup::kWholeShare + 0.5F) << NeighborGroup::kShareShift));
  seen.offset = offset;
  seen.velocity = other.velocity;
  seen.distance_squared = dot(offset, offset);
  seen.contact = self.radius + other.radius;
  seen.share = share;
  seen.opposition = opposition_from(self, other);
  seen.present = entry < NeighborGroup::kAbsent;
  seen.standing = other.standing;
  seen.worth_passing = other.standing | !(self.mood.nears_corner | other.mood.nears_corner);
}

/// The velocities with which an agent does its share of not meeting the other within the horizon.
[[gnu::always_inline]] inline HalfPlane keep_clear(Vectors velocity, const Encounter& other) {
  const Vectors offset = other.offset;
  const Vectors closing = velocity - other.velocity;
  const Floats contact = other.contact;
  const Floats tangent_squared = other.distance_squared - contact * contact;
  const Mask overlapping = tangent_squared <= 0.0F;

  const Floats rate = select(overlapping, kPartingRate, Floats(kPerHorizon));
  const Vectors from_cap = closing - offset * rate;
  const Floats from_cap_squared = dot(from_cap, from_cap);
  const Floats along = dot(from_cap, offset);
  const Mask at_cap = overlapping | ((along < 0.0F) & (along * along > contact * contact * from_cap_squared));

  // The nearest edge of the velocity obstacle is its round cap or one of its two legs; both cases
  // need one root and one division, so they share them.
  const Floats root = sqrt(select(at_cap, from_cap_squared, tangent_squared));
  const Floats side = select(cross(offset, from_cap) >= 0.0F, root, -root);
  const Vectors leg_normal = right_of(offset) * side - offset * contact;
  const Vectors normal =
      select(at_cap, from_cap, leg_normal) * (1.0F / (select(at_cap, root, other.distance_squared) + kTiny));
  const Floats change = select(at_cap, contact * rate - root, -dot(closing, normal));
  return {normal, select(other.present, dot(velocity, normal) + change * other.share, kNoConstraint)};
}

/// The velocity nearest to `preferred` within all planes. A plane that cannot be met along with those
/// before it is relaxed: they come in order of urgency, and separation mends the rest.
Vectors solve(HalfPlane* planes, std::uint32_t count, Vectors preferred, Floats speed) {
  Vectors best = preferred;
  for (std::uint32_t index = 0; index < count; ++index) {
    HalfPlane& plane = planes[index];
    const Floats present = dot(best, plane.normal);
    const Mask violated = present < plane.offset;
    if (!any(violated)) continue;

    const Floats offset = min(plane.offset, speed);
    const Vectors along = right_of(plane.normal);
    Floats high = sqrt(max(speed * speed - offset * offset, 0.0F));
    Floats low = -high;
    for (const HalfPlane* earlier = planes; earlier < &plane; ++earlier) {
      const Floats slope = dot(along, earlier->normal);
      const Mask rising = slope >= 0.0F;
      const Floats bound = (earlier->offset - offset * dot(plane.normal, earlier->normal)) /
                           (slope + select(rising, 1e-5F, Floats(-1e-5F)));
      low = max(low, select(rising, bound, kNoConstraint));
      high = min(high, select(rising, -kNoConstraint, bound));
    }
    const Mask met = violated & (low <= high);
    best = select(met, plane.normal * offset + along * clamp(dot(preferred, along), low, high), best);
    plane.offset = select(met, offset, min(plane.offset, present));
  }
  return best;
}

/// What an agent makes of its neighbours, beside the planes.
struct Outlook {
  Floats opposition = 0.0F;  ///< This and the next are speeds: how much of its pace each cause hinders.
  Floats passing = 0.0F;
  Floats overlaps = 0.0F;
  Ints contacts = 0;
  Ints within_touch = 0;  ///< How many of the nearest it takes to include all who could touch it.
};

Outlook look_round(const Encounter* others, std::uint32_t count, Vectors heading, Floats pace,
                   Floats touch_margin) {
  Outlook outlook;
  for (std::uint32_t row = 0; row < count; ++row) {
    const Encounter& other = others[row];
    const Floats ahead = dot(other.offset, heading);
    const Mask in_way =
        other.present & (ahead > 0.0F) &
        (abs(cross(heading, other.offset)) < other.contact * kInWayWidth + ahead * kInWayWidening);
    const Floats slower = (pace - dot(other.velocity, heading)) * kSlowerGain;
    const Floats per_contact = 1.0F / (other.contact + kTiny);
    const Floats nearness = min(kSwerveRange - ahead * per_contact, 1.0F);
    const Floats duty = min(other.share * 2.0F, 1.0F);
    const Floats hindrance = keep(in_way, clamp(slower, 0.0F, pace) * nearness * duty);
    outlook.opposition = max(outlook.opposition, hindrance * other.opposition);
    outlook.passing = max(outlook.passing, keep(other.worth_passing, hindrance));

    const Floats closeness = other.distance_squared * per_contact * per_contact;
    const Ints kind = select(other.standing, Ints(touches_stander), Ints(behind_walker));
    outlook.contacts = outlook.contacts | select(in_way & (closeness < 2.0F), kind, Ints(0));
    outlook.overlaps = outlook.overlaps + keep(other.present, max(1.0F - closeness, 0.0F));
    const Floats touch = other.contact + touch_margin;
    outlook.within_touch = select(other.present & (other.distance_squared < touch * touch),
                                  static_cast<int>(row + 1), outlook.within_touch);
  }
  return outlook;
}

void note_dodge(std::int32_t* dodges, Vectors dodge, Floats speed, Floats overlaps) {
  const Ints packed = as_ints(pack_unit(limited(keep(speed > 0.0F, dodge * (0.5F / (speed + kTiny))), 1.0F)));
  store(dodges, select(overlaps < kRestsBelow, packed, Ints(kNoDodge)));
}

/// That of an agent with nowhere to go dies away.
Vectors hold_dodge(std::int32_t* dodges, Floats speed, Floats pace) {
  const Floats held = as_floats(load(dodges));
  store(dodges, as_ints(select(pace > 0.0F, held, pack_unit(unpack_unit(held) * kIdleDamping))));
  return unpack_unit(held) * (speed * 2.0F);
}

[[gnu::always_inline]] inline void store_strides(const CrowdFrame& frame, std::uint32_t first,
                                                 const Quad& stride, Vectors next, Floats radius) {
  store_records([&](std::uint32_t lane) { return frame.strides + first + lane; }, stride);
  for (Spot* spots : frame.spots)
    store_records([&](std::uint32_t lane) { return spots + first + lane; }, {next.x, next.z, radius, 0.0F});
}

void keep_still(const CrowdFrame& frame, std::uint32_t first) {
  const Agent self = load_agent([&](std::uint32_t lane) { return frame.walkers + first + lane; });
  store_strides(frame, first, {0.0F, 0.0F, 0.0F, 0.0F}, self.position, self.radius);
  store(frame.contacts + first, Ints(0));
  if (frame.may_coast != nullptr) store(frame.dodges + first, Ints(0));
}

/// Returns the end of the list of touchers.
Toucher* avoid_lanes(const CrowdFrame& frame, std::uint32_t first, Toucher* touchers) {
  const Walker* own = frame.walkers + first;
  const Agent self = load_agent([&](std::uint32_t lane) { return own + lane; });
  const Quad limits = load_records([&](std::uint32_t lane) { return &own[lane].limits; });
  const Floats speed = limits.a, max_change = limits.b, signed_pace = limits.d;
  const Quad packed = load_records([&](std::uint32_t lane) { return &own[lane].walls; });
  const HalfPlane walls[kWallsPerAgent] = {unpack_wall(packed.a, packed.b), unpack_wall(packed.c, packed.d)};

  // Several short loops keep more work in flight than one long one.
  NeighborGroup& neighbors = frame.neighbors[first / kRanksPerGroup];
  const std::uint32_t rows = frame.neighbor_rows[first / kRanksPerGroup];
  Encounter others[kMaxNeighbors];
  std::uint32_t count = 0;
  for (; count < rows; ++count) {
    std::int32_t* entries = neighbors.ranks[count] + first % kRanksPerGroup;
    if (kLanes < kRanksPerGroup && !any(load(entries) < NeighborGroup::kAbsent)) break;
    meet(self, frame.walkers, entries, others[count]);
  }
  HalfPlane planes[kWallsPerAgent + kMaxNeighbors];
  for (std::uint32_t wall = 0; wall < kWallsPerAgent; ++wall)
    planes[wall] = {walls[wall].normal, walls[wall].offset * kPerWallHorizon};
  for (std::uint32_t row = 0; row < count; ++row)
    planes[kWallsPerAgent + row] = keep_clear(self.velocity, others[row]);

  const Floats pace = abs(signed_pace);
  const Vectors preferred = self.heading * pace;
  const Floats per_pace = 1.0F / (pace + kTiny);
  const Outlook outlook = look_round(others, count, self.heading, pace, speed * (kTouchMargin * frame.dt));

  const bool coasting = frame.attention[first / kRanksPerGroup] == Attention::coasting;
  const Floats called_for = coasting ? self.mood.opposition : min(outlook.opposition * per_pace, 1.0F);
  const Floats rate = min(
      select(called_for > self.mood.opposition, kOppositionRise, Floats(kOppositionFall)) * frame.dt, 1.0F);
  const Floats opposition = self.mood.opposition + (called_for - self.mood.opposition) * rate;
  const Floats swerve = max(opposition * kOpposedSine, outlook.passing * per_pace * kPassingSine);
  const Floats sine = min(swerve * (self.mood.held_up * kHeldUpSwerve + 1.0F), 0.98F);
  const Vectors aim = preferred * sqrt(1.0F - sine * sine) + right_of(preferred) * sine;
  const Vectors clear = solve(planes, kWallsPerAgent + count, aim, speed);
  const Vectors pressed =
      (clear + (aim - clear) * kPressing) * select(pace > 0.0F, 1.0F, Floats(kIdleDamping));
  const Mask in_pile = signed_pace < 0.0F;
  Vectors chosen = select(in_pile, preferred, pressed);
  if (coasting) {
    chosen = preferred + hold_dodge(frame.dodges + first, speed, pace);
  } else if (frame.may_coast != nullptr) {
    note_dodge(frame.dodges + first, chosen - preferred, speed, outlook.overlaps);
  }
  const Mask free = speed > 0.0F;
  const Vectors wanted =
      keep(free, limited(self.velocity + limited(chosen - self.velocity, max_change), speed));

  const Vectors move = clipped(clipped(wanted * frame.dt, walls[0]), walls[1]);
  const Vectors next = self.position + select(free, move, self.velocity * frame.dt);
  store_strides(frame, first, {move.x, move.z, wanted.x, wanted.z}, next, self.radius);
  const Mask is_buried = free & (outlook.overlaps > select(in_pile, kUnburiedBelow, Floats(kBuriedAbove)));
  store(frame.contacts + first, outlook.contacts | select(is_buried, Ints(buried), Ints(0)) |
                                    (to_ints(min(outlook.overlaps, 1.0F) * kWholeOverlap) << kOverlapShift) |
                                    (to_ints(opposition * kWholeOpposition) << kOppositionShift));

  std::uint32_t within_touch[kLanes];
  store(within_touch, outlook.within_touch);
  for (std::uint32_t lanes = bits(free & (outlook.within_touch > 0)); lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    *touchers++ = {first + lane, within_touch[lane]};
  }
  return touchers;
}

}  // namespace

std::uint32_t avoid(const CrowdFrame& frame, GroupRange groups, Toucher* touchers) {
  Toucher* end = touchers;
  for (std::uint32_t first = groups.begin * kRanksPerGroup; first < groups.end * kRanksPerGroup;
       first += kLanes) {
    if (frame.attention[first / kRanksPerGroup] == Attention::asleep) {
      keep_still(frame, first);
    } else {
      end = avoid_lanes(frame, first, end);
    }
  }
  return static_cast<std::uint32_t>(end - touchers);
}

}  // namespace throng::THRONG_LANES
