// The SIMD searches against brute force, on every instruction set.

#include "base/random.hpp"
#include "tests/kernel/perception/stage.hpp"

namespace throng::test {
namespace {

/// Spread evenly, in clumps with strays kilometres away, or on a lattice full of ties.
Vec3 random_position(Random& random, int layout) {
  if (layout == 0) return {random.uniform(-60, 60), random.uniform(0, 6), random.uniform(-60, 60)};
  if (layout == 2) return {static_cast<float>(random.below(25)), 0, static_cast<float>(random.below(25))};
  const float spread = random.below(20) == 0 ? 9000 : 12;
  return {20000 + 70.0F * static_cast<float>(random.below(3)) + random.uniform(-spread, spread), 0,
          random.uniform(-spread, spread)};
}

void populate(World& world, Random& random, int layout, int count, SenseProfileId senses) {
  std::vector<AgentId> added;
  for (int i = 0; i < count; ++i) {
    const Vec2 facing = direction_of(random.uniform(-kPi, kPi));
    added.push_back(must(world.add_agent({.position = random_position(random, layout),
                                          .facing = {facing.x, 0, facing.z},
                                          .body = {.mover = Mover::host},
                                          .faction = static_cast<std::uint8_t>(random.below(4) * 31 / 3),
                                          .senses = senses})));
  }
  for (std::size_t i = 3; i < added.size(); i += 7) ASSERT_OK(world.remove_agent(added[i]));
}

/// Nearest first. `doubtful` is set if one lies so near the cone's edge that rounding decides.
std::vector<AgentId> brute_force(const World& world, const AgentQuery& query, bool& doubtful) {
  const AgentColumns agents = world.columns();
  std::vector<std::pair<float, std::uint32_t>> matches;
  doubtful = false;
  for (std::uint32_t slot = 0; slot < agents.ids.size(); ++slot) {
    if (!agents.ids[slot] || agents.ids[slot] == query.except) continue;
    const Vec3 offset = Vec3{agents.x[slot], agents.y[slot], agents.z[slot]} - query.position;
    const float squared = dot(flat(offset), flat(offset)) + offset.y * offset.y;
    if ((query.factions >> agents.faction[slot] & 1) == 0 || squared > query.radius * query.radius ||
        std::abs(offset.y) > query.max_height_difference) {
      continue;
    }
    const Vec2 ahead = flat(query.direction);
    const float angle =
        flat(offset) == Vec2{} ? 0 : std::atan2(cross(ahead, flat(offset)), dot(ahead, flat(offset)));
    const float outside = std::abs(angle) * 180 / kPi - query.cone_degrees / 2;
    doubtful |= query.cone_degrees < 360 && std::abs(outside) < 0.05F;
    if (outside <= 0 || query.cone_degrees == 360) matches.emplace_back(squared, slot);
  }
  std::sort(matches.begin(), matches.end());
  std::vector<AgentId> ids;
  ids.reserve(matches.size());
  for (const auto& match : matches) ids.push_back(agents.ids[match.second]);
  return ids;
}

AgentQuery random_query(const World& world, Random& random, int layout) {
  const float radii[] = {0, 3, 15, 40, kUnlimited};
  const Vec2 direction = direction_of(random.uniform(-kPi, kPi)) * 3;
  const std::span<const AgentId> ids = world.columns().ids;
  return {.position = random_position(random, layout),
          .radius = radii[random.below(5)],
          .direction = {direction.x, 1, direction.z},
          .cone_degrees = random.below(3) == 0 ? 360 : random.uniform(10, 350),
          .max_height_difference = random.below(2) == 0 ? kUnlimited : 2,
          .factions = random.below(2) == 0 ? kAllFactions : static_cast<std::uint32_t>(random.bits()),
          .except = ids[random.below(static_cast<std::uint32_t>(ids.size()))]};
}

std::vector<AgentId> by_slot(std::vector<AgentId> ids) {
  std::sort(ids.begin(), ids.end(), [](AgentId a, AgentId b) { return a.index < b.index; });
  return ids;
}

void check_queries(World& world, const std::vector<AgentQuery>& queries, std::size_t nearest, int& compared) {
  const std::size_t room = world.agent_count();
  std::vector<AgentId> all(queries.size() * room), near(queries.size() * nearest);
  std::vector<std::uint32_t> all_counts(queries.size()), near_counts(queries.size());
  ASSERT_OK(world.senses().find_all(queries, all, all_counts));
  ASSERT_OK(world.senses().find_nearest(queries, near, near_counts));
  for (std::size_t i = 0; i < queries.size(); ++i) {
    bool doubtful = false;
    std::vector<AgentId> expected = brute_force(world, queries[i], doubtful);
    if (doubtful) continue;
    compared += expected.empty() ? 0 : 1;
    ASSERT_EQ(by_slot({&all[i * room], &all[i * room] + all_counts[i]}), by_slot(expected)) << i;
    expected.resize(std::min(expected.size(), nearest));
    ASSERT_EQ(std::vector(&near[i * nearest], &near[i * nearest] + near_counts[i]), expected) << i;
  }
}

TEST(Queries, AgreeWithBruteForce) {
  for (const Isa isa : supported_isas()) {
    int compared = 0;
    for (int round = 0; round < 18; ++round) {
      SCOPED_TRACE(::testing::Message() << name_of(isa) << " round " << round);
      Random random(round);
      const int layout = round % 3;
      World world = must(World::create({.isa = isa}));
      populate(world, random, layout, round < 3 ? 20 : 900, SenseProfileId::none);
      std::vector<AgentQuery> queries(round % 4 == 0 ? 10 : 100);
      for (AgentQuery& query : queries) {
        query = random_query(world, random, layout);
        if (round % 2 == 1) query.radius = std::min(query.radius, 3.0F);
      }
      // Searches for a few take a path of their own.
      check_queries(world, queries, 1 + random.below(round % 5 < 2 ? 4 : kMaxNearest), compared);
    }
    EXPECT_GT(compared, 400);
  }
}

TEST(Queries, CountWhatDoesNotFitAndRefuseBadInput) {
  Stage stage;
  Senses& senses = stage.world.senses();
  AgentQuery queries[2];
  AgentId found[4];
  std::uint32_t counts[2] = {9, 9};
  ASSERT_OK(senses.find_nearest(queries, found, counts));
  EXPECT_EQ(counts[0], 0U);
  for (int i = 0; i < 5; ++i) stage.target({static_cast<float>(i), 0, 0});
  ASSERT_OK(senses.find_all(queries, found, counts));
  EXPECT_EQ(counts[1], 5U);
  ASSERT_OK(senses.find_all(queries, {}, counts));
  EXPECT_TRUE(fails(senses.find_nearest(queries, {}, counts), StatusCode::invalid_argument, "places"));
  EXPECT_TRUE(fails(senses.find_all(queries, found, {}), StatusCode::invalid_argument, "counts"));
  queries[1] = {.radius = -1};
  EXPECT_TRUE(
      fails(senses.find_all(queries, found, counts), StatusCode::invalid_argument, "query 1: radius"));
  queries[1] = {.direction = {0, 1, 0}, .cone_degrees = 90};
  EXPECT_TRUE(fails(senses.find_all(queries, found, counts), StatusCode::invalid_argument, "direction"));
}

TEST(Sight, AgreesWithBruteForce) {
  for (const Isa isa : supported_isas()) {
    int seen = 0;
    for (int round = 0; round < 6; ++round) {
      Random random(round);
      Stage stage({.isa = isa});
      const SenseProfile profile = {.factions = 1U << (round < 3 ? 31 : 0),
                                    .sight_range = random.uniform(5, 40),
                                    .cone_degrees = random.uniform(30, 300),
                                    .max_height_difference = 3};
      populate(stage.world, random, round % 3, 900, stage.profile(profile));
      stage.turn();
      for (const AgentId id : stage.world.columns().ids) {
        if (!id) continue;
        const AgentState agent = must(stage.world.agent(id));
        bool doubtful = false;
        auto expected = brute_force(stage.world,
                                    {agent.position, profile.sight_range, agent.facing, profile.cone_degrees,
                                     3, profile.factions, id},
                                    doubtful);
        if (doubtful) continue;
        expected.resize(std::min<std::size_t>(expected.size(), 4));
        std::vector<AgentId> known;
        for (const KnownThing& thing : stage.known(id)) known.push_back(thing.source);
        ASSERT_EQ(known, expected) << name_of(isa) << " round " << round << " agent " << id.index;
        seen += static_cast<int>(known.size());
      }
    }
    EXPECT_GT(seen, 8000);
  }
}

/// What the rules of knowledge pick from things that are sorted by distance: the nearest of each sort, and
/// then the nearest others, unless they are stimuli.
std::vector<AgentId> most_relevant(const std::vector<std::tuple<float, std::uint32_t, AgentId>>& things,
                                   bool stimuli) {
  std::vector<std::uint32_t> sorts;
  std::vector<std::size_t> chosen;
  for (std::size_t place = 0; place < things.size(); ++place) {
    if (std::ranges::count(sorts, std::get<1>(things[place])) > 0) continue;
    sorts.push_back(std::get<1>(things[place]));
    chosen.push_back(place);
  }
  for (std::size_t place = 0; !stimuli && place < things.size(); ++place) {
    if (std::ranges::count(chosen, place) == 0) chosen.push_back(place);
  }
  chosen.resize(std::min<std::size_t>(chosen.size(), 4));
  std::ranges::sort(chosen);
  std::vector<AgentId> sources;
  sources.reserve(chosen.size());
  for (const std::size_t place : chosen) sources.push_back(std::get<2>(things[place]));
  return sources;
}

TEST(MixedLayers, GiveTheNearestOfEachFactionAndOfEachKind) {
  for (std::uint32_t round = 0; round < 8; ++round) {
    const bool stimuli = round % 2 == 1;
    Random random(round);
    Stage stage(
        {.senses = {.max_stimuli = 600}, .isa = supported_isas()[round / 2 % supported_isas().size()]});
    const auto place = [&] { return Vec3{random.uniform(-40, 40), 0, random.uniform(-40, 40)}; };
    const std::uint32_t noticed = ~0x21U;
    const SenseProfileId senses = stage.profile({.factions = stimuli ? 0 : noticed,
                                                 .stimulus_factions = noticed,
                                                 .sight_range = round < 4 ? 15.0F : 0,
                                                 .cone_degrees = 360,
                                                 .hearing_range = 15,
                                                 .proximity_range = round < 4 ? 0.0F : 15});
    stage.profile({});
    std::vector<StimulusDef> things;
    for (std::uint32_t index = 0; index < 600; ++index) {
      // A third are of one sort, and the others keep to a few for each part of the ground.
      const Vec3 position = place();
      const std::uint32_t sort =
          index % 3 == 0 ? 1 : static_cast<std::uint32_t>(position.x + 40) / 3 + random.below(1 + round / 2);
      const auto faction = static_cast<std::uint8_t>(stimuli ? sort % 7 : sort);
      things.push_back({.kind = Name(std::to_string(sort).c_str()),
                        .source = stage.target(position, faction),
                        .faction = faction,
                        .position = position,
                        .range = stimuli ? random.uniform(2, 30) : 15,
                        .lifetime = 9});
      if (stimuli) must(stage.world.senses().emit(things.back()));
    }
    stage.step();
    for (int index = 0; index < 100; ++index) stage.watcher(senses, place());
    stage.turn();
    for (const AgentId watcher : stage.world.columns().ids.subspan(600, 100)) {
      std::vector<std::tuple<float, std::uint32_t, AgentId>> near;
      for (const StimulusDef& thing : things) {
        const float distance = length(thing.position - must(stage.world.agent(watcher)).position);
        if (distance <= std::min(thing.range, 15.0F) && (noticed >> thing.faction & 1) != 0)
          near.emplace_back(distance, thing.kind.hash, thing.source);
      }
      std::ranges::sort(near, {}, [](const auto& thing) { return std::get<0>(thing); });
      std::vector<AgentId> known;
      for (const KnownThing& thing : stage.known(watcher)) known.push_back(thing.source);
      ASSERT_EQ(known, most_relevant(near, stimuli)) << "round " << round << " agent " << watcher.index;
    }
  }
}

TEST(MixedLayers, NearNoisesDoNotDrownNews) {
  Stage stage;
  Senses& senses = stage.world.senses();
  const AgentId guard = stage.watcher({.sight_range = 0, .hearing_range = 20});
  for (int index = 0; index < 20; ++index) {
    ASSERT_OK(senses.emit({.kind = Name(std::to_string(index).c_str()),
                           .position = {5 + 0.1F * static_cast<float>(index), 0, 0},
                           .lifetime = 9}));
  }
  stage.run(1);
  ASSERT_OK(senses.emit({.kind = "scream", .position = {19, 0, 0}}));
  stage.turn();
  EXPECT_EQ(std::ranges::count(stage.events, Event{EventKind::noticed, guard, {}, "scream"}), 1);
}

TEST(Sight, SamplesAPileAndSaysSo) {
  Stage stage({.max_agents = 3000});
  const SenseProfileId profile = stage.profile({});
  for (int i = 0; i < 3000; ++i) stage.watcher(profile);
  stage.turn();
  EXPECT_EQ(stage.known(stage.world.columns().ids[2999]).size(), 4U);
  EXPECT_GE(stage.world.stats()[Counter::neighbors_sampled], stage.world.stats()[Counter::agents_sensed]);
}

}  // namespace
}  // namespace throng::test
