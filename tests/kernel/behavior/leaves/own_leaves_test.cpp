// What a game's own leaf can ask about the world, against the game's calls between steps.
#include "base/random.hpp"
#include "tests/kernel/behavior/leaves/playground.hpp"
#include "throng/nav_query.hpp"
#include "throng/position_query.hpp"

namespace throng::test {
namespace {

Answer yes_if(bool holds) { return holds ? Answer::yes : Answer::no; }

TEST(OwnLeaves, GetTheAnswersOfANavQueryOnGroundThatHasChanged) {
  std::vector<Floor> floors = streets(4);
  floors.insert(floors.end(), {{{40, 0}, {46, 16}}, {{40, 20}, {46, 36}}});
  Playground ground(floors);
  must(navigation(ground.world)->add_link({.start = {35, 0, 2}, .end = {41, 0, 2}, .extra_cost = 3}));
  must(navigation(ground.world)->add_obstacle({.position = {10, 0, 14}, .radius = 2.5F}));
  ground.run(0.5F);

  Random random(1);
  const auto point = [&] { return Vec3{random.uniform(-4, 50), 0, random.uniform(-4, 40)}; };
  constexpr std::size_t kCount = 300;
  std::vector<NearestQuery> nearest;
  std::vector<RayQuery> rays;
  std::vector<ReachQuery> reaches;
  std::vector<PathQuery> paths;
  std::vector<Vec3> corners(3 * kCount);
  for (std::size_t index = 0; index < kCount; ++index) {
    const Vec3 from = point(), to = point();
    nearest.push_back({0, from, 1});
    rays.push_back({0, from, from + (to - from) * 0.2F});
    reaches.push_back({0, from, to});
    paths.push_back({0, from, to, 3, &corners[3 * index]});
  }
  const auto ask = [&](LeafCall& call) {
    call.ask(nearest);
    call.ask(rays);
    call.ask(reaches);
    call.ask(paths);
  };
  ground.actor(ground.own_leaf(ask, {.search_budget = 0}), {2, 0, 2});
  ground.step();

  NavQuery reference = must(NavQuery::create(ground.world));
  int over_the_link = 0;
  for (std::size_t index = 0; index < kCount; ++index) {
    const Result<Vec3> found = reference.nearest(nearest[index].point, 1);
    ASSERT_EQ(nearest[index].answer, yes_if(found.ok()));
    EXPECT_TRUE(!found || *found == nearest[index].nearest);
    const Result<RayHit> hit = reference.ray(rays[index].from, rays[index].to);
    ASSERT_EQ(rays[index].answer, yes_if(hit && !hit->blocked));
    EXPECT_TRUE(!hit || (hit->point == rays[index].end && hit->normal == rays[index].normal));
    const PathQuery& own = paths[index];
    const Result<Path> path = reference.path(own.from, own.to);
    const bool complete = path && path->status == RouteStatus::complete;
    EXPECT_EQ(reaches[index].answer, yes_if(complete));
    ASSERT_EQ(own.answer, yes_if(complete));
    if (!complete) continue;
    over_the_link += path->links.empty() ? 0 : 1;
    ASSERT_EQ(own.corner_count, path->corners.size());
    EXPECT_TRUE(std::equal(own.corners, own.corners + std::min(own.corner_count, 3U), path->corners.begin()));
    EXPECT_NEAR(own.length, path->length, 0.01F);
    EXPECT_NEAR(own.cost, path->cost, 0.01F);
  }
  EXPECT_GT(over_the_link, 3);
}

TEST(OwnLeaves, WaitTheirTurnForSearchesAndNobodyStarves) {
  Playground ground(streets(6));
  std::vector<int> answers(64);
  std::size_t most_in_a_tick = 0;
  const BehaviorId behavior = ground.own_leaf([&](LeafCall& call) {
    std::vector<PathQuery> paths;
    for (std::uint32_t i = 0; i < call.size(); ++i)
      paths.push_back({i, call.self(i).position(), {50, 0, 50}});
    call.ask(paths);
    for (const PathQuery& path : paths) answers[path.i] += path.answer == Answer::yes ? 1 : 0;
    most_in_a_tick =
        std::max<std::size_t>(most_in_a_tick, std::ranges::count(paths, Answer::yes, &PathQuery::answer));
  });
  for (int index = 0; index < 64; ++index)
    must(ground.world.add_agent({{2, 0, 1 + 0.7F * float(index)}, {0, 0, 1}, {}, 0, {}, behavior}));
  ground.run(15);
  EXPECT_LT(most_in_a_tick, 16U);
  EXPECT_GT(std::ranges::min(answers), 0);
}

TEST(OwnLeaves, AreToldWhenASearchIsTooLong) {
  const NavMesh mesh = navigation(world_on(streets(12), {}))->meshes()[0];
  Playground ground(must(create_world({}, {.meshes = {mesh}, .quick_search_nodes = 64})));
  PathQuery path = {0, {2, 0, 2}, {98, 0, 98}};
  ground.actor(ground.own_leaf([&](LeafCall& call) { call.ask({&path, 1}); }), {2, 0, 2});
  ground.step();
  EXPECT_EQ(path.answer, Answer::too_far);
}

TEST(OwnLeaves, FindTheAgentsThatTheGameFinds) {
  Playground ground({}, {.max_agents = 400});
  Random random(2);
  std::vector<AgentQuery> queries;
  for (int index = 0; index < 399; ++index) {
    const Vec3 at = {random.uniform(0, 60), float(index % 2) * 4, random.uniform(0, 60)};
    const AgentId agent = ground.dummy(at, index % 3, Mover::immovable);
    queries.push_back({at,
                       random.uniform(1, 30),
                       {1, 0, 1},
                       index % 2 == 0 ? 360.0F : 90,
                       index % 5 == 0 ? 1 : kUnlimited,
                       random.below(8),
                       agent});
  }
  constexpr std::size_t kEach = 5;
  std::vector<AgentId> own(kEach * queries.size()), expected(own.size());
  const auto find = [&](LeafCall& call) {
    for (std::size_t index = 0; index < queries.size(); ++index)
      call.find_agents(queries[index], {&own[kEach * index], kEach});
  };
  ground.actor(ground.own_leaf(find, {.finds_agents = true}), {-5, 0, -5});
  ground.step();
  std::vector<std::uint32_t> counts(queries.size());
  ASSERT_OK(ground.world.senses().find_nearest(queries, expected, counts));
  EXPECT_EQ(own, expected);
  EXPECT_GT(std::ranges::count(counts, kEach), 100);
}

TEST(OwnLeaves, CanChaseWhatTheyKnowAndTestSight) {
  Playground ground(kTwoRooms);
  std::vector<Answer> views;
  const AgentId hunter = ground.actor(ground.own_leaf([&](LeafCall& call) {
    if (call.knowers(SensedBy::hearing) != 0) ADD_FAILURE();
    const std::optional<KnownThing> prey = call.recall(0, {.factions = 1U << 2});
    if (!prey || !call.owns_movement(0)) views.clear();
    if (!prey || call.owns_movement(0)) return;
    KnownThing things[kMaxKnownThings];
    EXPECT_EQ(call.knowledge(0, things), 2U);
    SightQuery lines[] = {
        {0, call.self(0).position(), prey->position}, {0, {5, 0, 2}, {15, 0, 2}}, {0, {5, 0, 9}, {15, 0, 9}}};
    call.ask(lines);
    for (const SightQuery& line : lines) views.push_back(line.answer);
    call.move_to(0, prey->position, {.stopping_distance = 1});
    EXPECT_EQ(call.self(0).goal(), prey->position);
    EXPECT_EQ(call.self(0).order(), OrderKind::move);
  }),
                                      {5, 0, 1});
  ground.dummy({4, 0, 4}, 1);
  ground.dummy({7, 0, 8}, 2);
  ground.run(7);
  EXPECT_LT(ground.distance(hunter, {7, 0, 8}), 1.1F);
  EXPECT_EQ(views, (std::vector{Answer::yes, Answer::no, Answer::yes}));
}

TEST(OwnLeaves, BadQuestionsAreRefusedAndCounted) {
  for (const auto& floors : {kTwoRooms, std::vector<Floor>()}) {
    Playground ground(floors);
    ground.actor(ground.own_leaf([](LeafCall& call) {
      NearestQuery nearest[] = {{1, {}}, {0, {NAN, 0, 0}}, {0, {}, -1}, {0, {5, 0, 5}}};
      call.ask(nearest);
      for (const NearestQuery& query : std::span(nearest).first(3)) EXPECT_EQ(query.answer, Answer::invalid);
      EXPECT_EQ(nearest[3].answer, Answer::yes);
      PathQuery path = {0, {5, 0, 5}, {6, 0, 6}, 4, nullptr};
      call.ask({&path, 1});
      EXPECT_EQ(path.answer, Answer::invalid);
      RandomPointQuery wander = {0, {5, 0, 5}, {.range = 0}};
      call.ask({&wander, 1});
      EXPECT_EQ(wander.answer, Answer::invalid);
      AgentId found[1];
      EXPECT_EQ(call.find_agents({}, found), 0U) << "it lacks finds_agents";
      EXPECT_FALSE(call.start_query(0, {})) << "it lacks finds_positions";
      EXPECT_EQ(call.take_answer(0).answer, Answer::no);
      EXPECT_FALSE(call.tell_nearby(0, {.kind = "shot"}, -1));
    }),
                 {5, 0, 5});
    ground.step();
    EXPECT_EQ(ground.node_errors, 8U);
  }
}

TEST(Wander, StaysNearItsCentre) {
  // The first centre is inside a block.
  for (const char* ports :
       {R"(centre="22;0;22" range="5")", R"(centre="18;0;18" range="5" method="within-cost")"}) {
    Playground ground(streets(4));
    const AgentId agent =
        ground.actor(ground.looping(std::string(R"(<Wander goal="{goal}" )") + ports + "/>"), {2, 0, 2});
    const Vec3 centre = ports[8] == '2' ? Vec3{22, 0, 22} : Vec3{18, 0, 18};
    for (int second = 0; second < 60; ++second) {
      ground.run(1);
      ASSERT_LE(length(ground.entry<Vec3>(agent, "goal") - centre), 5.01F);
    }
    EXPECT_EQ(ground.result(agent), Outcome::success);
  }
}

TEST(Locate, LetsAScriptMeasureFromTheAgent) {
  Playground ground;
  const AgentId agent = ground.actor(ground.once(R"xml(<Locate position="{here}" facing="{ahead}"/>
      <Script code="goal := here + ahead * 3"/><MoveTo goal="{goal}"/>
      <Locate position="{there}"/><Script code="walked := distance(here, there)"/>)xml"),
                                     {4, 0, 1});
  EXPECT_EQ(ground.finish(agent, 5), Outcome::success);
  EXPECT_LT(ground.distance(agent, {4, 0, 4}), 0.15F);
  EXPECT_NEAR(ground.entry<float>(agent, "walked"), 3, 0.15F);
}

TEST(Tell, ReachesItsOwnFactionWithinEarshotWhoThenChaseAndForget) {
  Playground ground;
  const AgentId lookout = ground.actor(
      ground.once(R"(<RetryUntilSuccessful num_attempts="-1"><Tell range="10"/></RetryUntilSuccessful>)"));
  const BehaviorId listen = ground.once(
      R"(<RetryUntilSuccessful num_attempts="-1"><Remembers target="{enemy}"/></RetryUntilSuccessful>
      <Inverter><Sees/></Inverter><ForceSuccess><Timeout msec="2000"><Chase/></Timeout></ForceSuccess>
      <Forget faction="2"/><Remembers/><Forget faction="1"/><Inverter><Remembers/></Inverter>)");
  const SenseProfile blind = {.sight_range = 0, .hearing_range = 50};
  const AgentId near = ground.actor(listen, {0, 0, -8}, blind),
                far = ground.actor(listen, {0, 0, -12}, blind);
  const AgentId stranger = ground.actor(listen, {3, 0, -3}, blind);
  ASSERT_OK(ground.world.set_faction(stranger, 3));
  const AgentId enemy = ground.dummy({4, 0, 10});
  EXPECT_EQ(ground.finish(near, 4), Outcome::success);
  EXPECT_EQ(ground.result(lookout), Outcome::success);
  EXPECT_EQ(ground.entry<AgentId>(near, "enemy"), enemy);
  EXPECT_GT(ground.state(near).position.z, -6);
  EXPECT_FALSE(ground.entry<AgentId>(far, "enemy"));
  EXPECT_FALSE(ground.entry<AgentId>(stranger, "enemy"));
}

TEST(Suspects, ComesBeforeSeesAndGivesTheAwareness) {
  Playground ground;
  const AgentId guard =
      ground.actor(ground.looping(R"(<Suspects at_least="0.3" awareness="{level}" position="{at}"/>
      <Inverter><Remembers/></Inverter>)"),
                   {}, {.awareness_gain = 0.5F});
  ground.dummy({0, 0, 3});
  ground.run(0.3F);
  EXPECT_EQ(ground.entry<float>(guard, "level"), 0);
  while (ground.result(guard) != Outcome::success && ground.world.time() < 5) ground.step();
  EXPECT_NEAR(ground.entry<float>(guard, "level"), 0.4F, 0.1F);
  EXPECT_EQ(ground.entry<Vec3>(guard, "at"), (Vec3{0, 0, 3}));
  ground.run(5);
  EXPECT_EQ(ground.entry<float>(guard, "level"), 1);
  EXPECT_EQ(ground.result(guard), Outcome::failure) << "it has noticed it";
}

}  // namespace
}  // namespace throng::test
