# Provides RecastNavigation::Recast, ::Detour, ::DetourTileCache and ::DetourCrowd from the host's
# own targets, from upstream's CMake package, or from plain libraries (Debian ships no package file).

if(NOT TARGET RecastNavigation::Detour AND NOT TARGET Detour)
  find_package(recastnavigation CONFIG QUIET)
endif()

set(_recast_required)
foreach(part Recast Detour DetourTileCache DetourCrowd)
  if(TARGET RecastNavigation::${part})
    continue()
  endif()
  if(TARGET ${part})
    add_library(RecastNavigation::${part} INTERFACE IMPORTED)
    set_target_properties(RecastNavigation::${part} PROPERTIES INTERFACE_LINK_LIBRARIES ${part})
    continue()
  endif()
  find_path(Recast_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
  find_library(Recast_${part}_LIBRARY ${part})
  if(part MATCHES "^(Recast|Detour)$")
    list(APPEND _recast_required Recast_INCLUDE_DIR Recast_${part}_LIBRARY)
  endif()
  if(Recast_INCLUDE_DIR AND Recast_${part}_LIBRARY)
    add_library(RecastNavigation::${part} UNKNOWN IMPORTED)
    set_target_properties(RecastNavigation::${part} PROPERTIES
      IMPORTED_LOCATION ${Recast_${part}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${Recast_INCLUDE_DIR})
  endif()
endforeach()

if(_recast_required)
  include(FindPackageHandleStandardArgs)
  find_package_handle_standard_args(Recast REQUIRED_VARS ${_recast_required}
    REASON_FAILURE_MESSAGE "Install Recast and Detour (Debian: librecast-dev).")
else()
  set(Recast_FOUND TRUE)
endif()
