target_sources(throng_kernel PRIVATE agent_grid.cpp census.cpp)
throng_add_simd_sources(throng_kernel grid_kernels.cpp)
