throng_add_c_api(throng_navmesh c_navigation.cpp c_navmesh.cpp c_query.cpp)
