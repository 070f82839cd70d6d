target_sources(throng_navmesh PRIVATE a_star.cpp tolls.cpp funnel.cpp sight.cpp surface.cpp wander.cpp way_out.cpp)
throng_add_heap_sources(throng_navmesh
  baked_graph.cpp facets.cpp filtered_view.cpp nav_graph.cpp near_walls.cpp regions.cpp tile_data.cpp)
