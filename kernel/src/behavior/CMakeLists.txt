target_sources(throng_kernel PRIVATE minds.cpp)
add_subdirectory(leaves)
