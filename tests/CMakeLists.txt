find_package(GTest REQUIRED)
include(GoogleTest)

# throng_add_test(<name> <sources>... LIBRARIES <targets>...) builds bin/test_<name>.
function(throng_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(test_${name} ${arg_UNPARSED_ARGUMENTS})
  throng_use_internals(test_${name})
  # The time goes into the libraries, so the tests themselves are built for a quick compile.
  target_compile_options(test_${name} PRIVATE $<$<CONFIG:Release>:-Og>)
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(kernel)
add_subdirectory(perception)
if(THRONG_AUTHORING)
  add_subdirectory(behavior)
endif()
if(TARGET throng::evolution)
  add_subdirectory(evolution)
endif()
if(THRONG_SAMPLES)
  foreach(room mesh navigation crowd samples stories testing viewer c_api package)
    add_subdirectory(${room})
  endforeach()
endif()
