target_sources(throng_navmesh PRIVATE chart.cpp funnel.cpp ground.cpp nav_query.cpp patch.cpp regions.cpp sight.cpp
  surface.cpp wander.cpp)
throng_use_heap(throng_navmesh chart.cpp ground.cpp nav_query.cpp patch.cpp regions.cpp)
