target_sources(throng_kernel PRIVATE jobs.cpp)
