if(NOT TARGET throng_survival)
  return()
endif()

throng_add_benchmark(evolution duel_bench.cpp LIBRARIES throng_survival)

# Minutes of searching, so it is not among the benchmarks that run together.
add_executable(evolution_experiments experiments.cpp)
throng_use_internals(evolution_experiments)
target_link_libraries(evolution_experiments PRIVATE throng_survival)
