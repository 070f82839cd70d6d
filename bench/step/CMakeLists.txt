if(NOT TARGET throng_scene OR NOT TARGET throng::detour_crowd)
  return()
endif()

add_library(throng_baseline STATIC detour_crowd.cpp sample_scenes.cpp)
throng_use_internals(throng_baseline)
target_link_libraries(throng_baseline
  PUBLIC throng_scene
  PRIVATE throng::detour_crowd)

throng_add_benchmark(step scenes_bench.cpp rollback_bench.cpp LIBRARIES throng_baseline)
