// Position queries, and the leaves that are built on them.
#include "throng/position_query.hpp"

#include <set>

#include "base/random.hpp"
#include "tests/kernel/behavior/leaves/playground.hpp"
#include "tests/support/floors.hpp"
#include "tests/support/malloc_counter.hpp"
#include "tests/support/schedulers.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

std::vector<ScoredPoint> points_of(const Playground& ground, AgentId agent) {
  std::vector<ScoredPoint> points(kMaxQueryPoints);
  points.resize(ground.world.minds().scored_points(agent, points));
  return points;
}

bool is_clear(const Playground& ground, Vec3 from, Vec3 to) {
  return !must(must(NavQuery::create(ground.world)).ray(from, to)).blocked;
}

float degrees_at(Vec3 vertex, Vec3 a, Vec3 b) {
  return std::acos(std::clamp(dot(normalized(flat(a - vertex)), normalized(flat(b - vertex))), -1.0F, 1.0F)) *
         180 / kPi;
}

TEST(PositionQueries, ScoreAndJudgeEachPointAsAPlainReferenceDoes) {
  Playground ground(streets(4));
  NavQuery reference = must(NavQuery::create(ground.world));
  PositionQuery query;
  FoundPosition found;
  const auto tick = [&](LeafCall& call) {
    if (call.starting(0)) return static_cast<void>(call.start_query(0, query));
    found = call.take_answer(0);
    call.finish(0, true);
  };
  const AgentId agent = ground.actor(ground.own_leaf(tick, {.finds_positions = true}), {2, 0, 2});
  Random random(3);
  std::set<PointVerdict> verdicts;
  double costs = 0, taut_costs = 0;
  for (int round = 0; round < 90; ++round) {
    const Vec3 here = must(reference.random_point()), threat = must(reference.random_point());
    ASSERT_OK(ground.world.teleport(agent, here));
    query = {PointPattern(round % 3),
             here + Vec3{random.uniform(-5, 5), 0, 1},
             random.uniform(4, 10),
             random.uniform(1, 3),
             {1, 14, -1},
             {2, 30, random.uniform(-1, 1)},
             threat,
             {10, 170, 0.05F},
             threat,
             here};
    (round % 2 == 0 ? query.hidden_from : query.in_sight_of) = {true, threat};
    ground.step();
    ground.step();
    const ScoredPoint* best = nullptr;
    const std::vector<ScoredPoint> points = points_of(ground, agent);
    for (const ScoredPoint& point : points) {
      verdicts.insert(point.verdict);
      const float across = length(point.position - query.centre);
      ASSERT_LE(across, query.radius + 0.01F);
      ASSERT_TRUE(query.pattern != PointPattern::ring || across > query.radius - 0.01F);
      const float distance = length(point.position - threat),
                  angle = degrees_at(threat, here, point.position);
      const float cost = query.distance.weight * distance + 0.05F * angle - point.score;
      const float taut = must(reference.path(here, point.position)).cost;
      // Either search may take the slightly longer way round a block, but a straight walk is exact.
      EXPECT_NEAR(cost, taut, is_clear(ground, here, point.position) ? 0.02F : taut / 4);
      EXPECT_LT(cost, 14.01F);
      costs += cost;
      taut_costs += taut;
      if (point.verdict != PointVerdict::passed && point.verdict < PointVerdict::reserved) continue;
      EXPECT_TRUE(distance >= 2 && distance <= 30 && angle > 9.9F && angle < 170.1F);
      // Sight reaches a little beyond the mesh's edge.
      const RayHit hit = must(reference.ray(threat, point.position));
      const bool seen = (point.verdict == PointVerdict::passed) == query.in_sight_of.used;
      EXPECT_TRUE(seen ? dot(hit.point - point.position, hit.normal) < 0.6F : hit.blocked);
      if (point.verdict == PointVerdict::passed && (best == nullptr || point.score > best->score))
        best = &point;
    }
    ASSERT_EQ(found.answer, best != nullptr ? Answer::yes : Answer::no);
    EXPECT_TRUE(best == nullptr || (found.position == best->position && found.score == best->score));
  }
  EXPECT_NEAR(costs / taut_costs, 1, 0.01);
  EXPECT_EQ(verdicts.size(), 6U) << "all but reserved";
}

TEST(PositionQueries, FindPointsOnSlopesAndEveryStoreyThatTheAgentCanWalkTo) {
  // A ramp leads up to a deck over the floor. Nothing leads to the one above that.
  const Geometry level = floors(
      {{0, 0, 20, 10}, {8, 10, 18, 13, 3, 0}, {18, 10, 20, 13}, {0, 0, 8, 13, 3, 3}, {0, 0, 8, 10, 6, 6}});
  Playground ground(must(create_world({}, {.meshes = {must(NavMesh::bake(level))}})));
  const AgentId agent = ground.actor(
      ground.once(R"(<FindPosition centre="4;0;6" radius="12" max_path_cost="60" path_cost_weight="0"
      distance_to="4;6;6" distance_weight="-1" position="{spot}"/><MoveTo goal="{spot}"/>)"),
      {4, 0, 6});
  ground.run(0.1F);
  std::set<long> heights;
  for (const ScoredPoint& point : points_of(ground, agent)) heights.insert(std::lround(point.position.y));
  EXPECT_EQ(heights, (std::set<long>{0, 1, 2, 3}));
  EXPECT_EQ(ground.finish(agent, 40), Outcome::success);
  EXPECT_LT(length(ground.state(agent).position - Vec3{4, 3, 6}), 0.3F);
}

/// Agents who all want the points nearest to one place.
void add_rivals(Playground& ground, int count) {
  const BehaviorId behavior =
      ground.once(R"(<FindPosition centre="0;0;0" radius="13.5" spacing="1.5" reserve="1.4" random_weight="1"
      path_cost_weight="0" distance_weight="-1" position="{spot}"/><MoveTo goal="{spot}"/>)");
  for (int index = 0; index < count; ++index) {
    const Vec3 at = {20 + float(index % 25), 0, float(index - index % 25) / 25};
    must(ground.world.add_agent({.position = at, .behavior = behavior}));
  }
}

TEST(PositionQueries, NeverGiveTwoAgentsOnePointAndKeepToTheBudget) {
  Playground ground({}, {.max_agents = 300, .minds = {.queries_per_step = 25}});
  add_rivals(ground, 300);
  for (std::uint32_t step = 1; step <= 12; ++step) {
    ground.step();
  }
  ground.run(3);
  std::set<std::pair<float, float>> taken;
  for (const AgentId agent : ground.world.columns().ids) {
    const std::optional<Vec3> point = ground.world.minds().reserved_position(agent);
    EXPECT_EQ(point.has_value(), agent.index < 253)
        << "the grid has 253 points, and the first to ask get them";
    EXPECT_TRUE(point ? taken.emplace(point->x, point->z).second : ground.result(agent) == Outcome::failure);
  }
}

TEST(PositionQueries, AReservationLastsUntilTheAgentIsBoundElsewhere) {
  Playground ground;
  const BehaviorId behavior =
      ground.once(R"(<FindPosition centre="0;0;0" radius="1" position="{spot}"/><MoveTo goal="{spot}"/>)");
  const auto tries = [&] {
    const AgentId rival = ground.actor(behavior, {0, 0, -5});
    ground.run(0.2F);
    const bool got_it = ground.result(rival) != Outcome::failure;
    EXPECT_OK(ground.world.remove_agent(rival));
    return got_it;
  };
  const AgentId first = ground.actor(behavior, {5, 0, 0});
  ground.run(2);
  EXPECT_FALSE(tries());
  EXPECT_EQ(ground.finish(first, 5), Outcome::success);
  ground.run(5);
  EXPECT_FALSE(tries());
  ASSERT_OK(ground.world.move_to(first, {9, 0, 0}));
  EXPECT_TRUE(tries());
  EXPECT_TRUE(tries()) << "one who is removed lets go";
}

TEST(PositionQueries, AHaltedQueryLeavesTheQueue) {
  Playground ground({}, {.minds = {.queries_per_step = 1}});
  const BehaviorId behavior = ground.once(R"(<Timeout msec="60"><FindPosition/></Timeout>)");
  for (int index = 0; index < 20; ++index) ground.actor(behavior, {float(index), 0, 0});
  ground.run(0.15F);
  ground.run(1);
  for (const AgentId agent : ground.world.columns().ids)
    EXPECT_TRUE(agent.index < 2 || !ground.world.minds().reserved_position(agent));
}

TEST(PositionQueries, BadValuesFailTheLeaf) {
  for (const char* node :
       {R"(<FindPosition pattern="star"/>)", R"(<FindPosition radius="0"/>)",
        R"(<FindPosition spacing="0"/>)", R"(<FindPosition reserve="11"/>)",
        R"(<FindPosition centre="1e9;0;0"/>)", R"(<TakeCover from="1;0;0" height="-1"/>)",
        R"(<Flank around="1;0;0" distance="-1"/>)", R"(<Search around="1;0;0" radius="1e9"/>)"}) {
    Playground ground;
    EXPECT_EQ(ground.finish(ground.actor(ground.once(node)), 1), Outcome::failure) << node;
    EXPECT_EQ(ground.node_errors, 1U) << node;
  }
  for (const char* node : {"<TakeCover/>", "<Flank/>", "<Search/>", R"(<TakeCover from="5;0;0"/>)"}) {
    Playground ground;
    EXPECT_EQ(ground.finish(ground.actor(ground.once(node)), 1), Outcome::failure)
        << "no threat, or no wall: " << node;
    EXPECT_EQ(ground.node_errors, 0U) << node;
  }
  EXPECT_TRUE(fails(World::create({.minds = {.queries_per_step = 100001}}), StatusCode::invalid_argument,
                    "queries_per_step"));
}

/// 300 agents in the streets, who by turns hide from, flank and search for something in the middle.
struct Skirmish : Playground {
  explicit Skirmish(Isa isa = Isa::best, Scheduler* scheduler = nullptr)
      : Playground(
            streets(5),
            {.max_agents = 300, .minds = {.queries_per_step = 16}, .isa = isa, .scheduler = scheduler}) {
    const BehaviorId behavior = looping(R"(<RandomChoice><TakeCover from="18;0;18"/><Flank around="18;0;18"/>
        <Search around="18;0;18" pause="0.2"/></RandomChoice>)");
    NavQuery sampler = must(NavQuery::create(world));
    for (int index = 0; index < 300; ++index)
      must(world.add_agent({.position = must(sampler.random_point()), .behavior = behavior}));
  }
  std::uint64_t hash_after(float seconds) {
    run(seconds);
    return world.state_hash();
  }
};

TEST(PositionQueries, GiveTheSameBitsEverywhereAndSurviveSavesAndRollbacks) {
  Skirmish first;
  first.run(0.3F);
  const std::vector<std::byte> save = must(first.world.save());
  std::vector<std::byte> image(first.world.rollback_size());
  ASSERT_OK(first.world.take_rollback(image));
  const std::uint64_t hash = first.hash_after(2);
  ASSERT_OK(first.world.restore_rollback(image));
  points_of(first, first.world.columns().ids[0]);
  EXPECT_EQ(first.hash_after(2), hash);

  ThreadScheduler threads(3);
  for (const Isa isa : supported_isas()) {
    Skirmish other(isa, &threads);
    if (isa == Isa::scalar) {
      other.run(0.3F);
    } else {
      other.run(1);
      ASSERT_OK(other.world.load(save));
    }
    EXPECT_EQ(other.hash_after(2), hash) << name_of(isa);
  }

  const std::uint64_t calls = malloc_calls();
  for (int step = 0; step < 30; ++step) ASSERT_TRUE(first.world.step(Playground::kDt));
  EXPECT_EQ(malloc_calls(), calls);
  EXPECT_EQ(first.node_errors, 0U);
}

TEST(TakeCover, PutsASquadOutOfSightEachInItsOwnPlace) {
  Playground ground(streets(3));
  const Vec3 threat = {10, 0, 26};
  ground.dummy(threat, 1, Mover::immovable);
  const BehaviorId behavior =
      ground.once(R"(<RetryUntilSuccessful num_attempts="-1"><Sees/></RetryUntilSuccessful>
      <TakeCover position="{spot}"/>)");
  std::vector<AgentId> squad(12);
  for (int index = 0; index < 12; ++index)
    squad[index] = ground.actor(behavior, {9 + float(index % 3), 0, 8 + float(index - index % 3) / 3},
                                {.sight_range = 30});
  for (const AgentId agent : squad) EXPECT_EQ(ground.finish(agent, 15), Outcome::success);
  ground.run(3);
  for (const AgentId agent : squad) {
    const auto spot = ground.entry<Vec3>(agent, "spot");
    EXPECT_FALSE(is_clear(ground, threat, spot));
    EXPECT_LT(ground.distance(agent, spot), 1.05F);
    for (const AgentId other : squad)
      EXPECT_TRUE(other == agent || length(ground.entry<Vec3>(other, "spot") - spot) >= 0.9F);
  }
}

TEST(TakeCover, AsksAgainWhenTheThreatMoves) {
  Playground ground(streets(3));
  const AgentId agent = ground.actor(
      ground.once(
          R"xml(<Script code="threat := vector(10, 0, 26)"/><TakeCover from="{threat}" speed="0.3"/>)xml"),
      {10, 0, 14});
  ground.run(1);
  const Vec3 first = ground.state(agent).goal;
  ASSERT_FALSE(is_clear(ground, {10, 0, 26}, first));
  const Vec3 moved = {first.x < 10 ? 26.0F : 1.0F, 0, first.z};
  ASSERT_TRUE(is_clear(ground, moved, first));
  ASSERT_OK(ground.world.minds().set(agent, "threat", moved));
  EXPECT_EQ(ground.finish(agent, 30), Outcome::success);
  EXPECT_FALSE(is_clear(ground, moved, ground.state(agent).goal));
}

TEST(Flank, GoesRoundToTheSideAndSpreadsOut) {
  Playground ground(streets(3));
  const Vec3 enemy = {10, 0, 18};
  const BehaviorId behavior = ground.once(R"(<Flank around="10;0;18" distance="6"/>)");
  const Vec3 starts[] = {{10, 0, 2}, {10, 0, 3}, {10, 0, 4}};
  std::vector<AgentId> squad;
  for (const Vec3 start : starts) squad.push_back(ground.actor(behavior, start));
  for (const AgentId agent : squad) {
    ASSERT_EQ(ground.finish(agent, 30), Outcome::success);
    const Vec3 at = ground.state(agent).position;
    EXPECT_NEAR(length(at - enemy), 6, 0.3F);
    EXPECT_GT(degrees_at(enemy, starts[0], at), 58);
    EXPECT_TRUE(is_clear(ground, enemy, at));
  }
  EXPECT_GT(ground.distance(squad[0], ground.state(squad[1]).position), 1.7F);
}

TEST(Search, LooksRoundCornersAndThenEnds) {
  for (const auto& floors : {streets(3), std::vector<Floor>()}) {
    Playground ground(floors);
    const AgentId agent = ground.actor(
        ground.once(R"(<Search around="10;0;10" places="3" pause="1" position="{spot}"/>)"), {10, 0, 10});
    std::vector<Vec3> places = {{10, 0, 10}};
    bool looked_back = false;
    while (ground.result(agent) == Outcome::running && ground.world.time() < 90) {
      ground.step();
      const AgentState state = ground.state(agent);
      const auto spot = ground.entry<Vec3>(agent, "spot");
      looked_back |= state.status == AgentStatus::arrived &&
                     dot(state.facing, spot - places[places.size() > 1 ? places.size() - 2 : 0]) < 0;
      if (spot == Vec3{} || spot == places.back()) continue;
      EXPECT_LE(length(spot - places[0]), 10.01F);
      EXPECT_TRUE(floors.empty() || !is_clear(ground, state.position, spot));
      places.push_back(spot);
    }
    EXPECT_EQ(ground.result(agent), Outcome::success);
    EXPECT_EQ(places.size(), 4U);
    EXPECT_TRUE(looked_back);
  }
}

}  // namespace
}  // namespace throng::test
