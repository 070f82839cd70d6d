# How every Throng target is compiled. All flags are private: none reaches a user's code.

include(ThrongFlags)

function(throng_set_options target)
  set_property(GLOBAL APPEND PROPERTY THRONG_TARGETS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  target_compile_options(${target} PRIVATE ${THRONG_FLAGS})
  if(THRONG_DEMO_ONLY AND target MATCHES "^throng_(authoring|testing|import|scene|command)")
    # These run outside the step, and this halves their compile time. GCC's warnings are less sure at -Og.
    target_compile_options(${target} PRIVATE -Og -Wno-error)
  endif()
endfunction()

# For code that runs inside an engine.
function(throng_set_runtime_options target)
  target_compile_options(${target} PRIVATE ${THRONG_RUNTIME_FLAGS})
endfunction()

# Adds the static library throng::<name>, whose public headers are in ./include. It is installed, so
# it may link only other such libraries and the imported targets of packages (see ThrongPackage.cmake).
function(throng_add_library name)
  add_library(throng_${name} STATIC ${ARGN})
  add_library(throng::${name} ALIAS throng_${name})
  throng_set_options(throng_${name})
  target_include_directories(throng_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  set_property(GLOBAL APPEND PROPERTY THRONG_LIBRARIES ${name})
endfunction()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(host_options COMPILE_OPTIONS)
if("${CMAKE_CXX_FLAGS};${CMAKE_CXX_FLAGS_${build_type}};${host_options}" MATCHES "-fno-exceptions|[-/]EHs-")
  set(THRONG_EXCEPTIONS OFF)
endif()
if(NOT THRONG_EXCEPTIONS)
  add_compile_definitions(THRONG_NO_EXCEPTIONS)
endif()

# Names those of a library's sources that use the C++ heap. They alone have exceptions, so that they can turn
# std::bad_alloc into a Status (see kernel/internal/base/heap_guard.hpp). A test checks that no other source does.
function(throng_use_heap target)
  if(NOT THRONG_EXCEPTIONS)
    return()
  endif()
  if(THRONG_UNITY)
    # A source with options of its own could not be compiled with the others.
    set_property(TARGET ${target} PROPERTY THRONG_USES_HEAP ON)
    return()
  endif()
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE sources)
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS ${THRONG_EXCEPTION_FLAGS})
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  set_property(TARGET ${target} APPEND PROPERTY THRONG_HEAP_SOURCES ${sources})
endfunction()

function(throng_add_heap_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  throng_use_heap(${target} ${ARGN})
endfunction()

# The first two name the target where it is not the host's processor. A universal macOS binary needs two builds.
if("${CMAKE_CXX_COMPILER_ARCHITECTURE_ID} ${CMAKE_OSX_ARCHITECTURES} ${CMAKE_SYSTEM_PROCESSOR}" MATCHES
   "^ *(aarch64|arm64|ARM64)")
  set(THRONG_ISAS scalar neon)
else()
  set(THRONG_ISAS scalar sse2 avx2 avx512)
endif()

# Compiles each source once per instruction set into the target (see kernel/internal/simd/lanes.hpp). For AVX-512,
# it compiles only those after the word AVX512.
function(throng_add_simd_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 listed "" "" AVX512)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  foreach(isa IN LISTS THRONG_ISAS)
    set(sources ${listed_AVX512})
    if(NOT isa STREQUAL "avx512")
      list(APPEND sources ${listed_UNPARSED_ARGUMENTS})
    endif()
    if(NOT sources)
      continue()
    endif()
    set(objects ${target}_${folder}_${isa})
    string(TOUPPER ${isa} upper)
    add_library(${objects} OBJECT ${sources})
    throng_set_options(${objects})
    throng_set_runtime_options(${objects})
    target_compile_definitions(${objects} PRIVATE THRONG_LANES_${upper})
    target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_link_libraries(${objects} PRIVATE xsimd)
    if(isa MATCHES "^avx")
      target_compile_options(${objects} PRIVATE ${THRONG_${upper}_FLAGS})
      set_property(GLOBAL APPEND PROPERTY THRONG_AVX_OBJECTS $<TARGET_OBJECTS:${objects}>)
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    set_property(TARGET ${target} APPEND PROPERTY THRONG_SIMD_OBJECTS $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

# For tests and benchmarks, which may include internal headers and each other's helpers.
function(throng_use_internals target)
  throng_set_options(${target})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernel/src ${PROJECT_SOURCE_DIR}/navmesh/src)
  target_link_libraries(${target} PRIVATE throng_internal)
  target_compile_definitions(${target} PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()
