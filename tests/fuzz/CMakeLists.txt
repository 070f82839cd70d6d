if(NOT TARGET throng_survival OR NOT TARGET throng_budget_suite)
  return()
endif()

add_library(throng_fuzzed_library OBJECT library_readers.cpp)
add_library(throng_fuzzed_samples OBJECT sample_readers.cpp)
target_link_libraries(throng_fuzzed_library PUBLIC throng::throng throng::import RecastNavigation::Detour)
target_link_libraries(throng_fuzzed_samples PUBLIC throng_survival throng_budget_suite GTest::gtest)

foreach(part library samples)
  throng_use_internals(throng_fuzzed_${part})
  target_compile_options(throng_fuzzed_${part} PRIVATE ${quick_compile})
  # Without libFuzzer, the entry points are only compiled.
  if(THRONG_SANITIZERS MATCHES "fuzzer")
    add_executable(fuzz_${part} fuzzer.cpp mutator.cpp)
    target_link_options(fuzz_${part} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${part} OBJECT EXCLUDE_FROM_ALL fuzzer.cpp mutator.cpp)
  endif()
  throng_use_internals(fuzz_${part})
  target_compile_definitions(fuzz_${part} PRIVATE THRONG_FUZZED_READERS=${part}_readers)
  target_link_libraries(fuzz_${part} PRIVATE throng_fuzzed_${part} throng_depot)
endforeach()

if(THRONG_SANITIZERS MATCHES "fuzzer")
  # Tracing it would only slow the fuzzers down.
  set_source_files_properties(mutator.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)
endif()

throng_add_test(fuzz replay_test.cpp LIBRARIES throng_fuzzed_library throng_fuzzed_samples throng_depot)
