// Level of detail.
#include "base/range.hpp"
#include "c_boundary/objects.hpp"

namespace throng::c {

static_assert(THRONG_TIER_BY_DISTANCE == kTierByDistance);

void pair_fields(Copier& copy, ThrongTier& fields, Tier& tier) {
  copy(fields.beyond, tier.beyond);
  copy(fields.think_every, tier.think_every);
  copy(fields.sense_every, tier.sense_every);
  copy(fields.avoid_every, tier.avoid_every);
  copy(fields.move_every, tier.move_every);
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

void throng_tier_init(ThrongTier* tier, size_t size) { init_sized<Tier>(tier, size); }

ThrongStatus throng_world_set_tiers(ThrongWorld* world, const ThrongTier* tiers, size_t count,
                                    ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    THRONG_TRY(check_array("tiers", tiers, count));
    if (count > kMaxTiers)
      return Status::error(StatusCode::capacity, "a world has at most %u tiers", kMaxTiers);
    Tier wanted[kMaxTiers];
    ThrongTier whole;
    for (std::size_t index = 0; index < count; ++index)
      THRONG_TRY(read_element("ThrongTier", tiers, index, wanted[index], whole));
    return native(world).set_tiers({wanted, count});
  });
}

ThrongStatus throng_world_set_points_of_interest(ThrongWorld* world, const ThrongVec3* points, size_t count,
                                                 ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    THRONG_TRY(check_array("points", points, count));
    return native(world).set_points_of_interest(from_c(points, count));
  });
}

ThrongStatus throng_agent_pin_tier(ThrongWorld* world, ThrongAgent agent, uint32_t tier, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] { return native(world).pin_tier(from_c(agent), tier); });
}
