target_sources(throng_kernel PRIVATE dispatch.cpp)
