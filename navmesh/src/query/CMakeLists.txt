target_sources(throng_runtime PRIVATE
  a_star.cpp destination.cpp funnel.cpp sight.cpp surface.cpp tolls.cpp wander.cpp way_out.cpp waypoint.cpp)
throng_add_heap_sources(throng_runtime
  baked_graph.cpp coarse_search.cpp components.cpp edge_ring.cpp facets.cpp filtered_view.cpp landmarks.cpp nav_graph.cpp
  near_walls.cpp reachability.cpp regions.cpp tile_data.cpp)
