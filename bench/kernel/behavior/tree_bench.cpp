// The decide phase on a 12-node reactive combat tree, against a tree of virtual nodes.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include "bench/kernel/behavior/virtual_tree.hpp"
#include "core/subsystem.hpp"
#include "throng/compile.hpp"

namespace throng::bench {
namespace {

constexpr const char* kCombatTree = R"(<root BTCPP_format="4"><BehaviorTree ID="Combat">
  <ReactiveFallback>
    <ReactiveSequence><ScriptCondition code="health < 20"/><Retreat goal="{cover}"/></ReactiveSequence>
    <ReactiveSequence>
      <ScriptCondition code="sees"/>
      <ReactiveFallback>
        <ReactiveSequence><ScriptCondition code="distance < 2"/><Attack goal="{enemy}"/></ReactiveSequence>
        <Pursue goal="{enemy}"/>
      </ReactiveFallback>
    </ReactiveSequence>
    <Tour goal="{waypoint}"/>
  </ReactiveFallback></BehaviorTree></root>)";

constexpr std::uint32_t kBranches = 4;
constexpr Soldier kBranchFacts[kBranches] = {{.health = 10, .distance = 9, .sees = true},
                                             {.health = 80, .distance = 1, .sees = true},
                                             {.health = 80, .distance = 9, .sees = true},
                                             {.health = 80, .distance = 9, .sees = false}};
constexpr double kLeastSpeedup = 4;
constexpr double kMostStateBytes = 64;

void require(const Status& status) {
  if (status) return;
  std::fprintf(stderr, "%s\n", status.message());
  std::abort();
}
template <typename T>
T require(Result<T> result) {
  require(result.status());
  return *std::move(result);
}

template <Deed What>
LeafDef leaf(const char* name, Intent* intents) {
  static constexpr PortDef kGoal[] = {{"goal", ValueType::vector}};
  const auto tick = [](LeafCall& call) {
    auto* all = static_cast<Intent*>(call.context());
    for (std::size_t i = 0; i < call.size(); ++i) all[call.slots()[i]] = {What, call.get<Vec3>(0, i)};
  };
  const auto halt = [](LeafCall& call) {
    auto* all = static_cast<Intent*>(call.context());
    for (const std::uint32_t slot : call.slots()) {
      if (all[slot].deed == What) all[slot] = {};
    }
  };
  return {.name = name, .ports = kGoal, .tick = tick, .halt = halt, .context = intents};
}

std::array<LeafDef, kBranches> combat_leaves(Intent* intents) {
  return {leaf<Deed::retreat>("Retreat", intents), leaf<Deed::attack>("Attack", intents),
          leaf<Deed::chase>("Pursue", intents), leaf<Deed::patrol>("Tour", intents)};
}

NodeCatalog combat_catalog() {
  NodeCatalog catalog;
  for (const LeafDef& def : combat_leaves(nullptr)) require(catalog.add(def));
  return catalog;
}

/// Gives each node a block of its own from operator new, as a conventional tree does.
class Heap final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t size, std::size_t /*alignment*/) override {
    return blocks_.emplace_back(std::make_unique<std::byte[]>(size)).get();
  }
  void do_deallocate(void* /*block*/, std::size_t /*size*/, std::size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

/// Where the baseline's nodes are. Packed, they lie side by side in the order in which they are ticked.
enum class Nodes { on_the_heap, packed };

/// The same soldiers twice: as agents of a world, and with a tree of virtual nodes each.
class Armies {
 public:
  Armies(std::uint32_t count, Isa isa, Nodes nodes)
      : world_(require(World::create({.max_agents = count, .isa = isa}))),
        intents_(count),
        soldiers_(count),
        branches_(count) {
    Minds& minds = world_.minds();
    const Behavior behavior = require(compile_xml(kCombatTree, combat_catalog()));
    for (const LeafDef& def : combat_leaves(intents_.data())) require(minds.add_leaf(def));
    for (std::uint32_t index = 0; index < behavior.entry_count(); ++index) {
      require(minds.declare(behavior.entry(index).name, behavior.entry(index).type));
    }
    const std::size_t bytes_before = WorldAccess::core(world_).arena.bytes();
    const BehaviorId id = require(minds.add(behavior));
    state_bytes = static_cast<double>(WorldAccess::core(world_).arena.bytes() - bytes_before) / count;

    std::vector<Change> placings;
    std::pmr::memory_resource& memory =
        nodes == Nodes::packed ? static_cast<std::pmr::memory_resource&>(pool_) : heap_;
    trees_.reserve(count);
    for (std::uint32_t slot = 0; slot < count; ++slot) trees_.push_back(make_combat_tree(memory));
    for (std::uint32_t slot = 0; slot < count; ++slot) {
      require(world_.add_agent({.position = point(), .behavior = id}));
      minds.column<Vec3>("cover")[slot] = soldiers_[slot].cover = point();
      minds.column<Vec3>("enemy")[slot] = soldiers_[slot].enemy = point();
      minds.column<Vec3>("waypoint")[slot] = soldiers_[slot].waypoint = point();
      branches_[slot] = random_.below(kBranches);
      placings.push_back({slot, branches_[slot]});
    }
    tell_world(placings);
    tell_soldiers(placings);
  }

  struct Change {
    std::uint32_t slot, branch;
  };

  /// Moves one soldier in twenty to another branch. Both armies are yet to be told.
  std::vector<Change> stir() {
    std::vector<Change> changes;
    for (std::uint32_t slot = 0; slot < soldiers_.size(); ++slot) {
      if (random_.below(20) != 0) continue;
      branches_[slot] = (branches_[slot] + 1 + random_.below(kBranches - 1)) % kBranches;
      changes.push_back({slot, branches_[slot]});
    }
    return changes;
  }
  void tell_world(const std::vector<Change>& changes) {
    Minds& minds = world_.minds();
    for (const auto [slot, branch] : changes) {
      minds.column<float>("health")[slot] = kBranchFacts[branch].health;
      minds.column<bool>("sees")[slot] = kBranchFacts[branch].sees;
      minds.column<float>("distance")[slot] = kBranchFacts[branch].distance;
    }
  }
  void tell_soldiers(const std::vector<Change>& changes) {
    for (const auto [slot, branch] : changes) {
      soldiers_[slot].health = kBranchFacts[branch].health;
      soldiers_[slot].sees = kBranchFacts[branch].sees;
      soldiers_[slot].distance = kBranchFacts[branch].distance;
    }
  }

  void tick_bytecode() { WorldAccess::core(world_).minds->step(); }
  void tick_virtual() {
    for (std::size_t slot = 0; slot < soldiers_.size(); ++slot) trees_[slot]->tick(soldiers_[slot]);
  }
  bool agree() const {
    for (std::size_t slot = 0; slot < soldiers_.size(); ++slot) {
      if (intents_[slot] != soldiers_[slot].intent || int(intents_[slot].deed) != int(branches_[slot]) + 1)
        return false;
    }
    return true;
  }

  double state_bytes = 0;  ///< For each agent: all that adding the behavior took, beyond its entries.

 private:
  Vec3 point() { return {random_.uniform(0, 300), 0, random_.uniform(0, 300)}; }

  World world_;
  std::vector<Intent> intents_;
  std::vector<Soldier> soldiers_;
  std::pmr::monotonic_buffer_resource pool_;
  Heap heap_;
  std::vector<VirtualNode*> trees_;
  std::vector<std::uint32_t> branches_;
  Random random_{1};
};

template <typename Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double>& values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// The two take turns, so that both meet the same noise. With one tick in a turn, each finds the caches
/// full of the other.
void combat(benchmark::State& state, Isa isa, Nodes nodes, std::size_t ticks_in_turn) {
  if (!is_supported(isa)) return state.SkipWithError("this CPU lacks the instruction set");
  const auto count = static_cast<std::uint32_t>(state.range(0));
  Armies armies(count, isa, nodes);
  std::vector<double> ours;
  std::vector<double> theirs;
  for ([[maybe_unused]] auto round : state) {
    std::vector<std::vector<Armies::Change>> turn(ticks_in_turn);
    for (auto& changes : turn) changes = armies.stir();
    for (const auto& changes : turn) {
      armies.tell_world(changes);
      ours.push_back(seconds_for([&] { armies.tick_bytecode(); }));
    }
    for (const auto& changes : turn) {
      armies.tell_soldiers(changes);
      theirs.push_back(seconds_for([&] { armies.tick_virtual(); }));
    }
    state.SetIterationTime(ours.back());
    if (!armies.agree()) return state.SkipWithError("the intents differ");
  }
  const double speedup = median(theirs) / median(ours);
  state.counters["ns_per_agent"] = median(ours) * 1e9 / count;
  state.counters["virtual_ns_per_agent"] = median(theirs) * 1e9 / count;
  state.counters["speedup"] = speedup;
  state.counters["state_bytes"] = armies.state_bytes;
  if (isa != Isa::best || count != 10000 || nodes == Nodes::packed) return;
  state.SetLabel(speedup >= kLeastSpeedup && armies.state_bytes <= kMostStateBytes ? "on target"
                                                                                   : "OFF TARGET");
}

void in_turns(benchmark::internal::Benchmark* run) {
  run->UseManualTime()->Iterations(40)->Unit(benchmark::kMicrosecond);
}
BENCHMARK_CAPTURE(combat, conventional, Isa::best, Nodes::on_the_heap, 10)
    ->Arg(1000)
    ->Arg(10000)
    ->Arg(100000)
    ->Apply(in_turns);
BENCHMARK_CAPTURE(combat, conventional_cold, Isa::best, Nodes::on_the_heap, 1)->Arg(10000)->Apply(in_turns);
BENCHMARK_CAPTURE(combat, packed, Isa::best, Nodes::packed, 10)->Arg(10000)->Apply(in_turns);
BENCHMARK_CAPTURE(combat, scalar, Isa::scalar, Nodes::on_the_heap, 10)->Arg(10000)->Apply(in_turns);

void duel_decide(benchmark::State& state) {
  Armies armies(2, Isa::best, Nodes::packed);
  for ([[maybe_unused]] auto round : state) armies.tick_bytecode();
}
BENCHMARK(duel_decide);

/// With an argument of 0 it makes only the world and its agents.
void duel_set_up(benchmark::State& state) {
  const Behavior behavior = require(compile_xml(kCombatTree, combat_catalog()));
  for ([[maybe_unused]] auto round : state) {
    World world = require(World::create({.max_agents = 2}));
    BehaviorId id = BehaviorId::none;
    if (state.range(0) != 0) {
      for (const LeafDef& def : combat_leaves(nullptr)) require(world.minds().add_leaf(def));
      id = require(world.minds().add(behavior));
    }
    for (const float x : {0.0F, 5.0F}) require(world.add_agent({.position = {x, 0, 0}, .behavior = id}));
  }
}
BENCHMARK(duel_set_up)->Arg(0)->Arg(1)->Unit(benchmark::kMicrosecond);

void compile_tree(benchmark::State& state) {
  const NodeCatalog catalog = combat_catalog();
  const TreeDocument document = require(parse_trees(kCombatTree));
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(require(compile(document, catalog)).hash());
}
BENCHMARK(compile_tree)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace throng::bench
