target_sources(throng_kernel PRIVATE pursuing.cpp sensing.cpp table.cpp walking.cpp)
