// Behaviors, the blackboard and leaves through the C API.
#include <array>

#include "tests/c_api/fixture.hpp"
#include "tests/c_api/guard_leaves.h"

namespace throng::test {
namespace {

class CMinds : public CApi {
 protected:
  CMinds() { EXPECT_DONE(throng_catalog_create(&catalog, &error)); }
  ~CMinds() override { throng_catalog_destroy(catalog); }

  void add_leaf(const ThrongLeafDef& def) {
    EXPECT_DONE(throng_catalog_add_leaf(catalog, &def, &error));
    EXPECT_DONE(throng_world_add_leaf(world, &def, &error));
  }

  ThrongValue get(ThrongAgent agent, const char* entry) {
    ThrongValue value{};
    EXPECT_DONE(throng_blackboard_get(world, agent, throng_name(entry), &value, &error));
    return value;
  }

  ThrongCatalog* catalog = nullptr;
};

TEST_F(CMinds, TheBlackboardHoldsEveryType) {
  add_agent({});
  const ThrongAgent agent = add_agent({5, 0, 0});
  const std::pair<ThrongValue, size_t> cases[] = {
      {{THRONG_TYPE_BOOLEAN, {.boolean = true}}, 1}, {{THRONG_TYPE_INTEGER, {.integer = -70000}}, 4},
      {{THRONG_TYPE_REAL, {.real = 2.5F}}, 4},       {{THRONG_TYPE_VECTOR, {.vector = {1, 2, 3}}}, 12},
      {{THRONG_TYPE_AGENT, {.agent = agent}}, 8},    {{THRONG_TYPE_NAME, {.name = throng_name("x")}}, 4}};
  for (const auto& [value, size] : cases) {
    const std::string name = "entry" + std::to_string(value.type);
    const ThrongName entry = throng_name(name.c_str());
    const auto bytes = [length = size](const void* at) {
      return std::string(static_cast<const char*>(at), length);
    };
    ASSERT_DONE(throng_blackboard_declare(world, name.c_str(), value.type, &error));
    ASSERT_DONE(throng_blackboard_set(world, agent, entry, value, &error));
    const ThrongValue got = get(agent, name.c_str());
    EXPECT_EQ(got.type, value.type);
    EXPECT_EQ(bytes(&got.as), bytes(&value.as));
    void* column = nullptr;
    ASSERT_DONE(throng_blackboard_column(world, entry, value.type, &column, &error));
    EXPECT_EQ(bytes(static_cast<char*>(column) + agent.index * size), bytes(&value.as));
  }

  void* column = nullptr;
  EXPECT_TRUE(
      refused(throng_blackboard_column(world, throng_name("entry0"), THRONG_TYPE_REAL, &column, &error),
              THRONG_INVALID_ARGUMENT, "no float entry"));
  EXPECT_TRUE(refused(throng_blackboard_set(world, agent, throng_name("entry0"), {9, {}}, &error),
                      THRONG_INVALID_ARGUMENT, "type is 9"));
}

TEST_F(CMinds, ALeafKeepsStateUsesPortsAndIsHalted) {
  int halts = 0;
  add_leaf(count_to_leaf(&halts));
  ASSERT_DONE(throng_catalog_define(catalog, "LIMIT", 4, &error));
  const uint16_t behavior = add_behavior(
      R"(<Sequence><CountTo limit="LIMIT" count="{n}"/><EmitEvent event="done"/></Sequence>)", catalog);
  const ThrongAgent first = add_agent({}, behavior);
  run(2);
  const ThrongAgent second = add_agent({5, 0, 0}, behavior);
  EXPECT_TRUE(run(1, THRONG_EVENT_EMITTED).empty());
  EXPECT_EQ(get(first, "n").as.integer, 3);
  EXPECT_EQ(get(second, "n").as.integer, 1);
  const std::vector<ThrongEvent> done = run(1, THRONG_EVENT_EMITTED);
  ASSERT_EQ(done.size(), 1U);
  EXPECT_EQ(done[0].name, throng_name("done"));

  ASSERT_DONE(throng_agent_set_behavior(world, second, 0, &error));
  EXPECT_EQ(halts, 1);
}

TEST_F(CMinds, ALeafGivesOrdersAndEvents) {
  add_leaf(visit_last_leaf());
  const ThrongVec3 route[] = {{9, 0, 9}, {2, 0, 0}};
  ASSERT_DONE(throng_blackboard_set_points(world, throng_name("route"), route, 2, &error));
  add_agent({}, add_behavior(R"(<VisitLast points="route"/>)", catalog));
  const std::vector<ThrongEvent> visits = run(90, THRONG_EVENT_EMITTED);
  ASSERT_FALSE(visits.empty());
  EXPECT_EQ(visits[0].name, throng_name("visited"));
  EXPECT_NEAR(visits[0].value, 2, 0.15);
}

void probe(ThrongCall* call, void* /*user*/) {
  EXPECT_EQ(throng_call_dt(call), 1.0F / 30);
  EXPECT_GT(throng_call_time(call), 0);
  EXPECT_EQ(throng_call_worker(call), 0U);
  EXPECT_NE(throng_call_random(call, 0, 0), throng_call_random(call, 0, 1));
  EXPECT_TRUE(throng_call_steer(call, 0, {1, 0, 0}) && throng_call_owns_movement(call, 0));
  throng_call_stop(call, 0);
  EXPECT_TRUE(throng_call_face(call, 0, {-1, 0, 0}));

  EXPECT_EQ(throng_call_agent(call, 1).generation, 0U);
  EXPECT_FALSE(throng_call_steer(call, 1, {1, 0, 0}));
  EXPECT_FALSE(throng_call_has(call, 0));
  EXPECT_FALSE(throng_call_get(call, 0, 0).as.boolean);
  float radius = 0;
  EXPECT_FALSE(throng_call_read(call, THRONG_COLUMN_RADIUS, {0, 77}, &radius));
  EXPECT_FALSE(throng_call_read(call, THRONG_COLUMN_RADIUS, {5000, 1}, &radius));
}

TEST_F(CMinds, ACallIgnoresAgentsAndPortsThatItDoesNotHave) {
  ThrongLeafDef def = defaults(throng_leaf_def_init);
  def.name = "Probe";
  def.tick = probe;
  add_leaf(def);
  const ThrongAgent agent = add_agent({}, add_behavior("<Probe/>", catalog));
  run(20);
  EXPECT_NEAR(state_of(agent).facing.x, -1, 0.01);
  EXPECT_EQ(state_of(agent).position.x, 0);
}

TEST_F(CMinds, BadLeavesAreRefused) {
  ThrongLeafDef def = defaults(throng_leaf_def_init);
  const auto add = [&] { return throng_world_add_leaf(world, &def, &error); };
  EXPECT_TRUE(refused(add(), THRONG_INVALID_ARGUMENT, "needs a name"));
  def.name = "Odd";
  EXPECT_TRUE(refused(add(), THRONG_INVALID_ARGUMENT, "no tick"));
  def.port_count = 33;
  EXPECT_TRUE(refused(add(), THRONG_INVALID_ARGUMENT, "ports is null"));
  const ThrongPort port{sizeof(ThrongPort), "speed", 99, THRONG_PORT_IN, nullptr, nullptr};
  def.ports = &port;
  EXPECT_TRUE(refused(add(), THRONG_CAPACITY, "32 ports"));
  def.port_count = 1;
  EXPECT_TRUE(refused(add(), THRONG_INVALID_ARGUMENT, "Odd: a port's type is 99"));
}

TEST_F(CMinds, TheHostRunsAnAction) {
  const std::array ports{
      ThrongPort{sizeof(ThrongPort), "seconds", THRONG_TYPE_REAL, THRONG_PORT_IN, nullptr, nullptr},
      ThrongPort{sizeof(ThrongPort), "hits", THRONG_TYPE_INTEGER, THRONG_PORT_OUT, nullptr, nullptr}};
  ThrongLeafDef def = defaults(throng_leaf_def_init);
  def.name = "Swing";
  def.kind = THRONG_LEAF_HOST_ACTION;
  def.ports = ports.data();
  def.port_count = ports.size();
  add_leaf(def);
  const ThrongAgent agent = add_agent({}, add_behavior(R"(<Swing seconds="1.5" hits="{hits}"/>)", catalog));
  const std::vector<ThrongEvent> started = run(3, THRONG_EVENT_ACTION_STARTED);
  ASSERT_EQ(started.size(), 1U);
  const uint32_t ticket = started[0].detail;

  ThrongValue seconds{};
  ASSERT_DONE(throng_action_input(world, agent, ticket, throng_name("seconds"), &seconds, &error));
  EXPECT_EQ(seconds.as.real, 1.5F);
  const ThrongValue hits{THRONG_TYPE_INTEGER, {.integer = 2}};
  ASSERT_DONE(throng_action_set_output(world, agent, ticket, throng_name("hits"), hits, &error));
  ASSERT_DONE(throng_action_finish(world, agent, ticket, true, &error));
  EXPECT_EQ(get(agent, "hits").as.integer, 2);
  EXPECT_EQ(throng_action_finish(world, agent, ticket, true, &error), THRONG_STALE_HANDLE);
}

TEST_F(CMinds, BytecodeReplacesABehaviorAndTakesPostedEvents) {
  const uint16_t id = add_behavior("<Stop/>");
  const ThrongAgent agent = add_agent({}, id);
  const std::string xml = document(R"(<StateMachine>
    <State name="Asleep"><Transition to="Awake" on="bell"/></State><State name="Awake"/></StateMachine>)");
  ThrongBehavior* compiled = nullptr;
  ThrongBehavior* loaded = nullptr;
  ThrongBuffer* bytes = nullptr;
  ASSERT_DONE(throng_behavior_compile(xml.c_str(), nullptr, &compiled, &error));
  ASSERT_DONE(throng_behavior_to_bytes(compiled, &bytes, &error));
  ASSERT_DONE(
      throng_behavior_from_bytes(throng_buffer_data(bytes), throng_buffer_size(bytes), &loaded, &error));
  ASSERT_DONE(throng_world_replace_behavior(world, id, loaded, &error));
  throng_buffer_destroy(bytes);
  throng_behavior_destroy(compiled);
  throng_behavior_destroy(loaded);

  run(2);
  EXPECT_EQ(throng_agent_machine_state(world, agent), throng_name("Asleep"));
  ASSERT_DONE(throng_agent_post(world, agent, throng_name("bell"), &error));
  run(1);
  EXPECT_EQ(throng_agent_machine_state(world, agent), throng_name("Awake"));
}

TEST_F(CMinds, TheCompilerTakesOptionsAndNamesFaults) {
  ThrongBehavior* behavior = nullptr;
  ThrongCompileDef def = defaults(throng_compile_def_init);
  const std::string xml = document("\n<Dance/>");
  const auto compile = [&] { return throng_behavior_compile(xml.c_str(), &def, &behavior, &error); };
  EXPECT_TRUE(refused(compile(), THRONG_BAD_DATA, "Dance"));
  def.stub_unknown = true;
  def.main_tree = "Other";
  EXPECT_NE(compile(), THRONG_OK);
  EXPECT_EQ(behavior, nullptr);
  def.main_tree = "Main";
  EXPECT_DONE(compile());
  throng_behavior_destroy(behavior);

  EXPECT_TRUE(
      refused(throng_behavior_load("absent.xml", nullptr, &behavior, &error), THRONG_IO, "absent.xml"));
  ASSERT_DONE(
      throng_behavior_load(THRONG_SOURCE_DIR "/samples/scenes/guards.xml", nullptr, &behavior, &error));
  throng_behavior_destroy(behavior);

  ASSERT_DONE(throng_catalog_declare(catalog, "ammo", THRONG_TYPE_INTEGER, &error));
  const ThrongAgent agent = add_agent({}, add_behavior(R"(<Script code="ammo := 3"/>)", catalog));
  EXPECT_EQ(get(agent, "ammo").type, THRONG_TYPE_INTEGER);
}

/// Walks to a place 3 m from the nearest other agent, and asks all else that it can on the way.
void keep_company(ThrongCall* call, void* /*user*/) {
  ThrongVec3 here{}, there{};
  throng_call_read(call, THRONG_COLUMN_POSITION, throng_call_agent(call, 0), &here);
  if (throng_call_starting(call, 0)) {
    ThrongAgentQuery near = defaults(throng_agent_query_init);
    near.except = throng_call_agent(call, 0);
    ThrongAgent other{};
    ASSERT_EQ(throng_call_find_agents(call, &near, &other, 1), 1U);
    ThrongPositionQuery query = defaults(throng_position_query_init);
    query.pattern = THRONG_PATTERN_RING;
    query.radius = 3;
    throng_call_read(call, THRONG_COLUMN_POSITION, other, &query.centre);
    EXPECT_TRUE(throng_call_start_query(call, 0, &query));
    EXPECT_FALSE(throng_call_start_query(call, 1, &query));
    const ThrongKnownThing thing = {.size = sizeof thing, .source = other, .position = query.centre};
    EXPECT_TRUE(throng_call_tell(call, 0, near.except, &thing));
    return;
  }
  if (throng_call_take_answer(call, 0, &there, nullptr) != THRONG_ANSWER_YES) return;
  ThrongVec3 corners[2];
  ThrongPathQuery path = {.from = here, .to = there, .capacity = 2, .corners = corners};
  throng_call_ask_paths(call, &path, 1);
  EXPECT_TRUE(path.answer == THRONG_ANSWER_YES && path.corner_count == 2 && corners[1].x == there.x);
  ThrongRandomPointQuery wander[] = {{.centre = {50, 0, 0}, .range = 1}, {.method = 9, .range = 1}};
  throng_call_ask_random_points(call, wander, 2);
  EXPECT_NEAR(wander[0].point.x, 50, 1);
  EXPECT_EQ(wander[1].answer, THRONG_ANSWER_INVALID);
  ThrongKnownThing known = {.size = sizeof known};
  EXPECT_TRUE(throng_call_knowledge(call, 0, &known, 1) == 1 && known.told);
  EXPECT_TRUE(throng_call_forget(call, 0, throng_call_agent(call, 0), &known));
  EXPECT_EQ(throng_call_knowledge(call, 0, &known, 1), 0U);
  throng_call_move_to(call, 0, there, nullptr);
  ThrongCallAgent self = {.size = sizeof self};
  EXPECT_TRUE(throng_call_self(call, 0, &self) && self.order == THRONG_ORDER_MOVE && self.goal.x == there.x);
}

TEST_F(CMinds, ALeafAsksAboutTheWorld) {
  ThrongLeafDef leaf = defaults(throng_leaf_def_init);
  leaf.name = "KeepCompany";
  leaf.tick = keep_company;
  leaf.finds_agents = leaf.finds_positions = true;
  add_leaf(leaf);
  ASSERT_DONE(throng_world_keep_state_changes(world, 4, &error));
  const ThrongAgent agent = add_agent(
      {}, add_behavior("<StateMachine><State name='Near'><KeepCompany/></State></StateMachine>", catalog));
  ThrongSenseProfile blind = defaults(throng_sense_profile_init);
  blind.sight_range = 0;
  uint16_t senses = 0;
  ASSERT_DONE(throng_sense_profile_add(world, &blind, &senses, &error));
  ASSERT_DONE(throng_agent_set_senses(world, agent, senses, &error));
  add_agent({-7, 0, 0});
  EXPECT_EQ(run(150).size(), 1U);

  ThrongVec3 reserved{};
  ASSERT_TRUE(throng_agent_reserved_position(world, agent, &reserved));
  EXPECT_FLOAT_EQ(reserved.x, -4);
  ThrongScoredPoint points[20];
  EXPECT_EQ(throng_agent_scored_points(world, agent, points, 20), 10U);
  EXPECT_TRUE(points[0].verdict == THRONG_POINT_PASSED && points[0].score == -4);
  ThrongStateChange changes[4];
  ASSERT_EQ(throng_agent_state_changes(world, agent, changes, 4), 1U);
  EXPECT_EQ(changes[0].to, throng_name("Near"));
}

}  // namespace
}  // namespace throng::test
