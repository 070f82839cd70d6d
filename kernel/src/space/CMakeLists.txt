target_sources(throng_kernel PRIVATE agent_grid.cpp census.cpp)
throng_add_simd_sources(throng_kernel AVX512 grid_kernels.cpp)
