# All of the kernel that our other libraries may see. It is not installed.
add_library(throng_internal INTERFACE)
target_include_directories(throng_internal INTERFACE .)
target_link_libraries(throng_kernel PRIVATE $<BUILD_INTERFACE:throng_internal>)

foreach(room base simd jobs agents congestion core bytecode)
  add_subdirectory(${room})
endforeach()
