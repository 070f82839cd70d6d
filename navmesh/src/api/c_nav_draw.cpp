// Debug drawing of the ground and of what changes it.
#include "api/nav_objects.hpp"
#include "c_boundary/host_draw.hpp"
#include "throng/nav_draw.hpp"

using namespace throng;
using namespace throng::c;

ThrongStatus throng_draw_navmesh(const ThrongDebugDraw* draw, const ThrongNavMesh* mesh, ThrongError* error) {
  return drawing(draw, error, THRONG_NEEDS(draw, mesh), [&](DebugDraw& out) {
    draw_navmesh(out, mesh->mesh);
    return Status();
  });
}

ThrongStatus throng_draw_ground(const ThrongDebugDraw* draw, const ThrongWorld* world, uint32_t mesh,
                                ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(draw, world), [&](const Navigation& ground) {
    HostDraw out;
    THRONG_TRY(out.adopt(draw));
    THRONG_TRY(check_choice("mesh", mesh, static_cast<unsigned>(ground.meshes().size() - 1)));
    draw_polygons(out, ground.polygons(mesh));
    return Status();
  });
}

ThrongStatus throng_draw_obstacle(const ThrongDebugDraw* draw, const ThrongObstacleDef* obstacle,
                                  ThrongError* error) {
  return drawing(draw, error, THRONG_NEEDS(draw, obstacle), [&](DebugDraw& out) {
    ObstacleDef def;
    THRONG_TRY(read_obstacle(obstacle, def));
    draw_obstacle(out, def);
    return Status();
  });
}

ThrongStatus throng_draw_link(const ThrongDebugDraw* draw, const ThrongLinkDef* link, ThrongError* error) {
  return drawing(draw, error, THRONG_NEEDS(draw, link), [&](DebugDraw& out) {
    LinkDef def;
    THRONG_TRY(read_sized("ThrongLinkDef", link, def));
    draw_link(out, def);
    return Status();
  });
}

ThrongStatus throng_draw_path(const ThrongDebugDraw* draw, const ThrongWorld* world, ThrongAgent agent,
                              ThrongError* error) {
  return drawing(draw, error, THRONG_NEEDS(draw, world), [&](DebugDraw& out) {
    draw_path(out, native(world), from_c(agent));
    return Status();
  });
}
