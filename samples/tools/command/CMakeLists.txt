find_package(CLI11 REQUIRED)

add_executable(throng_command
  bake.cpp
  check.cpp
  compile.cpp
  inputs.cpp
  main.cpp
  options.cpp
  path.cpp
  run.cpp
  tick.cpp
  tree_input.cpp
  view.cpp
  wander.cpp)
throng_set_options(throng_command)
set_target_properties(throng_command PROPERTIES OUTPUT_NAME throng)
# Parsing arguments takes no time, but optimising CLI11 takes a lot.
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS THRONG_VERSION="${PROJECT_VERSION}")
target_link_libraries(throng_command PRIVATE throng_scene throng::tbb CLI11::CLI11)

if(TARGET throng_survival)
  target_sources(throng_command PRIVATE evolve.cpp)
  target_link_libraries(throng_command PRIVATE throng_survival)
  set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS THRONG_HAS_EVOLUTION)
endif()
