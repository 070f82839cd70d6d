target_sources(throng_kernel PRIVATE perception.cpp)
