// Each node type against the behaviour that BehaviorTree.CPP 4.10 gives it, worked out by hand.
#include <algorithm>

#include "tests/kernel/behavior/trees.hpp"

namespace throng::test {
namespace {

void expect_story(const std::string& body, const std::string& leaves, const std::string& story) {
  Rehearsal rehearsal = rehearse(body, leaves);
  const auto ticks = static_cast<int>(std::count(story.begin(), story.end(), '|')) + 1;
  EXPECT_EQ(play(rehearsal, ticks), story) << body << "\nwith " << leaves;
}

std::string over(const std::string& node, const std::string& children) {
  return '<' + node + '>' + children + "</" + node.substr(0, node.find(' ')) + '>';
}

/// Ticks `body` while leaf G succeeds, and halts it when G fails.
std::string guarded(const std::string& body) { return over("ReactiveSequence", "<G/>" + body); }

constexpr const char* kAb = "<A/><B/>";
constexpr const char* kAbc = "<A/><B/><C/>";
const std::string kSkip = R"(<AlwaysSuccess _skipIf="true"/>)";

TEST(Controls, SequenceAndFallbackResumeAtTheRunningChild) {
  expect_story(over("Sequence", kAbc), "A=S B=RS C=FS", "As Br R|Bs Cf F|As Bs Cs S");
  expect_story(over("Fallback", kAbc), "A=F B=RF C=SF", "Af Br R|Bf Cs S|Af Bf Cf F");
  expect_story(guarded(over("Sequence", kAb)), "G=SFS A=S B=R", "Gs As Br R|Bh Gf F|Gs As Br R");
}

TEST(Controls, OnlyAllChildrenSkippedSkipsTheParent) {
  for (const char* type :
       {"Sequence", "Fallback", "AsyncSequence", "AsyncFallback", "SequenceWithMemory", "ReactiveSequence",
        "ReactiveFallback", "ParallelAll", "Parallel success_count=\"1\""}) {
    expect_story(over(type, kSkip + kSkip), "", "K|K");
  }
  expect_story(over("Sequence", kSkip + "<A/>" + kSkip), "A=RS", "Ar R|As S");
  expect_story(over("Fallback", "<A/>" + kSkip), "A=F", "Af F");
  expect_story(over("Parallel", kSkip + kSkip), "", "S");
}

TEST(Controls, AsyncFormsYieldAfterAChildThatEndedAtOnce) {
  expect_story(over("AsyncSequence", kAbc), "A=S B=RS C=S", "As R|Br R|Bs Cs S");
  expect_story(over("AsyncFallback", kAb), "A=F B=F", "Af R|Bf F");
}

TEST(Controls, SequenceWithMemoryKeepsItsPlaceOverFailureAndHalt) {
  expect_story(over("SequenceWithMemory", kAb), "A=S B=FS", "As R|Bf F|Bs S|As R");
  expect_story(guarded(over("SequenceWithMemory", kAb)), "G=SSFS A=S B=RS",
               "Gs As R|Gs Br R|Bh Gf F|Gs Bs S");
}

TEST(Controls, ReactiveFormsStartOverAndHaltTheOldChild) {
  expect_story(over("ReactiveSequence", kAb), "A=SRSF B=R", "As Br R|Bh Ar R|As Br R|Bh Af F");
  expect_story(over("ReactiveFallback", kAb), "A=FRFS B=R", "Af Br R|Bh Ar R|Af Br R|Bh As S");
}

TEST(Decorators, LoopsStartAfreshAfterASkippedChild) {
  for (const auto& [loop, leaves, story] :
       {std::tuple("RetryUntilSuccessful num_attempts='3'", "A=F", "Af R|Af R|K|Af R|Af R|Af F"),
        std::tuple("Repeat num_cycles='3'", "A=S", "As R|As R|K|As R|As R|As S")}) {
    expect_story(over(loop, "<A _skipIf='(n += 1) == 3'/>"), leaves, story);
  }
}

TEST(Controls, ParallelDecidesAfterEachChild) {
  expect_story(over("Parallel", kAb), "A=S B=RS", "As Br R|Bs S");
  expect_story(over("Parallel", kAbc), "A=R B=F C=S", "Ar Bf Ah F");
  expect_story(over(R"(Parallel success_count="1")", kAb), "A=RS B=R", "Ar Br R|Bh As S");
  expect_story(over(R"(Parallel success_count="2" failure_count="3")", kAbc), "A=F B=RF C=R",
               "Af Br Cr R|Ch Bf F");
  expect_story(over(R"(Parallel success_count="-2" failure_count="-1")", kAbc), "A=S B=F C=S", "As Bf Cs S");
  expect_story(guarded(over("Parallel", kAb)), "G=SFS A=S B=R", "Gs As Br R|Bh Gf F|Gs As Br R");
}

TEST(Controls, ParallelAllNeverStopsEarly) {
  expect_story(over("ParallelAll", kAb), "A=F B=RS", "Af Br R|Bs F");
  expect_story(over(R"(ParallelAll max_failures="2")", kAb), "A=F B=SF", "Af Bs S|Af Bf F");
  expect_story(over(R"(ParallelAll max_failures="0")", kAb), "A=S B=S", "As Bs F");
}

TEST(Controls, IfThenElseLatchesAndWhileDoElseAsksAgain) {
  expect_story(over("IfThenElse", kAbc), "A=RSF B=RS C=F", "Ar R|As Br R|Bs S|Af Cf F");
  expect_story(over("IfThenElse", kAb), "A=F B=S", "Af F");
  expect_story(over("WhileDoElse", kAbc), "A=SRFS B=RS C=R", "As Br R|Ar R|Bh Af Cr R|Ch As Bs S");
  expect_story(over("WhileDoElse", kAb), "A=SF B=R", "As Br R|Bh Af F");
  // Its condition is not reset while the branch runs, so a Sleep there stays finished.
  expect_story(over("WhileDoElse", R"(<Sleep msec="30"/><B/>)"), "B=R", "R|Br R|Br R");
}

TEST(Controls, WhatBehaviorTreeCppThrowsOnFailsAndIsCounted) {
  for (const std::string& body :
       {over("IfThenElse", kSkip + "<A/>"), over("WhileDoElse", kSkip + "<A/>"),
        over("Sequence", R"(<Script code="n := 2"/>)" + over(R"(Parallel success_count="{n}")", "<A/>"))}) {
    Rehearsal rehearsal = rehearse(body, "A=S");
    EXPECT_EQ(play(rehearsal, 1), "F");
    EXPECT_EQ(rehearsal.world().stats()[Counter::node_errors], 1U);
  }
}

TEST(Controls, SwitchPicksAnewEachTick) {
  Rehearsal words =
      rehearse(over(R"(Switch2 variable="{mode}" case_1="7" case_2="run")", kAbc), "A=R B=R C=F");
  EXPECT_EQ(play(words, 1), "Cf F");
  put(words, "mode", "run");
  EXPECT_EQ(play(words, 1), "Br R");
  put(words, "mode", "7");
  EXPECT_EQ(play(words, 1), "Bh Ar R");

  NodeCatalog catalog;
  ASSERT_OK(catalog.define("HIGH", 5));
  Rehearsal numbers = rehearse(
      over(R"(Switch3 variable="{n}" case_1="1.0" case_2="HIGH" case_3="{m}")", kAbc + std::string("<D/>")),
      "A=S B=S C=S D=S", catalog);
  for (const auto& [n, story] : {std::pair{1, "As S"}, {5, "Bs S"}, {0, "Cs S"}, {2, "Ds S"}}) {
    put(numbers, "n", n);
    EXPECT_EQ(play(numbers, 1), story);
  }
  expect_story(over(R"(Switch2 case_1="a" case_2="b")", kAbc), "A=S B=S C=S", "Cs S");
  expect_story(over(R"(Switch2 variable="2" case_1="a" case_2="2.0")", kAbc), "A=S B=S C=S", "Bs S");
}

TEST(Decorators, ResultsAreMapped) {
  expect_story(over("Inverter", "<A/>"), "A=SFR", "As F|Af S|Ar R");
  expect_story(over("ForceSuccess", "<A/>"), "A=SFR", "As S|Af S|Ar R");
  expect_story(over("ForceFailure", "<A/>"), "A=SFR", "As F|Af F|Ar R");
  expect_story(over("KeepRunningUntilFailure", "<A/>"), "A=SRF", "As R|Ar R|Af F");
  expect_story(over("KeepRunningUntilFailure", kSkip), "", "R");
  for (const char* type :
       {"Inverter", "ForceSuccess", "ForceFailure", "Repeat num_cycles=\"2\"", "RunOnce"}) {
    expect_story(over(type, kSkip), "", "K");
  }
}

TEST(Decorators, LoopsYieldUnlessTheChildWasRunning) {
  expect_story(over(R"(Repeat num_cycles="3")", "<A/>"), "A=S", "As R|As R|As S|As R");
  expect_story(over(R"(Repeat num_cycles="3")", "<A/>"), "A=RSSF", "Ar R|As As R|Af F");
  expect_story(over(R"(Repeat num_cycles="0")", "<A/>"), "A=F", "S");
  expect_story(over(R"(Repeat num_cycles="-1")", "<A/>"), "A=S", "As R|As R|As R");
  expect_story(guarded(over(R"(Repeat num_cycles="2")", "<A/>")), "G=SFS A=S",
               "Gs As R|Gf F|Gs As R|Gs As S");
  expect_story(over(R"(RetryUntilSuccessful num_attempts="3")", "<A/>"), "A=RFFFS", "Ar R|Af Af R|Af F|As S");
  expect_story(over(R"(RetryUntilSuccessful num_attempts="0")", "<A/>"), "A=S", "F");
}

TEST(Decorators, AHaltOfARunThatBeganInThisTickKeepsItsPlace) {
  expect_story(over("Parallel", over(R"(Repeat num_cycles="2")", "<A/>") + "<B/>"), "A=RSR B=RF",
               "Ar Br R|As Ar Bf Ah F");
}

TEST(Decorators, TimersCountSimulatedTime) {
  expect_story(over(R"(Timeout msec="100")", "<A/>"), "A=R", "Ar R|Ar R|Ar R|Ah F|Ar R");
  expect_story(over(R"(Timeout msec="0")", "<A/>"), "A=R", "Ar R|Ar R|Ar R");
  expect_story(over(R"(Timeout msec="50")", "<A/>"), "A=RSRR", "Ar R|As S|Ar R|Ar R|Ah F");
  expect_story(over(R"(Delay delay_msec="60")", "<A/>"), "A=RS", "R|R|Ar R|As S|R");
  expect_story(over(R"(Delay delay_msec="0")", "<A/>"), "A=S", "R|As S");
  expect_story(guarded(over(R"(Delay delay_msec="60")", "<A/>")), "G=SFS A=S", "Gs R|Gf F|Gs R|Gs R|Gs As S");
  expect_story(R"(<Sleep msec="100"/>)", "", "R|R|R|S|R");
  expect_story(R"(<Sleep msec="0"/>)", "", "S");
  expect_story(over(R"(Cooldown msec="100")", "<A/>"), "A=FRS", "Af F|Ar R|As S|F|F|As S");
}

TEST(Decorators, RunOnceOutlastsHalts) {
  expect_story(over("RunOnce", "<A/>"), "A=RF", "Ar R|Af F|K|K");
  expect_story(over(R"(RunOnce then_skip="false")", "<A/>"), "A=SF", "As S|S");
  expect_story(over(R"(RunOnce then_skip="false")", "<A/>"), "A=FS", "Af F|F");
  expect_story(guarded(over("Sequence", over("RunOnce", "<A/>") + "<B/>")), "G=SFS A=S B=R",
               "Gs As Br R|Bh Gf F|Gs Br R");
}

TEST(Decorators, PreconditionIsCheckedOnEachEntryOnly) {
  Rehearsal rehearsal = rehearse(guarded(over(R"(Precondition if="go")", "<A/>")), "G=SSSFS A=R");
  EXPECT_EQ(play(rehearsal, 1), "Gs F");
  put(rehearsal, "go", true);
  EXPECT_EQ(play(rehearsal, 1), "Gs Ar R");
  put(rehearsal, "go", false);
  EXPECT_EQ(play(rehearsal, 3), "Gs Ar R|Ah Gf F|Gs F");
  for (const std::string status : {"SUCCESS", "RUNNING", "SKIPPED"}) {
    expect_story(over(R"(Precondition if="false" else=")" + status + '"', "<A/>"), "A=S",
                 status == "SKIPPED" ? "K" : status.substr(0, 1));
  }
}

TEST(Chance, DrawsFollowTheirOddsAndHoldWhileRunning) {
  const auto share = [](const std::string& body, const char* leaves, char letter) {
    Rehearsal rehearsal = rehearse(body, leaves);
    const std::string story = play(rehearsal, 3000);
    return static_cast<double>(std::count(story.begin(), story.end(), letter)) / 3000;
  };
  EXPECT_NEAR(share(over(R"(Chance probability="0.25")", "<A/>"), "A=S", 'A'), 0.25, 0.03);
  EXPECT_EQ(share(over(R"(Chance probability="0")", "<A/>"), "A=S", 'A'), 0);
  EXPECT_GT(share(over(R"(Chance probability="0.25")", "<A/>"), "A=R", 'A'), 0.98);
  EXPECT_NEAR(share(over("RandomChoice", kAbc), "A=S B=S C=S", 'B'), 1.0 / 3, 0.03);
  const std::string weighted = over(R"(RandomChoice weights="3; nothing; 2 - 1")", kAbc);
  EXPECT_NEAR(share(weighted, "A=S B=S C=S", 'A'), 0.75, 0.03);
  EXPECT_EQ(share(weighted, "A=S B=S C=S", 'B'), 0);
  EXPECT_EQ(share(weighted, "A=R B=R C=R", 'h'), 0);
  expect_story(over(R"(RandomChoice weights="0; 0")", kAb), "A=S B=S", "F");
}

TEST(Conditions, TheFirstThatHoldsDecides) {
  expect_story(R"(<A _failureIf="1" _successIf="1" _skipIf="1"/>)", "A=R", "Af F");
  expect_story(R"(<A _failureIf="0" _successIf="1" _skipIf="1"/>)", "A=R", "As S");
  expect_story(R"(<A _skipIf="1" _while="1"/>)", "A=R", "K");
  expect_story(R"(<A _while="0"/>)", "A=R", "K");
  expect_story("<AlwaysSuccess/>", "", "S");
  expect_story("<AlwaysFailure/>", "", "F");
}

TEST(Conditions, OnlyWhileIsCheckedOnARunningNode) {
  Rehearsal rehearsal =
      rehearse(R"(<A _failureIf="bad" _while="!stop" _onHalted="halts += 1" _post="posts += 1"/>)", "A=R");
  EXPECT_EQ(play(rehearsal, 1), "Ar R");
  put(rehearsal, "bad", true);
  EXPECT_EQ(play(rehearsal, 1), "Ar R");
  put(rehearsal, "stop", true);
  EXPECT_EQ(play(rehearsal, 1), "Ah K");
  EXPECT_EQ(number(rehearsal, "halts"), 1);
  EXPECT_EQ(number(rehearsal, "posts"), 0);
}

TEST(Conditions, PostConditionsRunInOrder) {
  Rehearsal rehearsal = rehearse(
      R"(<A _successIf="log == 23" _onSuccess="log = log * 10 + 1" _onFailure="log = 2" _post="log = log * 10 + 3"/>)",
      "A=RF");
  EXPECT_EQ(play(rehearsal, 3), "Ar R|Af F|As S");
  EXPECT_EQ(number(rehearsal, "log"), 2313);
}

TEST(Conditions, ASkippedParentIsNotHalted) {
  Rehearsal rehearsal =
      rehearse(over("Sequence", over(R"(Sequence _onHalted="halts += 1")", kSkip) + "<A/>"), "A=S");
  EXPECT_EQ(play(rehearsal, 1), "As S");
  EXPECT_EQ(number(rehearsal, "halts"), 0);
}

}  // namespace
}  // namespace throng::test
