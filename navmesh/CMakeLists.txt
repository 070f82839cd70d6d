throng_add_library(navmesh)
throng_set_runtime_options(throng_navmesh)
target_include_directories(throng_navmesh PRIVATE src ${PROJECT_SOURCE_DIR}/kernel/src)
target_link_libraries(throng_navmesh PUBLIC throng::kernel PRIVATE RecastNavigation::Detour)

foreach(room bake report mesh query plan follow debug c)
  add_subdirectory(src/${room})
endforeach()

if(THRONG_IMPORT)
  add_subdirectory(import)
endif()
