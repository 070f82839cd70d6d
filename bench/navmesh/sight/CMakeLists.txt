if(THRONG_TESTS AND TARGET throng_import)  # The tests have the levels.
  throng_add_benchmark(sight rays_bench.cpp LIBRARIES throng_sight_rays)
endif()
