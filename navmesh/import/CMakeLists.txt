find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(Iconv REQUIRED)
find_package(meshoptimizer QUIET)
find_package(draco QUIET)

throng_add_library(import
  src/gltf/buffers.cpp src/gltf/document.cpp src/gltf/json_value.cpp src/gltf/primitive.cpp src/gltf/scene.cpp
  src/ear_clipping.cpp src/grid_map.cpp src/import.cpp src/obj.cpp src/text_lines.cpp src/c/c_import.cpp)
target_include_directories(throng_import PRIVATE src)
target_link_libraries(throng_import
  PUBLIC throng::navmesh
  PRIVATE $<BUILD_INTERFACE:throng_internal> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> TinyGLTF::TinyGLTF Iconv::Iconv)
# The glTF reader and its JSON parser throw, whatever THRONG_EXCEPTIONS says.
target_compile_options(throng_import PRIVATE ${THRONG_EXCEPTION_FLAGS})
set_source_files_properties(src/c/c_import.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/navmesh/src)

if(meshoptimizer_FOUND)
  target_sources(throng_import PRIVATE src/gltf/meshopt.cpp)
  target_link_libraries(throng_import PRIVATE meshoptimizer::meshoptimizer)
endif()
if(draco_FOUND)
  target_sources(throng_import PRIVATE src/gltf/draco.cpp)
  target_link_libraries(throng_import PRIVATE draco::draco)
endif()
target_compile_definitions(throng_import PRIVATE
  THRONG_HAS_MESHOPT=$<BOOL:${meshoptimizer_FOUND}> THRONG_HAS_DRACO=$<BOOL:${draco_FOUND}>)
