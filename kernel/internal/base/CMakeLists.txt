target_sources(throng_kernel PRIVATE arena.cpp default_allocator.cpp file.cpp names.cpp page_pool.cpp
  status.cpp stream.cpp)
throng_use_heap(throng_kernel file.cpp stream.cpp)
