find_package(nlohmann_json REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

add_library(throng_scene STATIC
  bake_picture.cpp bake_text.cpp storeys.cpp
  canvas.cpp monitors.cpp metrics.cpp floor.cpp json.cpp json_tree.cpp metrics_recorder.cpp level.cpp picture.cpp point_sampler.cpp
  plot.cpp scen_file.cpp report.cpp scene.cpp scene_file.cpp simulation.cpp csv.cpp text.cpp town.cpp trace.cpp)
throng_set_options(throng_scene)
target_include_directories(throng_scene PUBLIC ${PROJECT_SOURCE_DIR}/samples/tools ${PROJECT_SOURCE_DIR}/samples/games)
target_link_libraries(throng_scene
  PUBLIC throng::throng throng::import throng::testing
  PRIVATE nlohmann_json::nlohmann_json ${STB_LIBRARY})
