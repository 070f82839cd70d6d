find_package(nlohmann_json REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

add_library(throng_scene STATIC
  canvas.cpp checks.cpp figures.cpp floor.cpp json.cpp json_tree.cpp judge.cpp level.cpp picture.cpp places.cpp
  queries.cpp report.cpp scene.cpp scene_file.cpp simulation.cpp tables.cpp text.cpp trace.cpp)
throng_set_options(throng_scene)
target_include_directories(throng_scene PUBLIC ${PROJECT_SOURCE_DIR}/samples ${PROJECT_SOURCE_DIR}/navmesh/import/include ${PROJECT_SOURCE_DIR}/kernel/authoring/include)
target_link_libraries(throng_scene
  PUBLIC throng::throng $<TARGET_NAME_IF_EXISTS:throng::import> throng::testing
  PRIVATE nlohmann_json::nlohmann_json ${STB_LIBRARY})
