target_sources(throng_navmesh PRIVATE navigator_changes.cpp route_repair.cpp siege.cpp)
target_sources(throng_navmesh PRIVATE
  bypass.cpp delays.cpp corridors.cpp lanes.cpp link_traffic.cpp local_boundary.cpp mesh_navigator.cpp moves.cpp passages.cpp
  planner.cpp planner_crowds.cpp planner_routes.cpp routes.cpp steer_target.cpp)
target_sources(throng_navmesh PRIVATE navigator_sight.cpp)
target_sources(throng_navmesh PRIVATE mesh_ground.cpp)
throng_add_simd_sources(throng_navmesh follow_kernels.cpp)
throng_add_heap_sources(throng_navmesh navigator_store.cpp)
