target_sources(throng_navmesh PRIVATE mesh.cpp)
