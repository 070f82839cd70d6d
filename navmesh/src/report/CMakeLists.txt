throng_add_heap_sources(throng_runtime
  bake_report.cpp bvh.cpp gap_finder.cpp level_probe.cpp mesh_parts.cpp profile.cpp)
