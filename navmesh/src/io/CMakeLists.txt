throng_add_heap_sources(throng_navmesh detour_file.cpp from_detour.cpp navmesh_file.cpp retile.cpp slivers.cpp to_detour.cpp)
