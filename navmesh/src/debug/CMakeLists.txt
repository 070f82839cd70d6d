target_sources(throng_navmesh PRIVATE nav_draw.cpp)
