# Builds everything with Clang's -fsanitize=${THRONG_SANITIZERS}; see the presets asan, tsan and fuzz.

# vptr needs RTTI, which the libraries are built without.
add_compile_options(-fsanitize=${THRONG_SANITIZERS} -fno-sanitize=vptr,function -fno-omit-frame-pointer)
add_link_options(-fsanitize=${THRONG_SANITIZERS} -fno-sanitize=vptr,function)

# Only to shorten the build, much of which goes into reading these headers.
function(throng_precompile_standard_headers)
  foreach(library throng_kernel throng_navmesh throng_authoring)
    if(NOT TARGET ${library})
      continue()
    endif()
    target_precompile_headers(${library} PRIVATE
      <algorithm> <atomic> <cmath> <functional> <map> <memory> <optional> <span> <string> <vector>)
  endforeach()
endfunction()
cmake_language(DEFER CALL throng_precompile_standard_headers)
