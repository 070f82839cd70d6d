# The targets of upstream's package, from Recast 1.6 on.
foreach(part Recast Detour)
  add_library(RecastNavigation::${part} UNKNOWN IMPORTED)
  set_target_properties(RecastNavigation::${part} PROPERTIES
    IMPORTED_LOCATION ${RECAST}/lib/lib${part}.so
    INTERFACE_INCLUDE_DIRECTORIES ${RECAST}/include
    INTERFACE_COMPILE_DEFINITIONS MOCK_package)
endforeach()
