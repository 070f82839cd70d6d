target_sources(throng_navmesh PRIVATE route_tables.cpp)
