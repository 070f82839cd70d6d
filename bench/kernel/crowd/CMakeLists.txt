if(TARGET throng_baseline)
  throng_add_benchmark(crowd door_bench.cpp pile_bench.cpp LIBRARIES throng_baseline)
endif()
