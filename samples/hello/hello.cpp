// Twenty agents walk round the corner of an L-shaped floor.
#include <cstdio>
#include <throng/navigation.hpp>

int fail(const throng::Status& status) {
  std::fprintf(stderr, "%s\n", status.message());
  return 1;
}

int main(int argc, char** argv) {
  // Metres, with Y up and corners counter-clockwise from above.
  const throng::Geometry level{
      .vertices = {{0, 0, 0}, {0, 0, 20}, {6, 0, 20}, {6, 0, 6}, {20, 0, 6}, {20, 0, 0}},
      .indices = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5}};
  // A shipped game loads what it has baked before, such as floor.navmesh.
  const auto mesh = argc > 1 ? throng::NavMesh::load(argv[1]) : throng::NavMesh::bake(level);
  if (!mesh) return fail(mesh.status());

  auto world = throng::create_world({.max_agents = 20}, {.meshes = {*mesh}});
  if (!world) return fail(world.status());

  for (const float along : {15.0F, 16.0F, 17.0F, 18.0F}) {
    for (const float across : {1.0F, 2.0F, 3.0F, 4.0F, 5.0F}) {
      const auto agent = world->add_agent({.position = {across, 0, along}});
      if (!agent) return fail(agent.status());
      if (auto status = world->move_to(*agent, {34 - along, 0, across}); !status) return fail(status);
    }
  }

  int arrived = 0;
  while (arrived < 20 && world->time() < 60) {
    if (auto status = world->step(1.0F / 30); !status) return fail(status);
    // A game would draw its characters from world->columns() here.
    for (const throng::Event& event : world->events()) {
      if (event.kind == throng::EventKind::arrived) ++arrived;
    }
  }
  std::printf("%d agents arrived in %.1f s\n", arrived, world->time());
  return arrived == 20 ? 0 : 1;
}
