// The machine against the reference interpreter on random trees: every tick and halt of a leaf in
// order, the blackboard, and which nodes are running.
#include <deque>

#include "base/random.hpp"
#include "tests/kernel/behavior/reference_tree.hpp"
#include "tests/kernel/behavior/trees.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

constexpr int kMillisecondsPerTick = 20;
constexpr const char* kEntries[] = {"a", "b", "c"};

class TreeMaker {
 public:
  explicit TreeMaker(std::uint64_t seed) : random_(seed) {}

  TreeNode make(int depth) {
    const std::uint32_t form = depth == 0 ? 0 : random_.below(8);
    TreeNode node = form < 1 ? leaf() : form < 4 ? decorator(depth) : control(depth);
    for (const char* hook : {"_failureIf", "_successIf", "_skipIf"}) {
      if (random_.below(20) == 0) node.set(hook, test(1, 2));
    }
    if (random_.below(8) == 0) node.set("_while", test(2, 3));
    for (const char* hook : {"_onSuccess", "_onFailure", "_post", "_onHalted", "_onHalted"}) {
      if (random_.below(7) == 0) node.set(hook, assignment());
    }
    return node;
  }

 private:
  std::string one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.below(static_cast<std::uint32_t>(choices.size()))];
  }
  std::string between(int low, int high) { return std::to_string(low + int(random_.below(high - low + 1))); }
  std::string test(int low, int high) {
    std::string code = one_of({"a", "b", "c"});
    return code += " < " + between(low, high);
  }
  std::string assignment() {
    std::string code = one_of({"a", "b", "c"});
    code += " := (" + one_of({"a", "b", "c"});
    return code += " * 7 + " + between(0, 9) + ") & 3";
  }
  std::string wait() { return one_of({"0", "20", "50", "100", "{a}"}); }

  TreeNode leaf() {
    TreeNode node{one_of({"Act", "Act", "Act", "Act", "Act", "Ask", "Ask", "Sleep", "Script",
                          "ScriptCondition", "AlwaysSuccess", "AlwaysFailure"})};
    if (node.type == "Act" || node.type == "Ask") node.set("id", std::to_string(++leaves_));
    if (node.type == "Sleep") node.set("msec", wait());
    if (node.type.starts_with("Script")) node.set("code", node.type == "Script" ? assignment() : test(1, 3));
    return node;
  }

  TreeNode decorator(int depth) {
    TreeNode node{
        one_of({"Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "Repeat",
                "RetryUntilSuccessful", "Timeout", "Delay", "RunOnce", "Precondition", "Cooldown"})};
    if (node.type == "Repeat") node.set("num_cycles", one_of({"-1", "0", "2", "3", "{b}"}));
    if (node.type == "RetryUntilSuccessful") node.set("num_attempts", one_of({"-1", "0", "2", "3", "{b}"}));
    if (node.type == "Timeout" || node.type == "Cooldown") node.set("msec", one_of({"0", "20", "50", "100"}));
    if (node.type == "Delay") node.set("delay_msec", wait());
    if (node.type == "RunOnce") node.set("then_skip", between(0, 1));
    if (node.type == "Precondition") {
      node.set("if", test(1, 3));
      node.set("else", one_of({"SUCCESS", "FAILURE", "RUNNING", "SKIPPED"}));
    }
    node.children.push_back(make(depth - 1));
    return node;
  }

  TreeNode control(int depth) {
    TreeNode node{one_of({"Sequence", "Fallback", "AsyncSequence", "AsyncFallback", "SequenceWithMemory",
                          "ReactiveSequence", "ReactiveFallback", "Parallel", "ParallelAll", "IfThenElse",
                          "WhileDoElse", "Switch2"})};
    int count = 1 + int(random_.below(4));
    if (node.type == "IfThenElse" || node.type == "WhileDoElse") count = 2 + count % 2;
    if (node.type == "Switch2") {
      count = 3;
      node.attributes = {{"variable", "{c}"}, {"case_1", between(0, 3)}, {"case_2", one_of({"1", "{a}"})}};
    }
    if (node.type == "Parallel")
      node.attributes = {{"success_count", between(-3, count)}, {"failure_count", between(-2, count)}};
    if (node.type == "ParallelAll") node.set("max_failures", between(-2, count));
    while (count-- > 0) node.children.push_back(make(depth - 1));
    return node;
  }

  Random random_;
  int leaves_ = 0;
};

template <bool CanRun>
void tick_actors(LeafCall& call) {
  auto& actors = *static_cast<std::vector<Actor>*>(call.context());
  for (std::size_t i = 0; i < call.size(); ++i) {
    call.set_outcome(i, actors[call.slots()[i]].act(call.get<std::int32_t>(0, i), call.starting(i), CanRun));
  }
}

void halt_actors(LeafCall& call) {
  auto& actors = *static_cast<std::vector<Actor>*>(call.context());
  for (std::size_t i = 0; i < call.size(); ++i) actors[call.slots()[i]].halt(call.get<std::int32_t>(0, i));
}

/// Agents of two random trees, mixed through the groups, each with its twin in the interpreter.
class Twins {
 public:
  Twins(std::uint64_t seed, std::uint32_t count, Isa isa, Scheduler* scheduler)
      : world_(must(World::create({.max_agents = count, .isa = isa, .scheduler = scheduler}))),
        actors_(count),
        random_(seed) {
    static constexpr PortDef kId[] = {{"id", ValueType::integer}};
    NodeCatalog catalog;
    for (const LeafDef& leaf :
         {LeafDef{"Act", LeafKind::action, kId, tick_actors<true>, halt_actors, 0, "", &actors_},
          LeafDef{"Ask", LeafKind::condition, kId, tick_actors<false>, nullptr, 0, "", &actors_}}) {
      EXPECT_OK(catalog.add(leaf));
      EXPECT_OK(world_.minds().add_leaf(leaf));
    }
    for (const char* name : kEntries) {
      EXPECT_OK(catalog.declare(name, ValueType::integer));
      EXPECT_OK(world_.minds().declare(name, ValueType::integer));
    }
    for (TreeDocument& document : documents_) {
      document.trees.push_back({"Random", TreeMaker(random_.bits()).make(4)});
      const Behavior compiled = must(compile_xml(to_xml(document), catalog));
      must(world_.minds().add(must(Behavior::from_bytes(compiled.to_bytes()))));
    }
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::uint32_t tree = random_.below(2);
      ids_.push_back(must(world_.add_agent({.position = {float(index), 0, 0},
                                            .body = {.mover = Mover::immovable},
                                            .behavior = BehaviorId(tree + 1)})));
      actors_[index].number = agents_.emplace_back().number = static_cast<std::uint32_t>(random_.bits());
      roots_.emplace_back(documents_[tree].trees[0].root, agents_.back());
    }
  }

  ::testing::AssertionResult agree_for(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      for (std::size_t index = 0; index < ids_.size(); ++index) {
        const std::uint32_t entry = random_.below(9);
        if (entry >= 3) continue;
        world_.minds().column<std::int32_t>(kEntries[entry])[index] = agents_[index].entries[entry] =
            int(random_.below(4));
      }
      EXPECT_OK(world_.step(kMillisecondsPerTick / 1000.0F));
      for (std::size_t index = 0; index < ids_.size(); ++index) {
        agents_[index].milliseconds += kMillisecondsPerTick;
        if (roots_[index].tick() != ReferenceNode::running) roots_[index].reset();
        if (!agree(index)) return disagreement(index) << "in tick " << tick;
      }
    }
    for (std::size_t index = 0; index < ids_.size(); ++index) {
      roots_[index].reset();
      EXPECT_OK(world_.minds().assign(ids_[index], world_.minds().behavior_of(ids_[index])));
      if (!agree(index)) return disagreement(index) << "in the last halt";
    }
    return ::testing::AssertionSuccess();
  }

  std::size_t halts = 0;

 private:
  bool agree(std::size_t index) {
    std::vector<bool> expected;
    roots_[index].list_running(expected);
    std::vector<std::uint32_t> active(expected.size());
    active.resize(world_.minds().active_nodes(ids_[index], active));
    std::vector<bool> running(expected.size());
    for (const std::uint32_t node : active) running[node] = true;
    bool same = running == expected && actors_[index].log == agents_[index].log;
    for (int entry = 0; entry < 3; ++entry) {
      same &= world_.minds().column<std::int32_t>(kEntries[entry])[index] == agents_[index].entries[entry];
    }
    if (!same) return false;
    halts += actors_[index].log.find('h') != std::string::npos ? 1 : 0;
    actors_[index].log.clear();
    agents_[index].log.clear();
    return true;
  }

  ::testing::AssertionResult disagreement(std::size_t index) const {
    return ::testing::AssertionFailure()
           << to_xml(documents_[int(world_.minds().behavior_of(ids_[index])) - 1]) << "agent " << index
           << ": machine " << actors_[index].log << ", reference " << agents_[index].log << ' ';
  }

  World world_;
  std::vector<Actor> actors_;
  Random random_;
  TreeDocument documents_[2];
  std::vector<AgentId> ids_;
  std::deque<ReferenceAgent> agents_;
  std::vector<ReferenceNode> roots_;
};

TEST(RandomTrees, AgreeWithTheReferenceInterpreter) {
  const std::vector<Isa> isas = supported_isas();
  std::size_t halts = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Twins twins(seed, seed % 10 == 0 ? 70 : 11, isas[seed % isas.size()], nullptr);
    ASSERT_TRUE(twins.agree_for(40)) << "seed " << seed;
    halts += twins.halts;
  }
  EXPECT_GT(halts, 5000U);
}

TEST(RandomTrees, AgreeOnSeveralThreads) {
  ThreadScheduler scheduler(3);
  for (std::uint64_t seed = 1000; seed < 1004; ++seed) {
    EXPECT_TRUE(Twins(seed, 700, Isa::best, &scheduler).agree_for(15)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace throng::test
