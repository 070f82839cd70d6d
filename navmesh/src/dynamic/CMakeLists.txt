throng_add_heap_sources(throng_runtime
  chunk_library.cpp dynamic_navmesh.cpp dynamic_navmesh_store.cpp dynamic_tiles.cpp filter_table.cpp filtered_views.cpp
  ground_change.cpp link_table.cpp obstacle_table.cpp streamed_tiles.cpp transaction.cpp)
