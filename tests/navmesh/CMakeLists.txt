add_subdirectory(levels)

# Embree is the oracle of sight's tests and the peer of its benchmark. Both do without it.
add_library(throng_sight_rays INTERFACE)
target_link_libraries(throng_sight_rays INTERFACE throng_level_generator)
if(NOT CMAKE_CROSSCOMPILING)
  find_package(embree 3 QUIET)
endif()
if(embree_FOUND)
  target_link_libraries(throng_sight_rays INTERFACE embree)
  target_compile_definitions(throng_sight_rays INTERFACE THRONG_EMBREE)
endif()
throng_add_test(sight sight/level_sight_test.cpp LIBRARIES throng_sight_rays)

throng_add_test(mesh bake/bake_test.cpp bake/walkable_test.cpp carve/carve_test.cpp io/file_test.cpp mesh/mesh_checks.cpp
  LIBRARIES throng_level_generator)
throng_add_test(navigation
  agents/displacement_test.cpp agents/distant_test.cpp agents/follow_test.cpp agents/order_test.cpp
  agents/planner_test.cpp agents/repair_test.cpp agents/slope_test.cpp agents/traffic_test.cpp agents/wall_kernels_test.cpp
  dynamic/change_test.cpp dynamic/link_test.cpp dynamic/store_test.cpp dynamic/stream_test.cpp
  query/query_test.cpp query/sight_test.cpp fixtures.cpp ${malloc_counter}
  LIBRARIES throng_level_generator)

# The cross builds have neither.
if(THRONG_DETOUR AND THRONG_IMPORT)
  target_sources(test_mesh PRIVATE
    import/gltf_test.cpp import/import_test.cpp import/obj_test.cpp io/detour_test.cpp io/recast_bakes_test.cpp)
  target_sources(test_navigation PRIVATE query/surface_test.cpp)
  target_link_libraries(test_mesh PRIVATE RecastNavigation::Detour)
  target_link_libraries(test_navigation PRIVATE RecastNavigation::Detour)
  throng_add_test(bake_report report/bake_report_test.cpp LIBRARIES throng_level_generator)
endif()

if(TARGET tile_cache_level AND TARGET throng_baseline)
  throng_add_test(detour_crowd detour_crowd/both_crowds_test.cpp detour_crowd/stand_in_test.cpp
    LIBRARIES throng::detour_crowd tile_cache_level throng_baseline throng_level_generator)
  add_test(NAME detour_crowd.Sample COMMAND detour_crowd)
endif()
