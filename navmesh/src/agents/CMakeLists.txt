target_sources(throng_runtime PRIVATE
  bypass.cpp corridors.cpp delays.cpp lanes.cpp link_traffic.cpp local_boundary.cpp mesh_ground.cpp mesh_navigator.cpp
  moves.cpp navigator_changes.cpp navigator_sight.cpp passages.cpp planner.cpp planner_crowds.cpp planner_hordes.cpp
  planner_routes.cpp route_repair.cpp routes.cpp siege.cpp steer_target.cpp)
throng_add_simd_sources(throng_runtime wall_kernels.cpp AVX512 follow_kernels.cpp)
throng_add_heap_sources(throng_runtime navigator_store.cpp)
