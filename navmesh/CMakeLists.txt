throng_add_library(navmesh)
throng_set_runtime_options(throng_navmesh)
target_include_directories(throng_navmesh PRIVATE src)
target_link_libraries(throng_navmesh PUBLIC throng::kernel PRIVATE $<BUILD_INTERFACE:throng_internal> RecastNavigation::Detour)

foreach(room mesh bake report carve sight io query dynamic agents api)
  add_subdirectory(src/${room})
endforeach()

if(THRONG_IMPORT)
  add_subdirectory(import)
endif()
