target_sources(throng_kernel PRIVATE table.cpp)
