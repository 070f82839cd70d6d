find_package(benchmark REQUIRED)

# throng_add_benchmark(<name> <sources>... LIBRARIES <targets>...) builds bin/bench_<name>.
function(throng_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(bench_${name} ${arg_UNPARSED_ARGUMENTS})
  throng_use_internals(bench_${name})
  target_link_libraries(bench_${name} PRIVATE ${arg_LIBRARIES} benchmark::benchmark_main)
endfunction()

foreach(folder step budget kernel/behavior kernel/crowd kernel/evolution kernel/perception navmesh/bake navmesh/query
    navmesh/sight)
  add_subdirectory(${folder})
endforeach()
