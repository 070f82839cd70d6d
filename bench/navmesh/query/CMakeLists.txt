if(TARGET throng_scene)
  throng_add_benchmark(paths paths_bench.cpp queries_bench.cpp streaming_bench.cpp LIBRARIES throng_scene RecastNavigation::Detour)
endif()
