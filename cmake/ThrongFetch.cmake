# THRONG_FETCH_DEPENDENCIES: downloads pinned releases of what the options in use need and the host has not defined.

include(FetchContent)

function(throng_fetch name repository tag)
  # Only their libraries, static, and fit to go into a shared one.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  foreach(option BUILD_SHARED_LIBS RECASTNAVIGATION_DEMO RECASTNAVIGATION_TESTS RECASTNAVIGATION_EXAMPLES)
    set(${option} OFF)
  endforeach()
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
  FetchContent_MakeAvailable(${name})
endfunction()

if(NOT TARGET xsimd)
  throng_fetch(xsimd xtensor-stack/xsimd 14.2.0)
endif()
if(THRONG_NAVMESH AND THRONG_DETOUR AND NOT TARGET RecastNavigation::Detour AND NOT TARGET Detour)
  throng_fetch(recastnavigation recastnavigation/recastnavigation v1.6.0)
endif()
if(THRONG_AUTHORING AND NOT TARGET pugixml::pugixml)
  throng_fetch(pugixml zeux/pugixml v1.13)
endif()
