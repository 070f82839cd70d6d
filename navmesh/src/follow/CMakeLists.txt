target_sources(throng_navmesh PRIVATE aim.cpp link_traffic.cpp mesh_navigator.cpp moves.cpp navigation.cpp
  navigator_store.cpp walls.cpp)
throng_add_simd_sources(throng_navmesh kernels.cpp)
throng_use_heap(throng_navmesh navigation.cpp navigator_store.cpp)
