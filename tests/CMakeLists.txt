set(THRONG_GTEST_SOURCES "" CACHE PATH "Build GoogleTest from this folder, as a cross build must")
if(THRONG_GTEST_SOURCES)
  set(BUILD_GMOCK OFF CACHE BOOL "")
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(${THRONG_GTEST_SOURCES} googletest EXCLUDE_FROM_ALL)
  target_compile_options(gtest PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
else()
  find_package(GTest REQUIRED)
  if(THRONG_PRECOMPILE)
    set_target_properties(GTest::gtest PROPERTIES IMPORTED_GLOBAL ON)
  endif()
endif()
include(GoogleTest)

# The time goes into the libraries, so the tests themselves are built for a quick compile.
if(NOT MSVC)
  set(quick_compile $<$<CONFIG:Release>:-Og>)
endif()

# throng_add_test(<name> <sources>... LIBRARIES <targets>...) builds bin/test_<name>.
function(throng_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(test_${name} ${arg_UNPARSED_ARGUMENTS})
  throng_use_internals(test_${name})
  target_compile_options(test_${name} PRIVATE ${quick_compile})
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

set(malloc_counter ${CMAKE_CURRENT_SOURCE_DIR}/support/malloc_counter.cpp)

# kernel, navmesh, samples and bench mirror the folders that they test. The others test the whole product.
add_subdirectory(kernel)
if(THRONG_NAVMESH)
  add_subdirectory(navmesh)
  add_subdirectory(portable)
endif()
if(THRONG_SAMPLES)
  foreach(folder architecture samples bench/budget c_api hard_use fuzz package)
    add_subdirectory(${folder})
  endforeach()
endif()
