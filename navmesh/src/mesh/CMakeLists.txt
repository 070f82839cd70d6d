throng_add_heap_sources(throng_runtime convex.cpp surface.cpp tile_draft.cpp)
