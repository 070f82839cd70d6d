target_sources(throng_navmesh PRIVATE chart.cpp facets.cpp funnel.cpp ground.cpp nav_query.cpp near_walls.cpp patch.cpp
  regions.cpp sight.cpp surface.cpp wander.cpp way_out.cpp)
throng_use_heap(throng_navmesh chart.cpp facets.cpp ground.cpp nav_query.cpp near_walls.cpp patch.cpp regions.cpp)
