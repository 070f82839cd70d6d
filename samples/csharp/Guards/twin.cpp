// The game of Guards.cs in C++. Both must end with one state hash. Usage: guards_twin TREE GUARDS FRAMES
#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <throng/compile.hpp>
#include <throng/navigation.hpp>

namespace {

using namespace throng;

constexpr int kSpacing = 4, kBlock = 20;

void has_breath(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    const float spent = call.get<float>(0, i) + call.dt();
    call.set(0, i, spent);
    call.finish(i, spent < call.get<float>(1, i));
  }
}

Vec3 at(int x, int z) { return {static_cast<float>(x), 0, static_cast<float>(z)}; }

Result<NavMesh> bake_yard(int side) {
  Geometry yard;
  const auto add_floor = [&](int x0, int z0, int x1, int z1) {
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3})
      yard.indices.push_back(yard.vertices.size() + corner);
    yard.vertices.insert(yard.vertices.end(), {at(x0, z0), at(x0, z1), at(x1, z1), at(x1, z0)});
  };
  for (int x = 0; x < side; x += kBlock) {
    for (int z = 0; z < side; z += kBlock) {
      add_floor(x + 2, z, x + kBlock, z + 2);
      add_floor(x, z + 2, x + kBlock, z + kBlock);
    }
  }
  return NavMesh::bake(yard, {.cell = 0.25F});
}

Status add_guards(World& world, const char* tree, int count, int columns) {
  const PortDef ports[] = {{.name = "spent", .type = ValueType::real, .direction = PortDirection::in_out},
                           {.name = "most", .type = ValueType::real}};
  const LeafDef leaf{
      .name = "HasBreath", .kind = LeafKind::instant_action, .ports = ports, .tick = has_breath};
  NodeCatalog catalog;
  THRONG_TRY(catalog.add(leaf));
  THRONG_TRY(world.minds().add_leaf(leaf));
  const Result<SenseProfileId> senses = world.senses().add_profile({.factions = 1 << 1});
  THRONG_TRY(senses);
  const Result<Behavior> compiled = load_behavior(tree, catalog);
  THRONG_TRY(compiled);
  const Result<BehaviorId> behavior = world.minds().add(*compiled);
  THRONG_TRY(behavior);
  for (int i = 0; i < count; ++i) {
    const Vec3 position = at(i % columns * kSpacing + 3, i / columns * kSpacing + 3);
    THRONG_TRY(world.add_agent({.position = position, .senses = *senses, .behavior = *behavior}));
  }
  return {};
}

Status play(const char* tree, int count, int frames) {
  const auto columns = static_cast<int>(std::ceil(std::sqrt(count)));
  const Result<NavMesh> yard = bake_yard(columns * kSpacing);
  THRONG_TRY(yard);
  Result<World> world = create_world({.max_agents = count + 1U}, {.meshes = {*yard}});
  THRONG_TRY(world);
  THRONG_TRY(add_guards(*world, tree, count, columns));
  const Result<AgentId> player =
      world->add_agent({.position = at(5, 9), .body = {.mover = Mover::host}, .faction = 1});
  THRONG_TRY(player);

  std::vector<Vec3> positions(count + 1);
  std::vector<std::chrono::duration<double, std::micro>> times(frames);
  int noticed = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    THRONG_TRY(world->write_position(*player, {5 + static_cast<float>(frame) / 16, 0, 9}));
    THRONG_TRY(world->step(1.0F / 30));
    for (const Event& event : world->events()) noticed += event.kind == EventKind::noticed ? 1 : 0;
    const AgentColumns agents = world->columns();
    for (std::size_t i = 0; i < agents.x.size(); ++i) positions[i] = {agents.x[i], agents.y[i], agents.z[i]};
    times[frame] = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);
  std::printf("noticed %d\nhash %016" PRIx64 "\nmedian_us %.0f\n", noticed, world->state_hash(),
              times[frames / 2].count());
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const bool is_valid = argc == 4 && std::atoi(argv[2]) > 0 && std::atoi(argv[3]) > 0;
  const Status status =
      is_valid ? play(argv[1], std::atoi(argv[2]), std::atoi(argv[3]))
               : Status::error(StatusCode::invalid_argument, "usage: guards_twin TREE GUARDS FRAMES");
  if (!status) std::fprintf(stderr, "%s\n", status.message());
  return status ? 0 : 1;
}
