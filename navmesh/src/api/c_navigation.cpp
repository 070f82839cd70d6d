// Worlds on a mesh, and their filters, obstacles and links.
#include "api/nav_objects.hpp"

namespace throng::c {

static_assert(same_values({ObstacleShape::cylinder, ObstacleShape::box, ObstacleShape::prism},
                          THRONG_OBSTACLE_PRISM));

void pair_fields(Copier& copy, ThrongNavigationDef& fields, NavigationDef& def) {
  copy(fields.search_budget, def.search_budget);
  copy(fields.quick_search_nodes, def.quick_search_nodes);
  copy(fields.search_slots, def.search_slots);
  copy(fields.corridor_polygons, def.corridor_polygons);
  copy(fields.tiles_per_step, def.tiles_per_step);
  copy(fields.placing_distance, def.placing_distance);
  copy(fields.max_filters, def.max_filters);
  copy(fields.max_obstacles, def.max_obstacles);
  copy(fields.max_links, def.max_links);
  copy(fields.ignore_level_sight, def.ignore_level_sight);
  copy(fields.chunk_history, def.chunk_history);
}

void pair_fields(Copier& copy, ThrongFilter& fields, AreaFilter& filter) {
  copy(fields.allowed, filter.allowed);
  copy(fields.costs, filter.costs);
  copy(fields.include_flags, filter.include_flags);
  copy(fields.exclude_flags, filter.exclude_flags);
}

void pair_fields(Copier& copy, ThrongObstacleDef& fields, ObstacleDef& def) {
  copy.choice("shape", fields.shape, def.shape, ObstacleShape::prism);
  copy(fields.position, def.position);
  copy(fields.yaw, def.yaw);
  copy(fields.height, def.height);
  copy(fields.radius, def.radius);
  copy(fields.width, def.width);
  copy(fields.depth, def.depth);
  copy(fields.see_through, def.see_through);
}

Status read_obstacle(const ThrongObstacleDef* given, ObstacleDef& def) {
  ThrongObstacleDef fields;
  THRONG_TRY(read_sized("ThrongObstacleDef", given, def, fields));
  THRONG_TRY(check_array("ThrongObstacleDef.corners", fields.corners, fields.corner_count));
  def.corners = from_c(fields.corners, fields.corner_count);
  return {};
}

void pair_fields(Copier& copy, ThrongLinkDef& fields, LinkDef& def) {
  copy(fields.start, def.start);
  copy(fields.end, def.end);
  copy(fields.two_way, def.two_way);
  copy(fields.host_run, def.host_run);
  copy(fields.area, def.area);
  copy(fields.extra_cost, def.extra_cost);
  copy(fields.capacity, def.capacity);
  copy(fields.max_radius, def.max_radius);
  copy(fields.flags, def.flags);
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

void throng_navigation_def_init(ThrongNavigationDef* def, size_t size) {
  init_sized<NavigationDef>(def, size);
}
void throng_filter_init(ThrongFilter* filter, size_t size) { init_sized<AreaFilter>(filter, size); }
void throng_obstacle_def_init(ThrongObstacleDef* def, size_t size) { init_sized<ObstacleDef>(def, size); }
void throng_link_def_init(ThrongLinkDef* def, size_t size) { init_sized<LinkDef>(def, size); }

ThrongStatus throng_world_create_on_meshes(const ThrongWorldDef* def, const ThrongNavigationDef* navigation,
                                           ThrongNavMesh* const* meshes, size_t mesh_count,
                                           ThrongWorld** world, ThrongError* error) {
  const MakeWorld make = [](const WorldDef& whole, const void* ground) {
    return throng::create_world(whole, *static_cast<const NavigationDef*>(ground));
  };
  return guarded(error, THRONG_NEEDS(meshes, world), [&] {
    NavigationDef ground;
    THRONG_TRY(read_sized("ThrongNavigationDef", navigation, ground));
    if (mesh_count > kMaxMeshes) {
      return Status::error(StatusCode::capacity, "a world has at most %u meshes", kMaxMeshes);
    }
    for (const ThrongNavMesh* mesh : std::span(meshes, mesh_count)) {
      THRONG_TRY(check_array("one of the meshes", mesh, 1));
      ground.meshes.push_back(mesh->mesh);
    }
    return c::create_world(def, make, &ground, world);
  });
}

size_t throng_agent_corners(const ThrongWorld* world, ThrongAgent agent, ThrongVec3* out, size_t capacity) {
  size_t count = 0;
  on_mesh(world, nullptr, THRONG_NEEDS(world, out), [&](const Navigation& ground) {
    return give(Result(ground.corners(from_c(agent), from_c(out, capacity))), &count);
  });
  return count;
}

ThrongStatus throng_filter_add(ThrongWorld* world, const ThrongFilter* filter, uint8_t* id,
                               ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world, filter, id), [&](Navigation& ground) {
    AreaFilter wanted;
    THRONG_TRY(read_sized("ThrongFilter", filter, wanted));
    return give(ground.add_filter(wanted), id);
  });
}

ThrongStatus throng_filter_set(ThrongWorld* world, uint8_t id, const ThrongFilter* filter,
                               ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world, filter), [&](Navigation& ground) {
    AreaFilter wanted;
    THRONG_TRY(read_sized("ThrongFilter", filter, wanted));
    return ground.set_filter(AreaFilterId{id}, wanted);
  });
}

ThrongStatus throng_agent_set_filter(ThrongWorld* world, ThrongAgent agent, uint8_t id, ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world), [&](Navigation& ground) {
    return ground.set_agent_filter(from_c(agent), AreaFilterId{id});
  });
}

ThrongStatus throng_area_set_open(ThrongWorld* world, uint8_t area, bool open, ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world),
                 [&](Navigation& ground) { return ground.set_area_open(area, open); });
}

ThrongStatus throng_obstacle_add(ThrongWorld* world, const ThrongObstacleDef* def, ThrongObstacle* obstacle,
                                 ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world, def, obstacle), [&](Navigation& ground) {
    ObstacleDef wanted;
    THRONG_TRY(read_obstacle(def, wanted));
    return give(ground.add_obstacle(wanted), obstacle);
  });
}

ThrongStatus throng_obstacle_move(ThrongWorld* world, ThrongObstacle obstacle, ThrongVec3 position, float yaw,
                                  ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world), [&](Navigation& ground) {
    return ground.move_obstacle(std::bit_cast<ObstacleId>(obstacle), from_c(position), yaw);
  });
}

ThrongStatus throng_obstacle_remove(ThrongWorld* world, ThrongObstacle obstacle, ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world), [&](Navigation& ground) {
    return ground.remove_obstacle(std::bit_cast<ObstacleId>(obstacle));
  });
}

uint32_t throng_world_pending_tiles(const ThrongWorld* world) {
  const Navigation* ground = navigation_of(world);
  return ground != nullptr ? ground->pending_tiles() : 0;
}

ThrongStatus throng_link_add(ThrongWorld* world, const ThrongLinkDef* def, ThrongLink* link,
                             ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world, def, link), [&](Navigation& ground) {
    LinkDef wanted;
    THRONG_TRY(read_sized("ThrongLinkDef", def, wanted));
    return give(ground.add_link(wanted), link);
  });
}

ThrongStatus throng_link_remove(ThrongWorld* world, ThrongLink link, ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world),
                 [&](Navigation& ground) { return ground.remove_link(std::bit_cast<LinkId>(link)); });
}

ThrongStatus throng_agent_crossing(const ThrongWorld* world, ThrongAgent agent, ThrongLink* link,
                                   ThrongVec3* from, ThrongVec3* to, ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world, from, to), [&](const Navigation& ground) {
    const Result<LinkCrossing> crossing = ground.crossing(from_c(agent));
    if (crossing.ok()) {
      if (link != nullptr) *link = std::bit_cast<ThrongLink>(crossing->link);
      *from = to_c(crossing->from);
      *to = to_c(crossing->to);
    }
    return crossing.status();
  });
}

ThrongStatus throng_agent_finish_link(ThrongWorld* world, ThrongAgent agent, ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world),
                 [&](Navigation& ground) { return ground.finish_link(from_c(agent)); });
}
