if(NOT TARGET throng_baseline)
  return()
endif()

add_library(throng_budget_suite STATIC
  budget_file.cpp chart.cpp critical_path.cpp machine.cpp suite.cpp tables.cpp times.cpp verdict.cpp waits.cpp)
throng_use_internals(throng_budget_suite)
target_link_libraries(throng_budget_suite PUBLIC throng_baseline PRIVATE throng::tbb)

# Not bench_budget, since `./dev bench` runs all of that name, and this one is a gate.
add_executable(throng_budget main.cpp)
throng_use_internals(throng_budget)
target_link_libraries(throng_budget PRIVATE throng_budget_suite benchmark::benchmark)
