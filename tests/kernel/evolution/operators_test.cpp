// The genetic operators, pruning and the Pareto sort, on seeded random cases.
#include <map>
#include <set>

#include "kernel/evolution/src/breeder.hpp"
#include "kernel/evolution/src/pruning.hpp"
#include "kernel/evolution/src/ranking.hpp"
#include "tests/kernel/evolution/toy.hpp"
#include "throng/fights.hpp"
#include "throng/world.hpp"

namespace throng::evolution {
namespace {

using test::must;
using test::tree_of;

using Calls = std::vector<std::tuple<double, std::int32_t, bool>>;

/// Its outcome depends on its `id` and the time alone, and so not on its place in the tree.
template <std::uint32_t Outcomes>
void probe(LeafCall& call) {
  const auto id = call.get<std::int32_t>(0, 0);
  static_cast<Calls*>(call.context())->emplace_back(call.time(), id, call.starting(0));
  call.set_outcome(0, static_cast<Outcome>(Random(id).fork(std::llround(call.time() * 100)).below(Outcomes)));
}

constexpr PortDef kProbePorts[] = {{"id", ValueType::integer}, {"weight", ValueType::real, "0"}};
constexpr LeafDef kProbes[] = {{.name = "Probe", .ports = kProbePorts, .tick = probe<3>},
                               {.name = "Sure", .ports = kProbePorts, .tick = probe<2>}};

Problem probing(const std::string& start) {
  Problem problem{.start = test::document_of(start)};
  for (const LeafDef& leaf : kProbes) EXPECT_OK(problem.catalog.add(leaf));
  problem.nodes = {{"Probe", {}, {{"id", 1, 999}, {"weight", -0.5, 0.25}}},
                   {.type = "Sure", .ranges = {{"id", 1, 999}}, .can_fail = false},
                   {"Timeout", {}, {{"msec", 50, 400}}}};
  for (const char* type :
       {"Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "IfThenElse", "Inverter",
        "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "AlwaysFailure"}) {
    problem.nodes.push_back({type});
  }
  return problem;
}

template <typename Visit>
void for_each_node(const TreeNode& tree, const Visit& visit) {
  visit(tree);
  for (const TreeNode& child : tree.children) for_each_node(child, visit);
}

std::multiset<std::string> types_in(const TreeNode& tree) {
  std::multiset<std::string> types;
  for_each_node(tree, [&](const TreeNode& node) { types.insert(node.type); });
  return types;
}

std::string shape_of(const TreeNode& tree) {
  std::string shape;
  for_each_node(tree, [&](const TreeNode& node) { shape += static_cast<char>('0' + node.children.size()); });
  return shape;
}

class Operators : public ::testing::Test {
 protected:
  /// Checks it as a user would: through XML and the compiler.
  void expect_valid(const TreeNode& tree) const {
    EXPECT_OK(compile_xml(to_xml(pool.document(tree)), problem.catalog));
    EXPECT_LE(depth_of(tree), def.max_depth);
    EXPECT_LE(count_nodes(tree), def.max_nodes);
    for_each_node(tree, [](const TreeNode& node) {
      const std::string* weight = node.find("weight");
      EXPECT_TRUE(weight == nullptr || (std::stod(*weight) >= -0.5 && std::stod(*weight) <= 0.25)) << *weight;
    });
  }

  Calls run(const TreeNode& tree, std::vector<std::uint8_t>* ran = nullptr) const {
    Calls calls;
    World world = must(World::create({.max_agents = 1}));
    for (LeafDef leaf : kProbes) {
      leaf.context = &calls;
      EXPECT_OK(world.minds().add_leaf(leaf));
    }
    const BehaviorId id = must(world.minds().add(must(pool.compile(tree))));
    EXPECT_OK(world.minds().set_coverage(true));
    EXPECT_OK(world.add_agent({.behavior = id}));
    for (int step = 0; step < 20; ++step) EXPECT_OK(world.step(0.05F));
    for (std::uint32_t node = 0; ran != nullptr && node < count_nodes(tree); ++node) {
      ran->push_back(world.minds().coverage(id, node).ever_ran());
    }
    return calls;
  }

  const Problem problem = probing("<Probe id=\"1\"/>");
  const SearchDef def{.max_depth = 5, .max_nodes = 20};
  const GenePool pool = must(GenePool::create(problem));
  const Breeder breeder{pool, {{"health", 10, 50}}, def};
  Random dice{7};
};

TEST_F(Operators, EachMutationDoesWhatItsNameSays) {
  std::map<Mutation, int> changes;
  for (std::uint32_t round = 0; round < 200 * kMutationCount; ++round) {
    const auto mutation = static_cast<Mutation>(round % kMutationCount);
    const TreeNode before = breeder.random(dice).tree;
    TreeNode after = before;
    const bool changed = breeder.mutate(after, mutation, dice);
    ASSERT_EQ(changed, after != before);
    expect_valid(after);
    if (!changed) continue;
    ++changes[mutation];
    const auto old_types = types_in(before), new_types = types_in(after);
    const bool same_shape = shape_of(before) == shape_of(after);
    const bool grew = std::ranges::includes(new_types, old_types) && new_types != old_types;
    const bool as_named[] = {same_shape && old_types != new_types,
                             grew && new_types.size() == old_types.size() + 1,
                             std::ranges::includes(old_types, new_types) && new_types != old_types,
                             old_types == new_types,
                             same_shape && old_types == new_types,
                             true,  // A branch can grow back as anything.
                             grew};
    EXPECT_TRUE(as_named[round % kMutationCount]) << round;
  }
  ASSERT_EQ(changes.size(), kMutationCount);
  for (const auto& [mutation, count] : changes) EXPECT_GT(count, 100) << static_cast<int>(mutation);
}

TEST_F(Operators, CrossoverTakesNodesOnlyFromTheParents) {
  int changed = 0;
  for (int round = 0; round < 500; ++round) {
    const Candidate first = breeder.random(dice), second = breeder.random(dice);
    const Candidate child = breeder.crossed(first, second, dice);
    expect_valid(child.tree);
    auto both = types_in(first.tree);
    both.merge(types_in(second.tree));
    EXPECT_TRUE(std::ranges::includes(both, types_in(child.tree)));
    changed += child.tree != first.tree && child.tree != second.tree;
  }
  EXPECT_GT(changed, 400);
}

TEST_F(Operators, ALongLineOfDescentStaysValidAndInRange) {
  Candidate line = breeder.random(dice);
  for (int round = 0; round < 1000; ++round) {
    line = breeder.mutated(breeder.crossed(line, round % 2 == 0 ? line : breeder.random(dice), dice), dice);
    expect_valid(line.tree);
    ASSERT_TRUE(line.attributes[0] >= 10 && line.attributes[0] <= 50);
  }
}

TEST_F(Operators, ChildrenOfAStateMachineWithScriptsCompile) {
  const Problem scripted = probing(R"(<StateMachine>
      <State name="a"><Transition to="b" if="n > 2"/><Script code="n := 3"/></State>
      <State name="b"><Probe id="{n}"/></State></StateMachine>)");
  const GenePool genes = must(GenePool::create(scripted));
  const Breeder careful(genes, {}, def);
  const Candidate start{genes.start()};
  for (int round = 0; round < 300; ++round) {
    Candidate child = careful.mutated(careful.crossed(start, start, dice), dice);
    prune_unreachable(child.tree, genes);
    EXPECT_OK(compile(genes.document(child.tree), scripted.catalog));
  }
}

TEST_F(Operators, PruningLeavesWhatATreeDoesAsItWas) {
  std::size_t unreachable = 0, unused = 0;
  for (int round = 0; round < 1000; ++round) {
    TreeNode tree = breeder.random(dice).tree;
    const std::string before = to_xml(pool.document(tree));
    const Calls calls = run(tree);
    unreachable += prune_unreachable(tree, pool).size();
    std::vector<std::uint8_t> ran;
    ASSERT_EQ(run(tree, &ran), calls) << before;
    unused += prune_unused(tree, ran, pool).size();
    ASSERT_EQ(run(tree), calls) << before;
  }
  EXPECT_GT(unreachable, 100U);
  EXPECT_GT(unused, 20U);
}

TEST_F(Operators, DeadBranchesAreNamed) {
  TreeNode tree = tree_of(R"(<Sequence><Probe id="1"/>
      <Fallback><Sure id="2"/><Inverter><Probe id="3"/></Inverter></Fallback></Sequence>)");
  const std::vector<DeadBranch> cut = prune_unreachable(tree, pool);
  ASSERT_EQ(cut.size(), 1U);
  EXPECT_EQ(cut[0].path, "Sequence/Fallback[2]/Inverter[2]");
  EXPECT_TRUE(cut[0].provable && cut[0].nodes == 2);
  EXPECT_EQ(tree, tree_of(R"(<Sequence><Probe id="1"/><Sure id="2"/></Sequence>)"));

  TreeNode guarded = tree_of(R"(<Fallback><Sure id="1" _skipIf="true"/><Probe id="2"/></Fallback>)");
  EXPECT_TRUE(prune_unreachable(guarded, pool).empty());
}

std::vector<std::uint32_t> fronts_by_peeling(const std::vector<Point>& points) {
  constexpr std::uint32_t kLeft = ~0U;
  std::vector<std::uint32_t> fronts(points.size(), kLeft);
  for (std::uint32_t front = 0; front < points.size(); ++front) {
    for (std::size_t at = 0; at < points.size(); ++at) {
      bool beaten = false;
      for (std::size_t other = 0; other < points.size(); ++other) {
        bool no_worse = fronts[other] >= front, better = false;
        for (std::size_t axis = 0; axis < points[at].size(); ++axis) {
          no_worse = no_worse && points[other][axis] >= points[at][axis];
          better = better || points[other][axis] > points[at][axis];
        }
        beaten = beaten || (no_worse && better);
      }
      if (fronts[at] == kLeft && !beaten) fronts[at] = front;
    }
  }
  return fronts;
}

TEST(Pareto, SortAgreesWithPeelingFrontsOneByOne) {
  Random dice(3);
  for (int round = 0; round < 300; ++round) {
    const std::uint32_t count = dice.below(30), axes = 1 + dice.below(4), values = 2 + dice.below(8);
    std::vector<Point> points(count, Point(axes));
    for (Point& point : points) std::ranges::generate(point, [&] { return dice.below(values); });
    const std::vector<std::uint32_t> fronts = fronts_by_peeling(points);
    ASSERT_EQ(front_numbers(points), fronts);
    const std::vector<std::size_t> order = pareto_order(points);
    EXPECT_EQ(std::set(order.begin(), order.end()).size(), count);
    EXPECT_TRUE(std::ranges::is_sorted(order, {}, [&](std::size_t at) { return fronts[at]; }));
  }
}

TEST(Pareto, AFrontsEndsComeFirstAndItsCrowdLast) {
  const std::vector<Point> points = {{1, 9}, {2, 8}, {0, 10}, {7, 3}, {10, 0}, {1, 1}};
  EXPECT_EQ(pareto_order(points), (std::vector<std::size_t>{2, 4, 3, 1, 0, 5}));
}

TEST(Fights, PartsAreMeansOverFightsAndTheTeam) {
  const Fight won{Victor::enemy, 0.2, {{1, 0.75, 1}, {0.1, 0.25, 0.5}}, {5, 5, 5, 5}};
  const Fight lost{Victor::player, 0.4, {{0.4, 0.5, 0.5}, {0.2, 0, 0}}, {3, 3, 0, 0}};
  const FightMeasures is = measure(std::vector{won, lost});
  EXPECT_NEAR(is.survival, (0.55 * 1 + 0.3 * 0.5) / 2, 1e-12);
  EXPECT_NEAR(is.damage, 0.75, 1e-12);
  EXPECT_NEAR(is.time_to_kill, 0.45, 1e-12);
  EXPECT_NEAR(is.navigation, 0.5, 1e-12);
  EXPECT_TRUE(is.enemy_wins == 0.5 && is.player_wins == 0.5);
  EXPECT_NEAR(is.challenge, 1 - 0.6 / 1, 1e-12);
  EXPECT_NEAR(is.variety, 0.4 / 0.5, 1e-12);
  EXPECT_NEAR(is.coverage, (1 + 0.5) / 2, 1e-12);
  EXPECT_NEAR(is.interest, (0.4 + 0.8 + 0.75) / 3, 1e-12);
}

TEST(Fights, HidingEarnsNothing) {
  const FightMeasures is = measure(std::vector{Fight{Victor::nobody, 1, {{1, 0, 0}}, {900, 0, 0}}});
  EXPECT_EQ(is.survival + is.damage + is.time_to_kill + is.interest + is.enemy_wins, 0);
}

}  // namespace
}  // namespace throng::evolution
