throng_add_heap_sources(throng_runtime chunk.cpp chunk_file.cpp)
