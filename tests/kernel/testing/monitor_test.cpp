// Each monitor fires on a scene that is broken on purpose, and stays quiet once that is mended.
#include "tests/kernel/testing/yard.hpp"
#include "throng/compile.hpp"
#include "throng/testing/nav_ground.hpp"

namespace throng::testing {
namespace {

using test::finds;
using test::is_quiet;
using test::must;

constexpr std::uint64_t kSeed = 7;
constexpr Vec3 kEast{1, 0, 0};

Ground yard_ground() { return ground_of(must(NavQuery::create(test::yard()))); }

Verdict watch(World& world, std::unique_ptr<Monitor> monitor, float seconds, const Game& game = {}) {
  return Watch(kSeed).add(std::move(monitor)).run(world, seconds, game);
}

/// A guard at (-3, 0, z) who faces an intruder at (3, 0, z). The wall is between them below z = 4.
World guard_and_intruder(const std::string& node, float z, const SenseProfile& senses = {}) {
  static constexpr PortDef kPorts[] = {{"target", ValueType::agent}};
  const auto strike = [](LeafCall& call) { call.emit(0, "attack", call.get<AgentId>(0, 0)); };
  const LeafDef leaf{.name = "Strike", .kind = LeafKind::instant_action, .ports = kPorts, .tick = strike};
  World world = test::yard_world();
  NodeCatalog catalog;
  EXPECT_OK(catalog.add(leaf));
  EXPECT_OK(world.minds().add_leaf(leaf));
  const std::string xml = R"(<root BTCPP_format="4"><BehaviorTree ID="T">)" + node + "</BehaviorTree></root>";
  must(world.add_agent({.position = {-3, 0, z},
                        .facing = kEast,
                        .senses = must(world.senses().add_profile(senses)),
                        .behavior = must(world.minds().add(must(compile_xml(xml, catalog))))}));
  must(world.add_agent({.position = {3, 0, z}, .faction = 1}));
  return world;
}

TEST(Monitors, Stuck) {
  const auto pass_pillars = [](int pillars) {
    World world = test::yard_world();
    for (int index = 0; index < pillars; ++index) {
      must(world.add_agent({.position = {0, 0, 4.5F + static_cast<float>(index)},
                            .body = {.radius = 0.5F, .mover = Mover::immovable}}));
    }
    test::add_walker(world, {-5, 0, 8}, {5, 0, 8});
    return watch(world, stuck_monitor({.seconds = 4, .metres = 1}), 30);
  };
  EXPECT_TRUE(finds(pass_pillars(6), "stuck: agent 6, tick "));
  EXPECT_TRUE(is_quiet(pass_pillars(2)));
}

TEST(Monitors, StuckExcusesAQueueOnlyWhileItMoves) {
  const auto queue = [](float speed_at_the_front, float queue_metres) {
    World world = test::open_world();
    for (const float z : {0.0F, 0.7F}) test::add_walker(world, {0, 0, z}, {9, 0, z}, {.speed = 0.01F});
    test::add_walker(world, {2, 0, 0}, {9, 0, 0}, {.speed = speed_at_the_front});
    return watch(world, stuck_monitor({.seconds = 4, .queue_metres = queue_metres}), 9);
  };
  EXPECT_TRUE(is_quiet(queue(0.2F, 5)));
  EXPECT_TRUE(finds(queue(0.2F, 0), "stuck: agent 0"));
  EXPECT_TRUE(finds(queue(0.01F, 5), "stuck: agent 0"));
}

TEST(Monitors, StuckTakesNoPushBackwardsForHeadway) {
  // It walks east at 1.4 m/s, on a belt whose speed eastwards depends on the time.
  const auto on_belt = [](const auto& belt_speed) {
    World world = test::open_world();
    const AgentId walker = test::add_walker(world, {0, 0, 0}, {90, 0, 0});
    return watch(world, stuck_monitor({.seconds = 4}), 9, [&](World& now) {
      return now.write_position(walker,
                                test::position_of(now, walker) + kEast * (belt_speed(now.time()) / 30));
    });
  };
  EXPECT_TRUE(finds(on_belt([](double) { return -2.0F; }), "stuck: agent 0"));
  EXPECT_TRUE(finds(on_belt([](double time) { return static_cast<int>(time) % 2 == 0 ? -2.8F : 0; }),
                    "stuck: agent 0"))
      << "it only wins back what it lost";
  EXPECT_TRUE(is_quiet(on_belt([](double) { return -1.0F; })));
  EXPECT_TRUE(is_quiet(on_belt([](double time) { return time > 1 && time < 1.04 ? -900.0F : 0; })))
      << "one leap back is the game's doing, and it walks on from there";
}

TEST(Monitors, StuckTakesADetourForHeadway) {
  World world = test::yard_world();
  test::add_walker(world, {-1.5F, 0, -9}, {1.5F, 0, -9});
  EXPECT_TRUE(is_quiet(watch(world, stuck_monitor({.seconds = 2}), 25)));
}

TEST(Monitors, Stacking) {
  const auto spawn_two = [](const Body& body, float rise) {
    World world = test::open_world();
    must(world.add_agent({.body = body}));
    must(world.add_agent({.position = {0.05F, rise, 0}, .body = body}));
    return watch(world, stacking_monitor(), 5);
  };
  const Verdict stacked = spawn_two({.mover = Mover::immovable}, 0);
  EXPECT_TRUE(finds(stacked, "seed 7: inside agent 1"));
  EXPECT_EQ(stacked.failures.size(), 2U) << "once for each agent";
  EXPECT_TRUE(is_quiet(spawn_two({}, 0)));
  EXPECT_TRUE(is_quiet(spawn_two({.mover = Mover::immovable}, 3)));
  EXPECT_TRUE(is_quiet(spawn_two({.avoids = 0}, 0)));
}

TEST(Monitors, OffGround) {
  const auto cross = [](World world) {
    test::add_walker(world, {-5, 0, 0}, {5, 0, 0});
    return watch(world, off_ground_monitor(yard_ground()), 15);
  };
  EXPECT_TRUE(finds(cross(test::open_world()), "there is no ground at (-0."));
  EXPECT_TRUE(is_quiet(cross(test::yard_world())));
}

TEST(Monitors, FlipFlop) {
  const auto hover = [](const std::string& calm_above) {
    World world = guard_and_intruder(R"(<StateMachine initial="Fight">
        <State name="Fight"><Transition to="Flee" if="health &lt; 20.0"/></State>
        <State name="Flee"><Transition to="Fight" if="health &gt; )" +
                                         calm_above + R"("/></State>
      </StateMachine>)",
                                     0);
    return watch(world, flip_flop_monitor(), 5, [](World& game) {
      return game.minds().set(game.columns().ids[0], "health", game.tick() % 10 < 5 ? 19.0F : 21.0F);
    });
  };
  EXPECT_TRUE(finds(hover("20.0"), "entered Fight 4 times within 2 s, last from Flee"));
  EXPECT_TRUE(is_quiet(hover("50.0")));
}

TEST(Monitors, Patrol) {
  const auto patrol = [](std::size_t points, Name state = {}) {
    const std::vector<Vec3> route{{-3, 0, 0}, {-8, 0, 0}, {-8, 0, -6}};
    World world = guard_and_intruder(R"(<Patrol points="route"/>)", 0);
    EXPECT_OK(world.minds().set_points("route", std::span(route).first(points)));
    return watch(world, patrol_monitor({{world.columns().ids[0]}, route, 1, 20, state}), 60);
  };
  EXPECT_TRUE(finds(patrol(2), "has not been to waypoint 2"));
  EXPECT_TRUE(is_quiet(patrol(3)));
  EXPECT_TRUE(is_quiet(patrol(2, "Patrolling")));
}

TEST(Monitors, WallAttack) {
  const auto attack = [](float z, bool line_of_sight) {
    World world = guard_and_intruder(R"(<Sequence><Sees target="{foe}"/><Strike target="{foe}"/></Sequence>)",
                                     z, {.line_of_sight = line_of_sight});
    return watch(world, wall_attack_monitor("attack", yard_ground()), 2);
  };
  EXPECT_TRUE(finds(attack(0, false), "attacked agent 1 through a wall"));
  EXPECT_TRUE(is_quiet(attack(0, true)));
  EXPECT_TRUE(is_quiet(attack(7, true)));
}

TEST(Monitors, IdleWithAnEnemyInSight) {
  const auto face = [](const std::string& node, float z, const IdleDef& def = {}) {
    World world = guard_and_intruder(node, z);
    return watch(world, idle_monitor(def), 3.5F);
  };
  const std::string aim = R"(<StateMachine><State name="Aim"/></StateMachine>)";
  EXPECT_TRUE(finds(face(aim, 7), "with agent 1 in sight"));
  EXPECT_TRUE(is_quiet(face(aim, 0)));
  EXPECT_TRUE(is_quiet(face(aim, 7, {.excused = {"Aim"}})));
  EXPECT_TRUE(is_quiet(face("<Chase/>", 7)));
  EXPECT_TRUE(is_quiet(face(R"(<Sequence><Sees target="{foe}"/><Strike target="{foe}"/></Sequence>)", 7)));
}

TEST(Monitors, LateReaction) {
  const auto react = [](float time_to_notice, float z, const std::vector<Name>& states) {
    World world = guard_and_intruder(R"(<StateMachine initial="Idle">
        <State name="Idle"><Transition to="Alert"><Sees/></Transition></State><State name="Alert"/>
      </StateMachine>)",
                                     z, {.time_to_notice = time_to_notice});
    return watch(world, reaction_monitor({.states = states}, yard_ground()), 3);
  };
  EXPECT_TRUE(finds(react(1, 7, {"Alert"}), "has not reacted within 0.5 s to agent 1"));
  EXPECT_TRUE(finds(react(1, 7, {}), "reaction: agent 0"));
  EXPECT_TRUE(finds(react(0, 7, {"Attack"}), "reaction: agent 0"));
  EXPECT_TRUE(is_quiet(react(0, 7, {"Alert"})));
  EXPECT_TRUE(is_quiet(react(1, 0, {"Alert"})));
}

TEST(Watch, AnErrorInTheGameIsAFailure) {
  World world = test::open_world();
  EXPECT_TRUE(
      finds(Watch(kSeed).run(world, 1, [](World& game) { return game.stop({}); }), "run: tick 0, seed 7"));
  EXPECT_TRUE(finds(Watch(kSeed).run(world, 1, {}, 0), "dt must be above 0"));
}

}  // namespace
}  // namespace throng::testing
