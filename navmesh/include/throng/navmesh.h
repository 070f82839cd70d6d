// The C API of throng::navmesh. See throng/navmesh.hpp, navigation.hpp and nav_query.hpp.
#pragma once

#include "throng/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

// Meshes.

/// It never changes, and worlds and queries keep what they need of it, so destroy it when you like.
typedef struct ThrongNavMesh ThrongNavMesh;

/// Gives an area to the ground inside an upright prism. See throng::AreaVolume.
typedef struct ThrongAreaVolume {
  uint32_t size;
  uint32_t corner_count;      ///< At least 3.
  const ThrongVec3* outline;  ///< Metres with Y up, whatever ThrongBakeDef says.
  float bottom, top;
  uint8_t area;
} ThrongAreaVolume;
void throng_area_volume_init(ThrongAreaVolume* volume, size_t size);

typedef struct ThrongGeometry {
  uint32_t size;
  uint32_t vertex_count, triangle_count;
  uint32_t vertex_stride;           ///< Bytes from one vertex to the next; 0 if they are packed.
  const void* vertices;             ///< Each starts with three floats.
  const uint32_t* indices;          ///< Three for each triangle.
  const uint8_t* areas;             ///< Null, or for each triangle an area up to 61, or 255 for unwalkable.
  const uint8_t* two_sided;         ///< Null, or for each triangle 1 if it can be floor from either side.
  const uint8_t* see_through;       ///< Null, or for each triangle 1 if it does not block sight.
  const ThrongVec3* occluders;      ///< Three corners for each triangle that blocks only sight.
  size_t occluder_count;            ///< Of triangles.
  const ThrongAreaVolume* volumes;  ///< All have one `size`. A later one overrides an earlier one.
  size_t volume_count;
} ThrongGeometry;
void throng_geometry_init(ThrongGeometry* geometry, size_t size);

typedef uint8_t ThrongUpAxis;
enum { THRONG_UP_Y, THRONG_UP_Z };
typedef uint8_t ThrongWinding;
enum { THRONG_WINDING_COUNTER_CLOCKWISE, THRONG_WINDING_CLOCKWISE, THRONG_WINDING_EITHER };

typedef struct ThrongBakeDef {
  uint32_t size;
  float radius, height, climb;  ///< Metres.
  float slope;                  ///< Degrees.
  float cell, tile_size;        ///< Metres; 0 chooses.
  float scale;                  ///< Metres for each unit of the vertices.
  ThrongUpAxis up;
  ThrongWinding winding;
  const ThrongScheduler* scheduler;  ///< May be null.
  /// May be null. Told the tiles done so far, on the thread that bakes.
  void (*progress)(void* user, uint32_t done, uint32_t total);
  void* user;
  bool level_sight;  ///< Keeps the triangles, so that they block sight.
} ThrongBakeDef;
void throng_bake_def_init(ThrongBakeDef* def, size_t size);

/// `def` may be null.
ThrongStatus throng_navmesh_bake(const ThrongGeometry* geometry, const ThrongBakeDef* def,
                                 ThrongNavMesh** mesh, ThrongError* error);
/// These read a .navmesh file or a RecastDemo tile set. `scheduler` may be null.
ThrongStatus throng_navmesh_load(const char* path, const ThrongScheduler* scheduler, ThrongNavMesh** mesh,
                                 ThrongError* error);
ThrongStatus throng_navmesh_from_bytes(const void* bytes, size_t size, const ThrongScheduler* scheduler,
                                       ThrongNavMesh** mesh, ThrongError* error);
ThrongStatus throng_navmesh_save(const ThrongNavMesh* mesh, const char* path, ThrongError* error);
ThrongStatus throng_navmesh_to_bytes(const ThrongNavMesh* mesh, ThrongBuffer** bytes, ThrongError* error);
/// Equal for meshes with equal content.
uint64_t throng_navmesh_hash(const ThrongNavMesh* mesh);
void throng_navmesh_destroy(ThrongNavMesh* mesh);

// What a bake connected, and why it kept the rest apart. See throng/bake_report.hpp.

typedef struct ThrongBakeReport ThrongBakeReport;

typedef struct ThrongMeshPart {
  uint32_t size;
  float area;        ///< Square metres.
  ThrongVec3 point;  ///< On the part.
} ThrongMeshPart;

/// The settings to change are radius, slope, climb and height, in this order.
typedef uint8_t ThrongGapCause;
enum { THRONG_GAP_TOO_NARROW, THRONG_GAP_TOO_STEEP, THRONG_GAP_STEP_TOO_HIGH, THRONG_GAP_CEILING_TOO_LOW };

typedef struct ThrongMeshGap {
  uint32_t size;
  ThrongVec3 position;
  uint32_t larger_part, smaller_part;
  float measured;    ///< Metres, or degrees where it is too steep.
  float suggestion;  ///< A value for the setting.
  ThrongGapCause cause;
} ThrongMeshGap;

/// `geometry` and `def` are those of the bake, and may be null. With no geometry there are only parts.
ThrongStatus throng_navmesh_explain(const ThrongNavMesh* mesh, const ThrongGeometry* geometry,
                                    const ThrongBakeDef* def, ThrongBakeReport** report, ThrongError* error);
uint32_t throng_bake_report_part_count(const ThrongBakeReport* report);
uint32_t throng_bake_report_gap_count(const ThrongBakeReport* report);
/// Part 0 is the largest.
ThrongStatus throng_bake_report_part(const ThrongBakeReport* report, uint32_t index, ThrongMeshPart* part,
                                     ThrongError* error);
ThrongStatus throng_bake_report_gap(const ThrongBakeReport* report, uint32_t index, ThrongMeshGap* gap,
                                    ThrongError* error);
/// If so, ThrongBakeDef.winding is probably wrong.
bool throng_bake_report_floor_faces_down(const ThrongBakeReport* report);
void throng_bake_report_destroy(ThrongBakeReport* report);

// Worlds on a mesh. The calls below give THRONG_UNSUPPORTED for a world of open space.

typedef struct ThrongNavigationDef {
  uint32_t size;
  uint32_t search_budget, quick_search_nodes, search_slots;
  uint32_t corridor_polygons;
  uint32_t tiles_per_step;
  float placing_distance;  ///< Metres.
  uint32_t max_filters, max_obstacles, max_links;
  bool ignore_level_sight;
  uint32_t chunk_history;  ///< Steps.
} ThrongNavigationDef;
void throng_navigation_def_init(ThrongNavigationDef* def, size_t size);

/// `meshes` are 1 to 8 bakes of one level, for different radii. `def` and `navigation` may be null.
ThrongStatus throng_world_create_on_meshes(const ThrongWorldDef* def, const ThrongNavigationDef* navigation,
                                           ThrongNavMesh* const* meshes, size_t mesh_count,
                                           ThrongWorld** world, ThrongError* error);

/// Writes the corners ahead of the agent, and returns how many it wrote.
size_t throng_agent_corners(const ThrongWorld* world, ThrongAgent agent, ThrongVec3* out, size_t capacity);

typedef struct ThrongFilter {
  uint32_t size;
  uint64_t allowed;                       ///< A bit for each area.
  float costs[64];                        ///< For each area, the cost of a metre; 0.001 to 1,000.
  uint16_t include_flags, exclude_flags;  ///< As in Detour, but 0 asks for no flag.
} ThrongFilter;
void throng_filter_init(ThrongFilter* filter, size_t size);

ThrongStatus throng_filter_add(ThrongWorld* world, const ThrongFilter* filter, uint8_t* id,
                               ThrongError* error);
/// Also for 0, the standard filter.
ThrongStatus throng_filter_set(ThrongWorld* world, uint8_t id, const ThrongFilter* filter,
                               ThrongError* error);
ThrongStatus throng_agent_set_filter(ThrongWorld* world, ThrongAgent agent, uint8_t id, ThrongError* error);
/// Closes an area to all filters, or opens it again.
ThrongStatus throng_area_set_open(ThrongWorld* world, uint8_t area, bool open, ThrongError* error);

typedef struct ThrongObstacle {
  uint32_t index, generation;
} ThrongObstacle;

typedef uint8_t ThrongObstacleShape;
enum { THRONG_OBSTACLE_CYLINDER, THRONG_OBSTACLE_BOX, THRONG_OBSTACLE_PRISM };

typedef struct ThrongObstacleDef {
  uint32_t size;
  ThrongObstacleShape shape;
  ThrongVec3 position;        ///< The middle of its base.
  float yaw;                  ///< Radians about Y.
  float height;               ///< Metres, like the rest.
  float radius;               ///< Of a cylinder.
  float width, depth;         ///< Of a box.
  const ThrongVec3* corners;  ///< Of a prism: 3 to 12, convex, relative to `position`. Copied.
  size_t corner_count;
  bool see_through;
} ThrongObstacleDef;
void throng_obstacle_def_init(ThrongObstacleDef* def, size_t size);

/// These take effect over the next steps, tiles_per_step at a time.
ThrongStatus throng_obstacle_add(ThrongWorld* world, const ThrongObstacleDef* def, ThrongObstacle* obstacle,
                                 ThrongError* error);
ThrongStatus throng_obstacle_move(ThrongWorld* world, ThrongObstacle obstacle, ThrongVec3 position, float yaw,
                                  ThrongError* error);
ThrongStatus throng_obstacle_remove(ThrongWorld* world, ThrongObstacle obstacle, ThrongError* error);
/// Tiles that do not yet show the latest obstacles.
uint32_t throng_world_pending_tiles(const ThrongWorld* world);

/// Link events carry its `index` as their `detail`.
typedef struct ThrongLink {
  uint32_t index, generation;
} ThrongLink;

typedef struct ThrongLinkDef {
  uint32_t size;
  ThrongVec3 start, end;
  bool two_way;
  bool host_run;  ///< The host moves an agent over it, and then calls throng_agent_finish_link.
  uint8_t area;
  float extra_cost;
  uint32_t capacity;  ///< Agents on it at once; 0 is any number.
  float max_radius;   ///< Metres.
  uint16_t flags;
} ThrongLinkDef;
void throng_link_def_init(ThrongLinkDef* def, size_t size);

ThrongStatus throng_link_add(ThrongWorld* world, const ThrongLinkDef* def, ThrongLink* link,
                             ThrongError* error);
ThrongStatus throng_link_remove(ThrongWorld* world, ThrongLink link, ThrongError* error);
/// The link that the agent is on, and its ends in the order in which it goes. `link` may be null.
ThrongStatus throng_agent_crossing(const ThrongWorld* world, ThrongAgent agent, ThrongLink* link,
                                   ThrongVec3* from, ThrongVec3* to, ThrongError* error);
ThrongStatus throng_agent_finish_link(ThrongWorld* world, ThrongAgent agent, ThrongError* error);

// Debug drawing. See throng/c/debug.h and throng/nav_draw.hpp.

/// The polygons as they were baked, and the links that came with them.
ThrongStatus throng_draw_navmesh(const ThrongDebugDraw* draw, const ThrongNavMesh* mesh, ThrongError* error);
/// The world's polygons, with the obstacles cut out. `mesh` counts its meshes by rising radius.
ThrongStatus throng_draw_ground(const ThrongDebugDraw* draw, const ThrongWorld* world, uint32_t mesh,
                                ThrongError* error);
ThrongStatus throng_draw_obstacle(const ThrongDebugDraw* draw, const ThrongObstacleDef* obstacle,
                                  ThrongError* error);
ThrongStatus throng_draw_link(const ThrongDebugDraw* draw, const ThrongLinkDef* link, ThrongError* error);
/// It works in open space too.
ThrongStatus throng_draw_path(const ThrongDebugDraw* draw, const ThrongWorld* world, ThrongAgent agent,
                              ThrongError* error);

// Queries.

/// Holds the work space of searches, so make one for each thread and keep it.
typedef struct ThrongQuery ThrongQuery;

/// Asks a bare mesh. `filter` may be null.
ThrongStatus throng_query_create(const ThrongNavMesh* mesh, const ThrongFilter* filter, ThrongQuery** query,
                                 ThrongError* error);
/// Asks the mesh that an agent of `radius` walks on, with the world's obstacles and links as they are at
/// each call. The world must outlive the query, and must not step or change during a call.
ThrongStatus throng_query_create_in_world(const ThrongWorld* world, float radius, uint8_t filter,
                                          ThrongQuery** query, ThrongError* error);
/// The same for the mesh that `body` walks on, where a world's meshes differ in height too. Null is the
/// default body.
ThrongStatus throng_query_create_for_body(const ThrongWorld* world, const ThrongBody* body, uint8_t filter,
                                          ThrongQuery** query, ThrongError* error);
void throng_query_destroy(ThrongQuery* query);

typedef struct ThrongPath {
  uint32_t size;
  ThrongRouteStatus status;   ///< Complete, partial, or unreachable with no corners.
  float length, cost;         ///< Metres; and the same with the filter's and the links' costs.
  const ThrongVec3* corners;  ///< Both ends included. They last until the query's next path or wander.
  size_t corner_count;
  const uint32_t* links;  ///< For each link taken, the index of the corner that enters it.
  size_t link_count;
} ThrongPath;

typedef struct ThrongRayHit {
  uint32_t size;
  bool blocked;
  ThrongVec3 point;   ///< Where the ray met a wall, or else its end.
  ThrongVec3 normal;  ///< Of that wall, or zero.
} ThrongRayHit;

ThrongStatus throng_query_path(ThrongQuery* query, ThrongVec3 from, ThrongVec3 to, bool accept_nearest,
                               ThrongPath* path, ThrongError* error);
ThrongStatus throng_query_nearest(const ThrongQuery* query, ThrongVec3 point, float within,
                                  ThrongVec3* nearest, ThrongError* error);
ThrongStatus throng_query_ray(const ThrongQuery* query, ThrongVec3 from, ThrongVec3 to, ThrongRayHit* hit,
                              ThrongError* error);
ThrongStatus throng_query_reachable(const ThrongQuery* query, ThrongVec3 from, ThrongVec3 to, bool* reachable,
                                    ThrongError* error);

typedef uint8_t ThrongWanderMethod;
enum {
  THRONG_WANDER_CIRCLE,
  THRONG_WANDER_ANYWHERE,
  THRONG_WANDER_RANDOM_PATH,
  THRONG_WANDER_WITHIN_COST,
  THRONG_WANDER_BREADTH_FIRST
};

/// See throng/wander.hpp.
typedef struct ThrongWanderDef {
  uint32_t size;
  ThrongWanderMethod method;
  float range, spread;
  ThrongVec3 away;
} ThrongWanderDef;
void throng_wander_def_init(ThrongWanderDef* def, size_t size);

/// Has paths weigh the world's jams against distance: 0 to 10. It starts as 0, which ignores them.
ThrongStatus throng_query_set_congestion_weight(ThrongQuery* query, float weight, ThrongError* error);
void throng_query_seed(ThrongQuery* query, uint64_t seed);
/// Writes up to `capacity` random points that can be reached from `from`. `def` may be null.
ThrongStatus throng_query_wander(ThrongQuery* query, ThrongVec3 from, const ThrongWanderDef* def,
                                 ThrongVec3* out, size_t capacity, size_t* count, ThrongError* error);

#ifdef __cplusplus
}
#endif
