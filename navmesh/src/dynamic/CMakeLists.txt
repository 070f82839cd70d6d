throng_add_heap_sources(throng_navmesh
  dynamic_navmesh.cpp dynamic_navmesh_store.cpp dynamic_tiles.cpp filter_table.cpp filtered_views.cpp link_table.cpp
  obstacle_table.cpp renumbering.cpp transaction.cpp)
