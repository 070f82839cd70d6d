find_package(TinyGLTF REQUIRED)
find_package(Iconv REQUIRED)

throng_add_library(import
  src/gltf.cpp src/grid_map.cpp src/import.cpp src/obj.cpp src/text_lines.cpp src/c/c_import.cpp)
target_link_libraries(throng_import PRIVATE $<BUILD_INTERFACE:throng_internal>)
target_link_libraries(throng_import PUBLIC throng::navmesh PRIVATE TinyGLTF::TinyGLTF Iconv::Iconv)
# tinygltf throws, whatever THRONG_EXCEPTIONS says.
target_compile_options(throng_import PRIVATE -fexceptions)
set_source_files_properties(src/c/c_import.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/navmesh/src)
