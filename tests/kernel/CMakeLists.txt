throng_add_test(kernel
  base_test.cpp movement_test.cpp neighbor_test.cpp page_pool_test.cpp sleep_test.cpp snapshot_test.cpp
  tier_test.cpp world_test.cpp ../support/malloc_counter.cpp
  LIBRARIES throng::kernel)

get_property(avx2_objects GLOBAL PROPERTY THRONG_AVX2_OBJECTS)
if(avx2_objects AND NOT WIN32)
  add_test(NAME kernel.Avx2CodeStaysInItsNamespace
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJDUMP=${CMAKE_OBJDUMP} "-DOBJECTS=${avx2_objects}"
      -P ${CMAKE_CURRENT_SOURCE_DIR}/check_avx2_symbols.cmake)
endif()
