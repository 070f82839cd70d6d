if(TARGET throng_import)
  throng_add_benchmark(mesh mesh_bench.cpp LIBRARIES throng::import)
endif()
