cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES CXX)

set(THRONG_UNITY ON CACHE BOOL "Only to shorten the test")
include(FetchContent)
FetchContent_Declare(throng GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(throng)

if(NOT TARGET throng::throng OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "Throng must give throng::throng, and leave the build type alone")
endif()

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE throng::navmesh)
