find_package(TinyGLTF REQUIRED)

throng_add_library(import src/gltf.cpp src/grid_map.cpp src/import.cpp src/obj.cpp src/text_lines.cpp)
target_include_directories(throng_import PRIVATE ${PROJECT_SOURCE_DIR}/kernel/src)
target_link_libraries(throng_import PUBLIC throng::navmesh PRIVATE TinyGLTF::TinyGLTF)
