target_sources(throng_kernel PRIVATE arena.cpp file.cpp names.cpp status.cpp stream.cpp)
