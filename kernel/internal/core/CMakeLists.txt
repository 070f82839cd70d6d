target_sources(throng_kernel PRIVATE core.cpp)
