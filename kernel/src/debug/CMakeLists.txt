target_sources(throng_kernel PRIVATE debug_draw.cpp)
