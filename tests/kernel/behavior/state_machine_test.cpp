#include "tests/kernel/behavior/trees.hpp"

namespace throng::test {
namespace {

std::string machine(const std::string& children) { return "<StateMachine>" + children + "</StateMachine>"; }

/// The state after each tick.
std::string states(Rehearsal& rehearsal, int ticks) {
  std::string story;
  for (int tick = 0; tick < ticks; ++tick) {
    rehearsal.tick();
    story += rehearsal.minds().text_of(rehearsal.minds().state(rehearsal.agent()));
  }
  return story;
}

void post(Rehearsal& rehearsal, Name event) { ASSERT_OK(rehearsal.minds().post(rehearsal.agent(), event)); }

TEST(StateMachines, TakeTheFirstOpenTransitionAndOneAStep) {
  Rehearsal rehearsal = rehearse(R"(<StateMachine initial="A">
    <State name="D"/>
    <State name="A"><Transition to="D" if="n > 5"/><Transition to="B" if="n > 0"/><Transition to="D" if="n > 1"/></State>
    <State name="B"><Transition to="C"/></State>
    <State name="C"><TransitionWhen to="D"><Ready/></TransitionWhen></State></StateMachine>)",
                                 "Ready=FRS");
  EXPECT_FALSE(rehearsal.minds().state(rehearsal.agent()));
  EXPECT_EQ(states(rehearsal, 2), "AA");
  put(rehearsal, "n", 2);
  EXPECT_EQ(states(rehearsal, 2), "BC");
  EXPECT_EQ(play(rehearsal, 2), "Readyf R|Readyr Readyh R");
  EXPECT_EQ(states(rehearsal, 2), "DD");
}

TEST(StateMachines, KeepTheirLastChangesWhenAsked) {
  Rehearsal rehearsal = rehearse(machine(R"(<Transition name="reset" to="A" on="reset"/>
    <State name="A"><Transition to="B"/></State><State name="B"><Transition to="C"/></State><State name="C"/>)"));
  Minds& minds = rehearsal.minds();
  const auto changes = [&] {
    std::string story;
    for (const StateChange& change : minds.state_changes(rehearsal.agent()))
      story += std::string(minds.text_of(change.from)) + '>' + std::string(minds.text_of(change.to)) + ' ';
    return story;
  };
  EXPECT_TRUE(fails(minds.keep_state_changes(65), StatusCode::invalid_argument, "64"));
  ASSERT_OK(minds.keep_state_changes(3));
  rehearsal.tick();
  EXPECT_EQ(changes(), "A>B >A ");
  std::vector<std::byte> image(rehearsal.world().rollback_size());
  ASSERT_OK(rehearsal.world().take_rollback(image));
  rehearsal.tick();
  post(rehearsal, "reset");
  rehearsal.tick();
  EXPECT_EQ(changes(), "C>A B>C A>B ");
  const StateChange last = minds.state_changes(rehearsal.agent())[0];
  EXPECT_EQ(last.time, rehearsal.world().time());
  EXPECT_EQ(minds.behavior(last.behavior)->node(last.transition).name, "reset");
  ASSERT_OK(rehearsal.world().restore_rollback(image));
  EXPECT_EQ(changes(), "A>B ");
  ASSERT_OK(rehearsal.world().load(must(rehearsal.world().save())));
  EXPECT_EQ(changes(), "");
}

TEST(StateMachines, LeavingHaltsTheTreeThenRunsExitThenEntry) {
  Rehearsal rehearsal = rehearse(machine(R"(
    <State name="A" on_entry="log = 1" on_exit="log = log * 10 + 4"><Transition to="B" if="go"/>
      <OnExit><X _post="log = log * 10 + 3"/></OnExit><Walk _onHalted="log = log * 10 + 2"/></State>
    <State name="B" on_entry="log = log * 10 + 5"><OnEntry><EmitEvent event="hello"/></OnEntry><Run/></State>)"),
                                 "Walk=R Run=SR X=S");
  EXPECT_EQ(play(rehearsal, 1), "Walkr R");
  EXPECT_EQ(events_of(rehearsal.world()), "state_entered A");
  put(rehearsal, "go", true);
  EXPECT_EQ(play(rehearsal, 1), "Walkh Xs Runs R");
  EXPECT_EQ(events_of(rehearsal.world()), "state_exited A, state_entered B, emitted hello");
  EXPECT_EQ(number(rehearsal, "log"), 12345);
  EXPECT_EQ(play(rehearsal, 1), "Runr R");
  EXPECT_EQ(events_of(rehearsal.world()), "");
}

TEST(StateMachines, AnyStateTransitionsComeFirstAndTerminalStatesAreFinal) {
  Rehearsal rehearsal = rehearse(machine(R"(<Transition to="D" if="dead"/><Transition to="B" if="hurt"/>
    <State name="A" min_msec="9000"><Transition to="A" if="hurt"/></State>
    <State name="B" on_entry="entries += 1"/><State name="D" terminal="true"><Fall/></State>)"),
                                 "Fall=RS");
  EXPECT_EQ(states(rehearsal, 1), "A");
  put(rehearsal, "hurt", true);
  EXPECT_EQ(states(rehearsal, 3), "BBB");
  EXPECT_EQ(number(rehearsal, "entries"), 1);
  put(rehearsal, "dead", true);
  EXPECT_EQ(play(rehearsal, 3), "Fallr R|Falls R|R");
  put(rehearsal, "dead", false);
  EXPECT_EQ(states(rehearsal, 2), "DD");
}

TEST(StateMachines, TheLeastTimeHoldsBackAllButUrgentTransitions) {
  Rehearsal rehearsal = rehearse(machine(R"(<Transition to="C" if="calm" urgent="false"/>
    <State name="A" min_msec="100"><Transition to="B" if="alarm" urgent="true"/><Transition to="B"/></State>
    <State name="B" min_msec="60"><Transition to="A"/></State><State name="C"/>)"));
  EXPECT_EQ(states(rehearsal, 6), "AAABBA");
  put(rehearsal, "alarm", true);
  put(rehearsal, "calm", true);
  EXPECT_EQ(states(rehearsal, 3), "BBC");
}

TEST(StateMachines, ATreesResultIsKeptUntilTheStateIsLeft) {
  Rehearsal rehearsal = rehearse(machine(R"(
    <State name="A" min_msec="100"><Transition to="C" after="FAILURE"/><Transition to="B" after="SUCCESS"/><Try/></State>
    <State name="B"><Transition to="C" after="ANY"/><Next/></State><State name="C"/>)"),
                                 "Try=SR Next=RF");
  EXPECT_EQ(states(rehearsal, 6), "AAABBC");
}

TEST(StateMachines, PostedEventsAreUsedOnceOrDropped) {
  Rehearsal rehearsal = rehearse(machine(R"(<Transition to="H" on="hit"/>
    <State name="A"><Transition to="B" on="bell" if="awake"/></State>
    <State name="B"><Transition to="A" on="horn"/></State>
    <State name="H" on_entry="hits += 1"/>)"));
  post(rehearsal, "bell");
  EXPECT_EQ(states(rehearsal, 1), "A");
  put(rehearsal, "awake", true);
  EXPECT_EQ(states(rehearsal, 1), "A");
  post(rehearsal, "horn");
  post(rehearsal, "bell");
  EXPECT_EQ(states(rehearsal, 3), "BAA");
  for (int count = 0; count < 4; ++count) post(rehearsal, "hit");
  EXPECT_TRUE(fails(rehearsal.minds().post(rehearsal.agent(), "hit"), StatusCode::capacity, "posted_events"));
  EXPECT_EQ(states(rehearsal, 6), "HHHHHH");
  EXPECT_EQ(number(rehearsal, "hits"), 4);
}

TEST(StateMachines, NestAndAreLeftFromTheInsideOut) {
  Rehearsal rehearsal = rehearse(machine(R"(<State name="Outer"><Transition to="Off" on="stop"/>)" +
                                         machine(R"(<State name="Inner"><Work/></State>)") +
                                         R"(</State><State name="Off"><Transition to="Outer"/></State>)"),
                                 "Work=R");
  EXPECT_EQ(states(rehearsal, 1), "Outer");
  post(rehearsal, "stop");
  EXPECT_EQ(play(rehearsal, 1), "Workh R");
  EXPECT_EQ(events_of(rehearsal.world()), "state_exited Inner, state_exited Outer, state_entered Off");
  rehearsal.tick();
  EXPECT_EQ(events_of(rehearsal.world()), "state_exited Off, state_entered Outer, state_entered Inner");
}

TEST(StateMachines, CoverageCountsTransitions) {
  Rehearsal rehearsal =
      rehearse(machine(R"(<State name="A"><Transition to="B" if="0"/><Transition to="C"/></State>
                                            <State name="B"/><State name="C"/>)"));
  EXPECT_EQ(states(rehearsal, 3), "CCC");
  const auto coverage = [&](std::uint32_t node) {
    return rehearsal.minds().coverage(rehearsal.behavior(), node);
  };
  EXPECT_EQ(coverage(2)[Outcome::failure], 1U);
  EXPECT_EQ(coverage(3)[Outcome::success], 1U);
  EXPECT_TRUE(coverage(1).ever_ran());
  EXPECT_FALSE(coverage(4).ever_ran());
  EXPECT_EQ(coverage(5)[Outcome::running], 3U);
  EXPECT_EQ(rehearsal.minds().behavior(rehearsal.behavior())->node(3).target, 5U);
}

TEST(StateMachines, MistakesAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {machine(R"(<State name="Idle"><Transition to="Idel"/></State>)"),
       R"(no state "Idel"; did you mean "Idle")"},
      {R"(<StateMachine initial="B"><State name="A"/></StateMachine>)", "no state \"B\""},
      {machine(R"(<State name="A"/><State name="A"/>)"), "two states"},
      {machine(R"(<Transition to="A"/>)"), "needs a State"},
      {machine("<State/>"), "needs a name"},
      {machine("<AlwaysSuccess/>"), "put it in a State"},
      {R"(<Sequence><State name="A"/></Sequence>)", "directly in a StateMachine"},
      {R"(<Transition to="A"/>)", "directly in a State"},
      {machine(R"(<State name="A"><AlwaysSuccess/><AlwaysSuccess/></State>)"), "several trees"},
      {machine(R"(<State name="A"><Transition to="A" after="SUCCESS"/></State>)"), "has no tree"},
      {machine(R"(<State name="A"><Transition to="A" after="soon"/><AlwaysSuccess/></State>)"),
       "SUCCESS, FAILURE or ANY"},
      {machine(R"(<State name="A" _skipIf="1"/>)"), "cannot have _skipIf"},
      {machine(R"(<State name="A"><OnEntry>)" + machine(R"(<State name="B"/>)") + "</OnEntry></State>"),
       "cannot be in"}};
  for (const auto& [body, words] : cases)
    EXPECT_TRUE(fails(compile_tree(body), StatusCode::bad_data, words)) << body;
}

}  // namespace
}  // namespace throng::test
