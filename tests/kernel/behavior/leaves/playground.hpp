// A world for trying leaves in: open space, or floors laid out as rectangles.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "base/math.hpp"
#include "tests/support/checks.hpp"
#include "throng/compile.hpp"
#include "throng/navigation.hpp"

namespace throng::test {

struct Floor {
  Vec2 low, high;
};

inline World world_on(const std::vector<Floor>& floors, const WorldDef& def) {
  if (floors.empty()) return must(World::create(def));
  Geometry geometry;
  for (const auto& [low, high] : floors) {
    const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
    geometry.vertices.insert(
        geometry.vertices.end(),
        {{low.x, 0, low.z}, {low.x, 0, high.z}, {high.x, 0, high.z}, {high.x, 0, low.z}});
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) geometry.indices.push_back(first + corner);
  }
  return must(create_world(def, {.meshes = {must(NavMesh::bake(geometry))}}));
}

class Playground {
 public:
  static constexpr float kDt = 1.0F / 30;

  explicit Playground(const std::vector<Floor>& floors = {}, const WorldDef& def = {.max_agents = 64})
      : world(world_on(floors, def)) {}
  explicit Playground(World made) : world(std::move(made)) {}

  /// Runs `nodes` on every tick, and keeps its last result in the entry "result".
  BehaviorId looping(const std::string& nodes) {
    return add("<Sequence " + kKeepResult + ">" + nodes + "</Sequence>");
  }
  /// The same, but only until it ends.
  BehaviorId once(const std::string& nodes) {
    return add("<Sequence><ForceSuccess><Sequence " + kKeepResult + ">" + nodes +
               R"(</Sequence></ForceSuccess><Sleep msec="9999999"/></Sequence>)");
  }

  BehaviorId add(const std::string& nodes) {
    return must(world.minds().add(must(compile_xml(
        R"(<root BTCPP_format="4"><BehaviorTree ID="Test">)" + nodes + "</BehaviorTree></root>", catalog))));
  }

  /// An action called "Own", which runs `tick` for all its agents.
  BehaviorId own_leaf(std::function<void(LeafCall&)> tick, LeafDef def = {}) {
    own_tick_ = std::move(tick);
    def.name = "Own";
    def.tick = [](LeafCall& call) { static_cast<Playground*>(call.context())->own_tick_(call); };
    def.context = this;
    EXPECT_OK(catalog.add(def));
    EXPECT_OK(world.minds().add_leaf(def));
    return add("<Own/>");
  }

  /// It faces +Z and notices only factions other than its own, 0.
  AgentId actor(BehaviorId behavior, Vec3 position = {}, SenseProfile senses = {}) {
    senses.factions &= ~1U;
    return must(world.add_agent(
        {.position = position, .senses = must(world.senses().add_profile(senses)), .behavior = behavior}));
  }
  AgentId dummy(Vec3 position, std::uint8_t faction = 1, Mover mover = Mover::crowd) {
    return must(world.add_agent({.position = position, .body = {.mover = mover}, .faction = faction}));
  }

  void step() {
    ASSERT_OK(world.step(kDt));
    events.insert(events.end(), world.events().begin(), world.events().end());
    node_errors += world.stats()[Counter::node_errors];
  }
  void run(float seconds) {
    for (long left = std::lround(seconds / kDt); left > 0; --left) step();
  }
  /// Steps until the agent's nodes end, or the time is up.
  Outcome finish(AgentId agent, float seconds) {
    for (long left = std::lround(seconds / kDt); left > 0 && result(agent) == Outcome::running; --left)
      step();
    return result(agent);
  }

  template <typename T>
  T entry(AgentId agent, Name name) const {
    return must(world.minds().get(agent, name)).as<T>();
  }
  Outcome result(AgentId agent) const { return static_cast<Outcome>(entry<std::int32_t>(agent, "result")); }
  AgentState state(AgentId agent) const { return must(world.agent(agent)); }
  float distance(AgentId agent, Vec3 point) const { return length(flat(state(agent).position - point)); }
  long count(EventKind kind) const { return std::ranges::count(events, kind, &Event::kind); }

  World world;
  NodeCatalog catalog;
  std::vector<Event> events;
  std::uint32_t node_errors = 0;

 private:
  std::function<void(LeafCall&)> own_tick_;
  inline static const std::string kKeepResult = R"(_onSuccess="result := 1" _onFailure="result := 2")";
};

/// Square blocks of 4 m, with streets of 4 m round each.
inline std::vector<Floor> streets(int blocks_a_side) {
  const auto size = static_cast<float>(8 * blocks_a_side + 4);
  std::vector<Floor> floors;
  for (int street = 0; street <= blocks_a_side; ++street) {
    const auto at = static_cast<float>(8 * street);
    floors.insert(floors.end(), {{{at, 0}, {at + 4, size}}, {{0, at}, {size, at + 4}}});
  }
  return floors;
}

/// Two rooms of 10 by 10 m side by side, with a 1 m wall between them and a doorway at the far end.
inline const std::vector<Floor> kTwoRooms = {{{0, 0}, {10, 10}}, {{11, 0}, {21, 10}}, {{10, 8}, {11, 10}}};
/// The same with no doorway.
inline const std::vector<Floor> kSealedRooms = {{{0, 0}, {10, 10}}, {{11, 0}, {21, 10}}};

}  // namespace throng::test
