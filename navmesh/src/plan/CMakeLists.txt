target_sources(throng_navmesh PRIVATE atlas.cpp atlas_store.cpp corridors.cpp planner.cpp planner_routes.cpp
  route_tables.cpp routes.cpp search.cpp)
throng_use_heap(throng_navmesh atlas.cpp atlas_store.cpp route_tables.cpp)
