throng_add_test(kernel
  base/base_test.cpp base/page_pool_test.cpp congestion/congestion_test.cpp
  crowd/movement_test.cpp crowd/neighbor_test.cpp crowd/dodge_test.cpp crowd/sleep_test.cpp
  world/snapshot_test.cpp world/tier_test.cpp world/world_test.cpp ${malloc_counter}
  LIBRARIES throng::kernel)

get_property(avx_objects GLOBAL PROPERTY THRONG_AVX_OBJECTS)
if(avx_objects AND NOT WIN32)
  add_test(NAME kernel.AvxCodeStaysInItsNamespace
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJDUMP=${CMAKE_OBJDUMP} "-DOBJECTS=${avx_objects}"
      -P ${CMAKE_CURRENT_SOURCE_DIR}/simd/check_avx_symbols.cmake)
endif()

add_subdirectory(perception)
if(THRONG_AUTHORING)
  add_subdirectory(behavior)
endif()
if(TARGET throng::evolution)
  add_subdirectory(evolution)
endif()
if(THRONG_SAMPLES)
  throng_add_test(crowd crowd/field_test.cpp crowd/scenes_test.cpp LIBRARIES throng_scene)
  add_subdirectory(testing)
endif()
