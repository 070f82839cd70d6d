find_package(nlohmann_json REQUIRED)

add_library(throng_scene STATIC json.cpp json_tree.cpp text.cpp)
throng_set_options(throng_scene)
target_include_directories(throng_scene PUBLIC ${PROJECT_SOURCE_DIR}/samples)
target_link_libraries(throng_scene PUBLIC throng::kernel PRIVATE nlohmann_json::nlohmann_json)
