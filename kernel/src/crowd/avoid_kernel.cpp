// Velocities that keep clear of neighbours and walls: ORCA (van den Berg, Guy, Lin and Manocha 2011,
// "Reciprocal n-body collision avoidance"), with masks in place of branches.
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

constexpr float kNoConstraint = -1e9F;

struct Agent {
  Vectors position, velocity, preferred;
  Floats radius, give;
};

template <typename Locate>
Agent load_agent(Locate walker) {
  const Quad motion = load_records([&](std::uint32_t lane) { return &walker(lane)->motion; });
  const Quad intent = load_records([&](std::uint32_t lane) { return &walker(lane)->intent; });
  return {{motion.a, motion.b}, {motion.c, motion.d}, {intent.c, intent.d}, intent.a, intent.b};
}

/// The velocities with which `self` does its share of not meeting `other` within the horizon.
HalfPlane keep_clear(const Agent& self, const Agent& other, Floats share) {
  const Vectors offset = other.position - self.position;
  const Vectors closing = self.velocity - other.velocity;
  const Floats contact = self.radius + other.radius;
  const Floats distance_squared = dot(offset, offset);
  const Floats tangent_squared = distance_squared - contact * contact;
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
      select(at_cap, from_cap, leg_normal) * (1.0F / (select(at_cap, root, distance_squared) + kTiny));
  const Floats change = select(at_cap, contact * rate - root, -dot(closing, normal));
  return {normal, dot(self.velocity, normal) + change * share};
}

/// The velocity nearest to `preferred` within all planes. A plane that cannot be met along with those
/// before it is dropped: they come in order of urgency, and separation mends the rest.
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
      low = select(rising, max(low, bound), low);
      high = select(rising, high, min(high, bound));
    }
    const Mask met = violated & (low <= high);
    best = select(met, plane.normal * offset + along * clamp(dot(preferred, along), low, high), best);
    plane.offset = select(met, offset, min(plane.offset, present));
  }
  return best;
}

/// What an agent makes of its neighbours, beside the planes.
struct Outlook {
  Floats swerve = 0.0F;
  Floats overlaps = 0.0F;
  Ints contacts = 0;

  /// Returns the lanes in which the two could touch within this step.
  Mask add(const Agent& self, const Agent& other, Vectors heading, Floats pace, Mask present, Floats step,
           Floats share) {
    const Vectors offset = other.position - self.position;
    const Floats contact = self.radius + other.radius;
    const Floats distance_squared = dot(offset, offset);
    const Floats ahead = dot(offset, heading);
    const Mask in_way = present & (ahead > 0.0F) &
                        (abs(cross(heading, offset)) < contact * kInWayWidth + ahead * kInWayWidening);

    const Floats slower = (pace - dot(other.velocity, heading)) * kSwerveGain;
    const Floats oncoming = select(dot(other.preferred, heading) < 0.0F, 1.0F, Floats(kOvertakingSwerve));
    const Floats nearness = clamp((contact * kSwerveRange - ahead) * kSwerveOnset, 0.0F, 1.0F);
    swerve = max(swerve, keep(in_way, min(slower, pace) * nearness * oncoming * min(share * 2.0F, 1.0F)));

    const Floats near = contact + step;
    const Mask touching = present & (distance_squared < near * near);
    const Mask standing = dot(other.preferred, other.preferred) == 0.0F;
    const Mask close = in_way & (distance_squared < contact * contact * 2.0F);
    contacts =
        contacts | select(close, select(standing, Ints(touches_stander), Ints(behind_walker)), Ints(0));
    overlaps = overlaps +
               keep(present, max(contact * contact - distance_squared, 0.0F) / (contact * contact + kTiny));
    return touching;
  }
};

/// Returns how many rows of neighbours hold someone near enough to touch.
std::uint32_t avoid_lanes(const CrowdFrame& frame, std::uint32_t group, std::uint32_t first_lane) {
  const std::uint32_t first = group * kGroupSize + first_lane;
  const Walker* own = frame.walkers + first;
  const Agent self = load_agent([&](std::uint32_t lane) { return own + lane; });
  const auto [speed, max_change, reach, spreading] =
      load_records([&](std::uint32_t lane) { return &own[lane].limits; });
  const Quad packed = load_records([&](std::uint32_t lane) { return &own[lane].walls; });
  const HalfPlane walls[kWallsPerAgent] = {unpack_wall(packed.a, packed.b), unpack_wall(packed.c, packed.d)};

  HalfPlane planes[kWallsPerAgent + kMaxNeighbors];
  std::uint32_t plane_count = 0;
  for (const HalfPlane& wall : walls) planes[plane_count++] = {wall.normal, wall.offset * kPerWallHorizon};

  const Floats pace = length(self.preferred);
  const Floats per_pace = 1.0F / (pace + kTiny);
  const Vectors heading = self.preferred * per_pace;
  const Floats step = speed * (2 * kPushedSpeedShare * frame.dt);
  const Mask in_pile = spreading > 0.0F;
  Outlook outlook;
  std::uint32_t touching_rows = 0;
  for (std::uint32_t row = 0; row < frame.neighbor_rows[group]; ++row) {
    const NeighborRow neighbor(frame.neighbors[group].ranks[row] + first_lane, first);
    if (kLanes < kGroupSize && !any(neighbor.present)) break;
    const Agent other = load_agent([&](std::uint32_t lane) { return frame.walkers + neighbor.ranks[lane]; });
    const Floats share = share_of(self.give, other.give, neighbor.one_sided);
    const HalfPlane plane = keep_clear(self, other, share);
    planes[plane_count++] = {plane.normal, select(neighbor.present & !in_pile, plane.offset, kNoConstraint)};
    if (any(outlook.add(self, other, heading, pace, neighbor.present, step, share))) touching_rows = row + 1;
  }

  // Everyone keeps to the right, which breaks stand-offs and forms lanes.
  const Floats sine = keep(!in_pile, outlook.swerve * per_pace * kSwerveSine);
  const Vectors aim = self.preferred * sqrt(1.0F - sine * sine) + right_of(self.preferred) * sine;
  const Vectors clear = solve(planes, plane_count, aim, speed);
  // Perfect courtesy jams a dense crowd, so agents press on a little.
  const Vectors chosen = clear + (aim - clear) * kPressing;
  const Vectors damped = chosen * select(pace > 0.0F, 1.0F, Floats(kIdleDamping));
  const Vectors wanted =
      keep(speed > 0.0F, limited(self.velocity + limited(damped - self.velocity, max_change), speed));

  const Vectors move = clipped(clipped(wanted * frame.dt, walls[0]), walls[1]);
  const Vectors next = self.position + select(speed > 0.0F, move, self.velocity * frame.dt);
  store_records([&](std::uint32_t lane) { return frame.strides + first + lane; },
                {move.x, move.z, wanted.x, wanted.z});
  for (Spot* spots : frame.spots) {
    store_records([&](std::uint32_t lane) { return spots + first + lane; },
                  {next.x, next.z, self.radius, self.give});
  }
  const Mask is_buried = outlook.overlaps > select(in_pile, kUnburiedBelow, Floats(kBuriedAbove));
  store(frame.contacts + first, outlook.contacts | select(is_buried & (speed > 0.0F), Ints(buried), Ints(0)));
  return touching_rows;
}

}  // namespace

void avoid(const CrowdFrame& frame, GroupRange groups) {
  for (std::uint32_t group = groups.begin; group < groups.end; ++group) {
    std::uint32_t touching_rows = 0;
    for (std::uint32_t lane = 0; lane < kGroupSize; lane += kLanes) {
      const std::uint32_t rows = avoid_lanes(frame, group, lane);
      touching_rows = rows > touching_rows ? rows : touching_rows;
    }
    frame.touching_rows[group] = static_cast<std::uint8_t>(touching_rows);
  }
}

}  // namespace throng::THRONG_LANES
