# xsimd's headers suit any target, but the host's C library lies beside them in /usr/include. A cross
# build therefore sees them through a folder that holds nothing else.
get_property(throng_in_try_compile GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT throng_in_try_compile AND NOT TARGET xsimd)
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/host_xsimd)
  file(CREATE_LINK /usr/include/xsimd ${CMAKE_BINARY_DIR}/host_xsimd/xsimd SYMBOLIC)
  add_library(xsimd INTERFACE IMPORTED GLOBAL)
  target_include_directories(xsimd INTERFACE ${CMAKE_BINARY_DIR}/host_xsimd)
endif()
