target_sources(throng_navmesh PRIVATE nav_draw.cpp)
throng_add_heap_sources(throng_navmesh
  c_bake_report.cpp c_chunk.cpp c_navigation.cpp c_navmesh.cpp c_query.cpp nav_chunk.cpp nav_query.cpp navigation.cpp navmesh.cpp)
