throng_add_heap_sources(throng_navmesh convex.cpp surface.cpp tile_draft.cpp)
