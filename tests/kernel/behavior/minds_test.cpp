// Behaviors in a world: the game's leaves and actions, the blackboard, and changes while it runs.
#include "tests/kernel/behavior/trees.hpp"
#include "tests/support/malloc_counter.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

constexpr float kDt = 1.0F / 30;

constexpr PortDef kGoPorts[] = {{"to", ValueType::vector}};
constexpr PortDef kShootPorts[] = {{"at", ValueType::agent, ""},
                                   {"power", ValueType::real, "1.5"},
                                   {"hits", ValueType::integer, nullptr, "", PortDirection::out}};

void go(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    if (!call.starting(i)) continue;
    if (!call.move_to(i, call.get<Vec3>(0, i))) call.finish(i, false);
    call.face(i, call.get<Vec3>(0, i));
  }
}

class Game : public ::testing::Test {
 protected:
  Game() {
    const auto count_halts = [](LeafCall& call) {
      *static_cast<std::size_t*>(call.context()) += call.size();
    };
    add_leaf({.name = "Go", .ports = kGoPorts, .tick = go, .halt = count_halts, .context = &halts});
    add_leaf({.name = "Shoot", .kind = LeafKind::host_action, .ports = kShootPorts});
    add_leaf({.name = "Wave", .kind = LeafKind::host_action});
  }
  void add_leaf(const LeafDef& leaf) {
    EXPECT_OK(catalog.add(leaf));
    EXPECT_OK(minds.add_leaf(leaf));
  }
  BehaviorId add(const std::string& body) { return must(minds.add(must(compile_tree(body, catalog)))); }
  AgentId spawn(BehaviorId id) {
    return must(world.add_agent({.position = {2.0F * float(world.agent_count()), 0, 0}, .behavior = id}));
  }
  std::string step() {
    EXPECT_OK(world.step(kDt));
    return events_of(world);
  }
  AgentState state(AgentId agent) const { return must(world.agent(agent)); }

  World world = must(World::create({.max_agents = 300}));
  Minds& minds = world.minds();
  NodeCatalog catalog;
  std::size_t halts = 0;
};

TEST_F(Game, ANewBehaviorTakesOverAnOrderThatALeafLeftStanding) {
  const auto drift = [](LeafCall& call) {
    for (std::size_t i = 0; i < call.size(); ++i) call.finish(i, call.steer(i, {0, 0, 1}));
  };
  add_leaf({.name = "Drift", .tick = drift});
  const AgentId agent = spawn(add("<Drift/>"));
  step();
  ASSERT_EQ(state(agent).status, AgentStatus::steered);
  ASSERT_OK(minds.assign(agent, add(R"(<Patrol points="30;0;0"/>)")));
  step();
  EXPECT_EQ(state(agent).status, AgentStatus::walking);
}

TEST_F(Game, APreEmptedLeafHaltsOnceAndTheNewDestinationStands) {
  const AgentId agent = spawn(add(R"(<ReactiveFallback><Go name="flee" to="-50;0;0" _while="afraid"/>
      <Go name="patrol" to="50;0;0" _while="!tired"/><Sleep msec="9000"/></ReactiveFallback>)"));
  step();
  EXPECT_EQ(state(agent).goal.x, 50);
  ASSERT_OK(minds.set(agent, "afraid", true));
  for (int tick = 0; tick < 30; ++tick) step();
  EXPECT_EQ(halts, 1U);
  EXPECT_EQ(state(agent).status, AgentStatus::walking);
  EXPECT_LT(state(agent).position.x, -0.5F);
  EXPECT_LT(state(agent).facing.x, -0.99F);

  ASSERT_OK(minds.set(agent, "afraid", false));
  ASSERT_OK(minds.set(agent, "tired", true));
  step();
  EXPECT_EQ(halts, 2U);
  EXPECT_EQ(state(agent).status, AgentStatus::idle);
}

TEST_F(Game, AHaltLeavesTheGamesOwnOrderAlone) {
  const AgentId agent = spawn(add(R"(<Go to="50;0;0"/>)"));
  step();
  ASSERT_OK(world.move_to(agent, {0, 0, 9}));
  ASSERT_OK(minds.assign(agent, BehaviorId::none));
  step();
  EXPECT_EQ(halts, 1U);
  EXPECT_EQ(state(agent).status, AgentStatus::walking);
}

TEST_F(Game, TheHostLearnsOfAHaltBeforeTheStartThatCausedIt) {
  const AgentId agent =
      spawn(add(R"(<ReactiveFallback><Sequence _skipIf="!angry"><EmitEvent event="roar"/><Shoot/></Sequence>
                                     <Wave/></ReactiveFallback>)"));
  EXPECT_EQ(step(), "action_started Wave");
  const std::uint32_t ticket = world.events()[0].detail;
  ASSERT_OK(minds.set(agent, "angry", true));
  EXPECT_EQ(step(), "action_halted Wave, emitted roar, action_started Shoot");
  EXPECT_EQ(world.events()[0].detail, ticket);
  EXPECT_TRUE(fails(minds.finish_action(agent, ticket, true), StatusCode::stale_handle, "halted"));
  EXPECT_EQ(step(), "");

  spawn(add("<Parallel><Wave/><AlwaysFailure/></Parallel>"));
  EXPECT_EQ(step(), "action_started Wave, action_halted Wave");
}

TEST_F(Game, StateExitRemovalAndReplacementEachHaltOnce) {
  const std::string body = R"(<StateMachine><State name="A"><Transition to="A" on="again"/>
                              <Parallel><Go to="9;0;9"/><Wave/></Parallel></State></StateMachine>)";
  const BehaviorId id = add(body);
  const AgentId agent = spawn(id);
  step();
  ASSERT_OK(minds.post(agent, "again"));
  EXPECT_EQ(step(), "action_halted Wave, state_exited A, state_entered A, action_started Wave");
  EXPECT_EQ(halts, 1U);

  ASSERT_OK(minds.replace(id, must(compile_tree("<!-- only a comment is new -->\n" + body, catalog))));
  EXPECT_EQ(step(), "");
  EXPECT_EQ(minds.behavior(id)->node(0).line, 2U);

  const BehaviorId keeps_texts = add(body);
  ASSERT_OK(minds.replace(
      id, must(compile_tree("<Sequence><Script code=\"fresh := 1\"/><Shoot/></Sequence>", catalog))));
  EXPECT_EQ(halts, 2U);
  EXPECT_EQ(state(agent).status, AgentStatus::idle);
  EXPECT_EQ(step(), "action_halted Wave, state_exited A, action_started Shoot");

  ASSERT_OK(minds.assign(agent, keeps_texts));
  EXPECT_EQ(step(), "action_halted Shoot, state_entered A, action_started Wave");
  ASSERT_OK(world.remove_agent(agent));
  EXPECT_EQ(step(), "action_halted Wave, state_exited A");
  EXPECT_EQ(halts, 3U);
}

TEST_F(Game, ARefusedReplacementLeavesTheOldTreeRunning) {
  const BehaviorId id = add(R"(<Go to="9;0;9" _while="mode != 'off'"/>)");
  const AgentId agent = spawn(id);
  step();
  const std::uint64_t before = world.state_hash();
  const Behavior clashing = must(compile_tree(R"(<Script code="extra := 1; mode := 1"/>)"));
  EXPECT_TRUE(fails(minds.replace(id, clashing), StatusCode::mismatch,
                    "entry \"mode\" is of type int here but name"));
  ASSERT_OK(catalog.add(LeafDef{.name = "Unheard"}));
  EXPECT_TRUE(fails(minds.replace(id, must(compile_tree("<Unheard/>", catalog))), StatusCode::mismatch,
                    "no leaf Unheard"));
  EXPECT_TRUE(fails(minds.replace(BehaviorId(7), clashing), StatusCode::invalid_argument));
  EXPECT_TRUE(fails(minds.assign(agent, BehaviorId(7)), StatusCode::invalid_argument));
  EXPECT_TRUE(
      fails(world.add_agent({.behavior = BehaviorId(7)}), StatusCode::invalid_argument, "no behavior 7"));
  EXPECT_EQ(world.state_hash(), before);
  EXPECT_EQ(halts, 0U);
}

TEST_F(Game, HostActionsHavePortsAndEndWhenTheGameSays) {
  const AgentId agent =
      spawn(add(R"(<Shoot at="{foe}" hits="{hits}" _onSuccess="won += 1" _onFailure="lost += 1"/>)"));
  const AgentId foe = spawn(BehaviorId::none);
  ASSERT_OK(minds.set(agent, "foe", foe));
  for (const bool success : {true, false}) {
    ASSERT_EQ(step(), "action_started Shoot");
    const Event started = world.events()[0];
    EXPECT_EQ(started.other, foe);
    EXPECT_EQ(started.value, 1.5F);
    EXPECT_EQ(step(), "");
    EXPECT_EQ(must(minds.action_input(agent, started.detail, "power")), Value(1.5F));
    EXPECT_TRUE(fails(minds.set_action_output(agent, started.detail, "power", 2),
                      StatusCode::invalid_argument, "input"));
    ASSERT_OK(minds.set_action_output(agent, started.detail, "hits", 3));
    ASSERT_OK(minds.finish_action(agent, started.detail, success));
    EXPECT_TRUE(fails(minds.finish_action(agent, started.detail, success), StatusCode::stale_handle));
    EXPECT_EQ(step(), "");
    EXPECT_EQ(must(minds.get(agent, success ? "won" : "lost")), Value(1.0F));
  }
  EXPECT_EQ(must(minds.get(agent, "hits")), Value(3));
}

TEST_F(Game, AHostActionGetsAListOfPointsByItsName) {
  static constexpr PortDef kPorts[] = {{"route", ValueType::points}};
  add_leaf({.name = "Fly", .kind = LeafKind::host_action, .ports = kPorts});
  const AgentId agent = spawn(add(R"(<Fly route="coast"/>)"));
  ASSERT_EQ(step(), "action_started Fly");
  EXPECT_EQ(must(minds.action_input(agent, world.events()[0].detail, "route")), Value("coast"));
}

TEST_F(Game, LeavesGetSpansOfAgentsWithPortsAndState) {
  static constexpr PortDef kPorts[] = {{"route", ValueType::points},
                                       {"at", ValueType::vector, nullptr, "", PortDirection::out}};
  std::size_t calls = 0;
  const auto tick = [](LeafCall& call) {
    ++*static_cast<std::size_t*>(call.context());
    for (std::size_t i = 0; i < call.size(); ++i) {
      const auto next = call.state<std::uint32_t>(i);
      const std::span<const Vec3> route = call.points(0, i);
      if (next < route.size()) call.set(1, i, route[next]);
      call.set_state(i, next + 1);
      if (next + 1 >= route.size()) call.finish(i, !route.empty());
    }
  };
  add_leaf({.name = "Trace", .ports = kPorts, .tick = tick, .state_size = 4, .context = &calls});
  const Vec3 wall[] = {{7, 0, 0}, {8, 0, 0}, {9, 0, 0}};
  ASSERT_OK(minds.set_points("wall", wall));
  const BehaviorId written = add(R"(<Trace route="1,0,0; 2 0 0;" at="{at}"/>)");
  const BehaviorId named = add(R"(<Trace route="{route}" at="{at}"/>)");
  for (int index = 0; index < 128; ++index) spawn(index % 2 == 0 ? written : named);
  minds.column<Name>("route")[1] = "wall";
  for (const auto& [first, second] : {std::pair{1, 7}, {2, 8}, {1, 9}}) {
    step();
    EXPECT_EQ(minds.column<Vec3>("at")[126].x, first);
    EXPECT_EQ(minds.column<Vec3>("at")[1].x, second);
    EXPECT_EQ(minds.column<Vec3>("at")[3].x, 0);
  }
  EXPECT_EQ(calls, 3U * 4);
}

TEST_F(Game, AnOrderOutOfRangeIsRefusedAndCounted) {
  const AgentId agent = spawn(add(R"(<Go to="1e9;0;0"/>)"));
  step();
  EXPECT_EQ(world.stats()[Counter::node_errors], 1U);
  EXPECT_EQ(state(agent).status, AgentStatus::idle);
}

TEST_F(Game, EntriesAreSharedByNameAndChecked) {
  ASSERT_OK(minds.declare("ammo", ValueType::integer));
  const AgentId shooter = spawn(add(R"(<Script code="ammo -= 1"/>)"));
  const AgentId watcher = spawn(add(R"(<Script code="armed := ammo > 0"/>)"));
  ASSERT_OK(minds.set(watcher, "ammo", 2.0F));
  step();
  EXPECT_EQ(minds.column<std::int32_t>("ammo")[shooter.index], -1);
  EXPECT_EQ(must(minds.get(watcher, "armed")), Value(true));
  EXPECT_EQ(minds.entry_count(), 2U);
  EXPECT_EQ(minds.entry(1).name, "armed");

  EXPECT_TRUE(minds.column<float>("ammo").empty());
  EXPECT_TRUE(
      fails(minds.add(must(compile_tree(R"(<Script code="ammo -= 0.5"/>)"))), StatusCode::mismatch, "ammo"));
  EXPECT_TRUE(fails(minds.declare("ammo", ValueType::real), StatusCode::mismatch));
  EXPECT_TRUE(fails(minds.set(watcher, "ammo", 0.5F), StatusCode::invalid_argument, "ammo: its type is int"));
  EXPECT_TRUE(fails(minds.set(watcher, "ammo", "many"), StatusCode::invalid_argument));
  EXPECT_TRUE(fails(minds.set(watcher, "amo", 1), StatusCode::invalid_argument, "no entry"));
  ASSERT_OK(world.remove_agent(shooter));
  EXPECT_TRUE(fails(minds.get(shooter, "ammo"), StatusCode::stale_handle));
  EXPECT_EQ(must(minds.get(spawn(BehaviorId::none), "ammo")), Value(0));
}

TEST_F(Game, AReusedSlotInheritsNothingAndALargerBehaviorDisturbsNobody) {
  const BehaviorId id = add(R"(<Sequence><RunOnce><EmitEvent event="born"/></RunOnce><Sleep msec="100"/>
                               <EmitEvent event="woke"/></Sequence>)");
  const AgentId first = spawn(id);
  EXPECT_EQ(step(), "emitted born");
  ASSERT_OK(world.remove_agent(first));
  for (int index = 0; index < 70; ++index) spawn(index == 0 ? id : BehaviorId::none);
  const AgentId far = spawn(id);
  EXPECT_EQ(step(), "emitted born, emitted born");
  add(R"(<Parallel><Sleep msec="1"/><Sleep msec="2"/><Sleep msec="3"/><Sleep msec="4"/><Wave/><Wave/></Parallel>)");
  std::uint32_t active[2] = {};
  EXPECT_EQ(minds.active_nodes(far, active), 2U);
  EXPECT_EQ(minds.behavior(id)->node(active[1]).type, "Sleep");
  for (const char* events : {"", "", "emitted woke, emitted woke", ""}) EXPECT_EQ(step(), events);
}

TEST(Timers, FiveThousandWaitsEndOnOneTickAtAnyRate) {
  const Behavior wait =
      must(compile_tree(R"(<Sequence><Sleep msec="2000"/><EmitEvent event="done"/></Sequence>)"));
  for (const int rate : {20, 50}) {
    ShuffledScheduler scheduler(4);
    World world = must(World::create({.max_agents = 5000, .scheduler = &scheduler}));
    const BehaviorId id = must(world.minds().add(wait));
    for (int index = 0; index < 5000; ++index) {
      must(world.add_agent(
          {.position = {float(index), 0, 0}, .body = {.mover = Mover::host}, .behavior = id}));
    }
    for (int tick = 0; tick <= 2 * rate; ++tick) {
      for (int pause = 0; pause < 100 && tick == rate; ++pause) ASSERT_OK(world.step(0));
      ASSERT_OK(world.step(1.0F / float(rate)));
      ASSERT_EQ(world.events().size(), tick == 2 * rate ? 5000U : 0U) << tick;
    }
  }
}

TEST_F(Game, StepsDoNotAllocateAndWatchingChangesNothing) {
  if (!can_count_mallocs()) GTEST_SKIP() << "malloc cannot be counted in this build";
  const BehaviorId id = add(R"(<StateMachine><State name="A" min_msec="50"><Transition to="B"/><Wave/></State>
    <State name="B"><Transition to="A" after="ANY"/><RandomChoice><Script code="n += 1"/><Timeout msec="70">
    <Go to="9;0;9"/></Timeout></RandomChoice></State></StateMachine>)");
  AgentId last;
  for (int index = 0; index < 300; ++index) last = spawn(id);
  std::vector<std::byte> start(world.rollback_size());
  ASSERT_OK(world.take_rollback(start));
  const auto run = [&] {
    EXPECT_OK(world.restore_rollback(start));
    const std::uint64_t before = malloc_calls();
    for (int tick = 0; tick < 20; ++tick) static_cast<void>(world.step(kDt));
    EXPECT_EQ(malloc_calls(), before);
    return world.state_hash();
  };
  const std::uint64_t unwatched = run();
  EXPECT_FALSE(minds.coverage(id, 0).ever_ran());
  ASSERT_OK(minds.set_coverage(true));
  ASSERT_OK(minds.set_traced(last));
  EXPECT_EQ(run(), unwatched);
  EXPECT_EQ(minds.coverage(id, 0)[Outcome::running], 300U * 20);
  EXPECT_EQ(minds.trace().back(), (TraceRow{0, Outcome::running}));
}

/// Fails one allocation.
class FlakyAllocator final : public Allocator {
 public:
  void* allocate(std::size_t size, std::size_t alignment) override {
    if (until_failure-- == 0) return nullptr;
    ++live;
    return ::operator new (size, std::align_val_t{alignment});
  }
  void deallocate(void* block, std::size_t /*size*/, std::size_t alignment) override {
    --live;
    ::operator delete (block, std::align_val_t{alignment});
  }
  int until_failure = -1;
  int live = 0;
};

TEST(Memory, AFailedAllocationAtAnyPointLeavesAUsableWorld) {
  const LeafDef leaf{.name = "Go", .ports = kGoPorts, .tick = go};
  NodeCatalog catalog;
  ASSERT_OK(catalog.add(leaf));
  const Behavior small = must(compile_tree(R"(<Sleep msec="{a}"/>)"));
  const Behavior large = must(compile_xml(tree_file(R"(<StateMachine><Transition to="A" on="e" if="b < c"/>
      <State name="A"><Parallel><Go to="{d}"/><Host/></Parallel></State></StateMachine>)"),
                                          catalog, {.stub_unknown = true}));
  const Vec3 points[] = {{1, 2, 3}};
  std::uint64_t expected = 0;
  bool failed = true;
  for (int place = -1; failed || place == 0; ++place) {
    FlakyAllocator allocator;
    {
      World world = must(World::create({.max_agents = 70, .allocator = &allocator}));
      Minds& minds = world.minds();
      allocator.until_failure = place;
      failed = false;
      const auto persist = [&](const auto& call) {
        const std::uint64_t before = world.state_hash();
        const auto outcome = call();
        if (outcome.ok()) return;
        failed = true;
        EXPECT_TRUE(fails(outcome, StatusCode::out_of_memory));
        EXPECT_EQ(world.state_hash(), before);
        EXPECT_OK(call());
      };
      persist([&] { return minds.add_leaf(leaf); });
      persist([&] { return minds.declare("z", ValueType::name); });
      persist([&] { return minds.set_points("route", points); });
      persist([&] { return minds.add(small); });
      const AgentId agent = must(world.add_agent({.behavior = BehaviorId(1)}));
      persist([&] { return minds.set_coverage(true); });
      persist([&] { return minds.set_traced(agent); });
      persist([&] { return minds.replace(BehaviorId(1), large); });
      ASSERT_OK(world.step(kDt));
      if (place < 0) expected = world.state_hash();
      EXPECT_EQ(world.state_hash(), expected);
    }
    EXPECT_EQ(allocator.live, 0);
  }
}

}  // namespace
}  // namespace throng::test
