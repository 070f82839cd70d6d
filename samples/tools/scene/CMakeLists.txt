find_package(nlohmann_json REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

add_library(throng_scene STATIC
  bake_picture.cpp bake_text.cpp storeys.cpp
  canvas.cpp checks.cpp figures.cpp floor.cpp json.cpp json_tree.cpp judge.cpp level.cpp picture.cpp places.cpp
  plot.cpp queries.cpp report.cpp scene.cpp scene_file.cpp simulation.cpp tables.cpp text.cpp trace.cpp)
throng_set_options(throng_scene)
target_include_directories(throng_scene PUBLIC ${PROJECT_SOURCE_DIR}/samples/tools ${PROJECT_SOURCE_DIR}/samples/games)
target_link_libraries(throng_scene
  PUBLIC throng::throng throng::import throng::testing
  PRIVATE nlohmann_json::nlohmann_json ${STB_LIBRARY})
