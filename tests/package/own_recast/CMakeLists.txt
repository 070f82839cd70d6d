cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES CXX)

# The package is on offer both ways: the host's own targets must win over it.
list(APPEND CMAKE_PREFIX_PATH ${RECAST})
if(WAY STREQUAL "targets")
  foreach(part Recast Detour)
    add_library(${part} INTERFACE)
    target_include_directories(${part} INTERFACE ${RECAST}/include)
    target_compile_definitions(${part} INTERFACE MOCK_targets)
    target_link_libraries(${part} INTERFACE ${RECAST}/lib/lib${part}.so)
  endforeach()
endif()

if(CHECKOUT)
  add_subdirectory(${CHECKOUT} throng)
else()
  find_package(Throng REQUIRED COMPONENTS navmesh)
endif()

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE throng::navmesh)
