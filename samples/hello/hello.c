// Twenty agents walk round the corner of an L-shaped floor: hello.cpp in C99.
#include <stdio.h>
#include <throng/navmesh.h>

static ThrongStatus bake(ThrongNavMesh** mesh, ThrongError* error) {
  // Metres, with Y up and corners counter-clockwise from above.
  const ThrongVec3 vertices[] = {{0, 0, 0}, {0, 0, 20}, {6, 0, 20}, {6, 0, 6}, {20, 0, 6}, {20, 0, 0}};
  const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5};
  ThrongGeometry level;
  throng_geometry_init(&level, sizeof level);
  level.vertices = vertices;
  level.vertex_count = 6;
  level.indices = indices;
  level.triangle_count = 4;
  return throng_navmesh_bake(&level, NULL, mesh, error);
}

static ThrongStatus add_walkers(ThrongWorld* world, ThrongError* error) {
  for (int along = 15; along <= 18; ++along) {
    for (int across = 1; across <= 5; ++across) {
      ThrongAgentDef def;
      throng_agent_def_init(&def, sizeof def);
      def.position = (ThrongVec3){(float)across, 0, (float)along};
      const ThrongVec3 goal = {(float)(34 - along), 0, (float)across};
      ThrongAgent agent;
      if (throng_agent_add(world, &def, &agent, error)) return error->status;
      if (throng_agent_move_to(world, agent, goal, NULL, error)) return error->status;
    }
  }
  return THRONG_OK;
}

static ThrongStatus walk(ThrongWorld* world, int* arrived, ThrongError* error) {
  while (*arrived < 20 && throng_world_time(world) < 60) {
    if (throng_world_step(world, 1.0F / 30, error)) return error->status;
    // A game would draw its characters from throng_world_read() here.
    size_t count = 0;
    const ThrongEvent* events = throng_world_events(world, &count);
    for (size_t index = 0; index < count; ++index) *arrived += events[index].kind == THRONG_EVENT_ARRIVED;
  }
  return THRONG_OK;
}

int main(void) {
  ThrongWorldDef def;
  throng_world_def_init(&def, sizeof def);
  def.max_agents = 20;

  ThrongError error;
  ThrongNavMesh* mesh = NULL;
  ThrongWorld* world = NULL;
  int arrived = 0;
  // THRONG_OK is zero, so the first failure ends the chain.
  if (bake(&mesh, &error) || throng_world_create_on_meshes(&def, NULL, &mesh, 1, &world, &error) ||
      add_walkers(world, &error) || walk(world, &arrived, &error)) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    printf("%d agents arrived in %.1f s\n", arrived, throng_world_time(world));
  }
  throng_world_destroy(world);
  throng_navmesh_destroy(mesh);
  return arrived == 20 ? 0 : 1;
}
