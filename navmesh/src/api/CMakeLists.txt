target_sources(throng_runtime PRIVATE nav_draw.cpp)
throng_add_heap_sources(throng_runtime
  c_bake_report.cpp c_chunk.cpp c_nav_draw.cpp c_navigation.cpp c_navmesh.cpp c_query.cpp nav_chunk.cpp
  nav_query.cpp navigation.cpp navmesh.cpp)
