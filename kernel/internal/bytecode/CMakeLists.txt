throng_add_heap_sources(throng_kernel literals.cpp program.cpp program_file.cpp verify.cpp)
