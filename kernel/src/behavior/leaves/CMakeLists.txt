target_sources(throng_kernel PRIVATE positioning.cpp pursuing.cpp sensing.cpp table.cpp walking.cpp)
