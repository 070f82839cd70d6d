throng_add_heap_sources(throng_runtime detour_file.cpp from_detour.cpp navmesh_file.cpp retile.cpp slivers.cpp)
