// A game of tag. The engine moves the player, and lends Throng its threads, memory and rays.
// Usage: embed [WORKERS]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <throng/compile.hpp>
#include <throng/navigation.hpp>

#include "engine.hpp"

namespace {

using throng::Vec3;

constexpr float kSide = 80;
constexpr std::uint32_t kRows = 24;
constexpr std::uint32_t kGuards = kRows * kRows;
constexpr std::uint8_t kPlayerFaction = 1;
constexpr float kFrameTime = 1.0F / 30;
constexpr int kFrames = 600;

constexpr engine::Box kBoxes[] = {{{20, 0, 20}, {22, 3, 36}},
                                  {{58, 0, 44}, {60, 3, 60}},
                                  {{20, 0, 58}, {36, 3, 60}},
                                  {{44, 0, 20}, {60, 3, 21}, true}};

constexpr const char* kGuardTree = R"(
<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <ReactiveFallback>
      <ReactiveSequence>
        <Sees within="1.5" target="{player}"/>
        <Cooldown msec="2000"><EmitEvent event="tag" other="{player}"/></Cooldown>
      </ReactiveSequence>
      <Chase/>
      <Wander range="10"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>)";

/// This game has nothing to fall back on, so any failure ends it.
void check(const throng::Status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s\n", status.message());
  std::exit(1);
}

template <typename T>
T check(throng::Result<T> result) {
  check(result.status());
  return *std::move(result);
}

throng::Geometry make_level() {
  throng::Geometry level{.vertices = {{0, 0, 0}, {0, 0, kSide}, {kSide, 0, kSide}, {kSide, 0, 0}},
                         .indices = {0, 1, 2, 0, 2, 3}};
  for (const auto& [low, high, glass] : kBoxes) {
    level.volumes.push_back(
        {.outline = {low, {low.x, 0, high.z}, high, {high.x, 0, low.z}}, .area = throng::kUnwalkable});
  }
  return level;
}

void add_guards(throng::World& world) {
  throng::AgentDef guard;
  guard.senses = check(world.senses().add_profile({.factions = 1U << kPlayerFaction, .cone_degrees = 160}));
  guard.behavior = check(world.minds().add(check(throng::compile_xml(kGuardTree))));
  for (std::uint32_t row = 0; row < kRows; ++row) {
    for (std::uint32_t column = 0; column < kRows; ++column) {
      guard.position = {(column + 0.5F) * kSide / kRows, 0, (row + 0.5F) * kSide / kRows};
      check(world.add_agent(guard));
    }
  }
}

/// In place of input and a character controller: a run round the outside of the walls.
Vec3 player_position(int frame) {
  const float angle = 0.1F * kFrameTime * static_cast<float>(frame);
  return Vec3{kSide / 2, 0, kSide / 2} + Vec3{std::cos(angle), 0, std::sin(angle)} * 32;
}

struct Transform {
  Vec3 position;
  float yaw = 0;
};

void copy_transforms(const throng::AgentColumns& agents, std::span<Transform> transforms) {
  for (std::size_t index = 0; index < agents.ids.size(); ++index) {
    if (!agents.ids[index]) continue;
    transforms[index] = {{agents.x[index], agents.y[index], agents.z[index]},
                         std::atan2(agents.facing_x[index], agents.facing_z[index])};
  }
}

void play(engine::JobSystem& jobs, engine::Heap& heap) {
  engine::Physics physics(kBoxes);
  const throng::NavMesh mesh = check(throng::NavMesh::bake(make_level(), {.scheduler = &jobs}));
  throng::World world = check(throng::create_world(
      {.max_agents = kGuards + 1, .scheduler = &jobs, .allocator = &heap}, {.meshes = {mesh}}));
  check(world.senses().set_sight_tester(&physics));
  add_guards(world);
  const throng::AgentId player = check(world.add_agent(
      {.position = player_position(0), .body = {.mover = throng::Mover::host}, .faction = kPlayerFaction}));

  std::vector<Transform> transforms(kGuards + 1);  // What a renderer would draw.
  const std::size_t allocations = heap.allocations();
  int sightings = 0;
  int tags = 0;
  for (int frame = 1; frame <= kFrames; ++frame) {
    check(world.write_position(player, player_position(frame)));
    check(world.step(kFrameTime));
    for (const throng::Event& event : world.events()) {
      if (event.kind == throng::EventKind::noticed) ++sightings;
      if (event.kind == throng::EventKind::emitted && event.name == "tag") ++tags;
    }
    copy_transforms(world.columns(), transforms);
  }

  std::printf("%u guards noticed the player %d times and tagged %d times\n", kGuards, sightings, tags);
  std::printf("walls blocked %zu of %zu rays\n", physics.rays_blocked(), physics.rays_cast());
  std::printf("state hash %016llx\n", static_cast<unsigned long long>(world.state_hash()));
  std::printf("%zu allocations in %d frames\n", heap.allocations() - allocations, kFrames);
}

}  // namespace

int main(int count, char** arguments) {
  engine::JobSystem jobs(std::clamp(count > 1 ? std::atoi(arguments[1]) : 2, 1, 64));
  engine::Heap heap(std::size_t{64} << 20);
  play(jobs, heap);
  std::printf("%zu bytes still in use\n", heap.bytes_in_use());
}
