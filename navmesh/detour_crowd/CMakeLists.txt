throng_add_library(detour_crowd src/agent_records.cpp src/detour_crowd.cpp src/mesh_mirror.cpp src/update.cpp)
target_include_directories(throng_detour_crowd PRIVATE src ${PROJECT_SOURCE_DIR}/navmesh/src)
throng_set_runtime_options(throng_detour_crowd)
target_compile_options(throng_detour_crowd PRIVATE $<$<BOOL:${THRONG_EXCEPTIONS}>:${THRONG_EXCEPTION_FLAGS}>)
# Its header has Detour's own structs, whose members Detour's libraries define.
target_link_libraries(throng_detour_crowd
  PUBLIC throng::navmesh RecastNavigation::DetourCrowd RecastNavigation::Detour
  PRIVATE $<BUILD_INTERFACE:throng_internal>)
