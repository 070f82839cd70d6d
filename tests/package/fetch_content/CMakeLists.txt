cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(throng GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(throng)

if(NOT TARGET throng::throng OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "Throng must give throng::throng, and leave the build type alone")
endif()

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE throng::navmesh)

# Only to shorten the test: most of an unoptimised build goes into reading these headers.
foreach(library throng_kernel throng_navmesh)
  target_precompile_headers(${library} PRIVATE
    <algorithm> <atomic> <cmath> <functional> <memory> <string> <vector> <throng/world.hpp>)
endforeach()
foreach(isa sse2 avx2 neon)
  if(TARGET throng_kernel_crowd_${isa})
    target_precompile_headers(throng_kernel_crowd_${isa} PRIVATE <xsimd/xsimd.hpp> <throng/world.hpp>)
    foreach(objects kernel_space kernel_perception kernel_behavior navmesh_agents)
      target_precompile_headers(throng_${objects}_${isa} REUSE_FROM throng_kernel_crowd_${isa})
    endforeach()
  endif()
endforeach()
