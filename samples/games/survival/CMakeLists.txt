# The game is one of the scenes' rules. Only its evolution needs throng::evolution.
target_sources(throng_scene PRIVATE leaves.cpp player.cpp survival.cpp)

if(TARGET throng::evolution)
  find_package(nlohmann_json REQUIRED)
  add_library(throng_survival STATIC arena.cpp chart.cpp config.cpp results.cpp scene_copy.cpp)
  throng_set_options(throng_survival)
  # It runs a few times, and optimising the JSON library takes long.
  set_source_files_properties(scene_copy.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
  target_link_libraries(throng_survival PUBLIC throng_scene throng::evolution PRIVATE nlohmann_json::nlohmann_json)
endif()
