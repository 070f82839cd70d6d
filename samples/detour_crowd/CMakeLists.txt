# A project of its own: cmake -S samples/detour_crowd -B build/detour_crowd -DCMAKE_PREFIX_PATH=<where Throng is installed>
cmake_minimum_required(VERSION 3.22)
project(ThrongDetourCrowd LANGUAGES CXX)

if(NOT TARGET throng::detour_crowd)
  find_package(Throng REQUIRED COMPONENTS detour_crowd)
endif()

add_library(tile_cache_level STATIC tile_cache_level.cpp)
target_compile_features(tile_cache_level PUBLIC cxx_std_20)
target_link_libraries(tile_cache_level PUBLIC RecastNavigation::DetourTileCache RecastNavigation::Detour RecastNavigation::Recast)

add_executable(detour_crowd game.cpp)
target_link_libraries(detour_crowd PRIVATE tile_cache_level throng::detour_crowd)
