#include "tests/hard_use/random_calls.hpp"

#include <array>
#include <limits>

#include "tests/hard_use/depot.hpp"

namespace throng::test {
namespace {

template <typename Id>
Status keep(const Result<Id>& added, std::vector<Id>& ids) {
  if (added) ids.push_back(*added);
  return added.status();
}

template <typename Id>
Status drop(const Status& removal, Id id, std::vector<Id>& ids) {
  if (removal) std::erase(ids, id);
  return removal;
}

}  // namespace

RandomCalls::RandomCalls(std::uint64_t seed, const World& world) : random_(seed) {
  for (const AgentId id : world.columns().ids) {
    if (id) agents_.push_back(id);
  }
}

float RandomCalls::number(float low, float high) {
  constexpr std::array kWild{0.0F,
                             -1.0F,
                             1e-30F,
                             0.01F,
                             99.0F,
                             1000.0F,
                             31999.0F,
                             -31999.0F,
                             3e38F,
                             kUnlimited,
                             std::numeric_limits<float>::quiet_NaN()};
  return one_in(40) ? kWild[random_.below(kWild.size())] : random_.uniform(low, high);
}

Vec3 RandomCalls::point() { return {number(-2, 32), one_in(6) ? number(0, 4) : 0, number(-2, 24)}; }

Vec3 RandomCalls::direction() { return {number(-3, 3), 0, number(-3, 3)}; }

Body RandomCalls::body() {
  return {.radius = number(0.1F, 0.8F),
          .height = number(0.5F, 2),
          .speed = number(0.5F, 8),
          .acceleration = number(1, 30),
          .turn_rate = number(1, 10),
          .stopping_distance = number(0, 1),
          .priority = number(0.5F, 2),
          .layers = static_cast<std::uint16_t>(random_.below(4)),
          .avoids = static_cast<std::uint16_t>(random_.below(4)),
          .mover = one_in(4) ? static_cast<Mover>(random_.below(3)) : Mover::crowd};
}

template <typename Id>
Id RandomCalls::pick(const std::vector<Id>& ids) {
  if (ids.empty() || one_in(50)) return {static_cast<std::uint32_t>(random_.bits()), random_.below(3)};
  return ids[random_.below(static_cast<std::uint32_t>(ids.size()))];
}

AgentId RandomCalls::agent() { return pick(one_in(20) ? removed_ : agents_); }

Status RandomCalls::add_agent(World& world) {
  return keep(world.add_agent({.position = point(),
                               .facing = direction(),
                               .body = body(),
                               .faction = static_cast<std::uint8_t>(random_.below(2)),
                               .senses = static_cast<SenseProfileId>(random_.below(kDepotProfiles + 1)),
                               .behavior = static_cast<BehaviorId>(random_.below(kDepotTrees + 1)),
                               .filter = static_cast<AreaFilterId>(random_.below(2))}),
              agents_);
}

Status RandomCalls::remove_agent(World& world) {
  const AgentId id = agent();
  const Status status = drop(world.remove_agent(id), id, agents_);
  if (status) removed_.push_back(id);
  return status;
}

Status RandomCalls::order(World& world) {
  const AgentId id = agent();
  const Vec3 place = point();
  switch (random_.below(10)) {
    case 0:
      return world.steer(id, direction());
    case 1:
      return world.stop(id);
    case 2:
      return world.face(id, direction());
    case 3:
      return world.teleport(id, place);
    case 4:
      return world.write_position(id, place);
    case 5:
      return navigation(world)->finish_link(id);
    default:
      return world.move_to(id, place, {number(0.2F, 1), number(-1, 1), one_in(2)});
  }
}

Status RandomCalls::change_agent(World& world) {
  const AgentId id = agent();
  // The last choice is one past what is registered.
  const auto choice = [&](std::uint32_t count) { return random_.below(count + 2); };
  switch (random_.below(9)) {
    case 0:
      return world.set_faction(id, static_cast<std::uint8_t>(choice(31)));
    case 1:
      return world.senses().set_profile(id, static_cast<SenseProfileId>(choice(kDepotProfiles)));
    case 2:
      return world.minds().assign(id, static_cast<BehaviorId>(choice(kDepotTrees)));
    case 3:
      return navigation(world)->set_agent_filter(id, static_cast<AreaFilterId>(choice(1)));
    case 4:
      return world.minds().post(id, Name("hit"));
    case 5:
      return world.minds().set(id, Name("health"), number(-10, 10));
    case 6:
      return world.minds().set(id, Name("spot"), point());
    default:
      return world.set_body(id, body());
  }
}

Status RandomCalls::change_stimuli(Senses& senses) {
  const StimulusId id = pick(stimuli_);
  if (one_in(3)) return senses.move_stimulus(id, point());
  if (one_in(2)) return drop(senses.remove_stimulus(id), id, stimuli_);
  return keep(senses.emit({.kind = Name("noise"),
                           .source = one_in(2) ? agent() : AgentId{},
                           .position = point(),
                           .visible = one_in(2),
                           .range = number(1, 20),
                           .lifetime = number(0, 2),
                           .follows_source = one_in(4)}),
              stimuli_);
}

Status RandomCalls::change_obstacles(Navigation& ground) {
  const ObstacleId id = pick(obstacles_);
  const Vec3 place = point();
  if (one_in(4)) return ground.move_obstacle(id, place, number(-4, 4));
  if (one_in(2)) return drop(ground.remove_obstacle(id), id, obstacles_);
  const std::array corners{direction(), direction(), direction()};
  return keep(ground.add_obstacle({.shape = static_cast<ObstacleShape>(random_.below(3)),
                                   .position = place,
                                   .yaw = number(-4, 4),
                                   .height = number(0, 4),
                                   .radius = number(0.1F, 2),
                                   .width = number(0.1F, 8),
                                   .depth = number(0.1F, 2),
                                   .corners = corners}),
              obstacles_);
}

Status RandomCalls::change_tiles(Navigation& ground) {
  const Vec3 corner = point();
  if (one_in(4)) return ground.remove_tiles({corner, corner + Vec3{number(0, 8), 0, number(0, 8)}});
  return ground.add_chunk(depot_chunks()[random_.below(depot_chunks().size())]);
}

Status RandomCalls::change_ways(Navigation& ground) {
  if (one_in(6)) return ground.set_area_open(1, one_in(2));
  if (one_in(6)) {
    AreaFilter filter;
    filter.costs[1] = number(1, 20);
    filter.allowed = 1 + 2 * random_.below(2);
    return ground.set_filter(static_cast<AreaFilterId>(random_.below(2)), filter);
  }
  const LinkId id = pick(links_);
  if (one_in(3)) return drop(ground.remove_link(id), id, links_);
  return keep(ground.add_link({.start = point(),
                               .end = point(),
                               .two_way = one_in(2),
                               .host_run = one_in(3),
                               .area = static_cast<std::uint8_t>(random_.below(2)),
                               .extra_cost = number(0, 3),
                               .capacity = random_.below(3),
                               .max_radius = number(0.3F, 1.5F)}),
              links_);
}

Status RandomCalls::change_tiers(World& world) {
  if (one_in(2)) return world.pin_tier(agent(), one_in(3) ? kTierByDistance : random_.below(3));
  const std::array points{point(), point()};
  if (one_in(2)) return world.set_points_of_interest({points.data(), random_.below(3)});
  const auto rate = [&] { return 1 + random_.below(6); };
  const std::array tiers{Tier{number(0, 6), rate(), rate(), rate()},
                         Tier{number(5, 12), rate(), rate(), rate(), rate()}};
  return world.set_tiers({tiers.data(), random_.below(3)});
}

Status RandomCalls::call(World& world) {
  const std::uint32_t roll = random_.below(100);
  if (roll < 12) return world.step(number(0.01F, 0.11F));
  if (roll < 26) return add_agent(world);
  if (roll < 35) return remove_agent(world);
  if (roll < 38) return change_tiers(world);
  if (roll < 66) return order(world);
  if (roll < 81) return change_agent(world);
  if (roll < 85) return change_tiles(*navigation(world));
  if (roll < 92) return change_stimuli(world.senses());
  if (roll < 97) return change_obstacles(*navigation(world));
  return change_ways(*navigation(world));
}

}  // namespace throng::test
