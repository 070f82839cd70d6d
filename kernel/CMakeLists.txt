throng_add_library(kernel)
throng_set_runtime_options(throng_kernel)
target_include_directories(throng_kernel PRIVATE src)

foreach(room base simd jobs agents space crowd perception behavior world)
  add_subdirectory(src/${room})
endforeach()

if(THRONG_TBB)
  add_subdirectory(tbb)
endif()
if(THRONG_AUTHORING)
  add_subdirectory(authoring)
endif()
