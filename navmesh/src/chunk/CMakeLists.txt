throng_add_heap_sources(throng_navmesh chunk.cpp chunk_file.cpp)
