find_package(CLI11 REQUIRED)

# What the viewer's program shares with the command.
add_library(throng_command_line STATIC command_line.cpp inputs.cpp)
throng_set_options(throng_command_line)
target_link_libraries(throng_command_line PUBLIC throng_scene PRIVATE throng::tbb CLI11::CLI11)
# Parsing arguments takes no time, but optimising CLI11 takes a lot.
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS THRONG_VERSION="${PROJECT_VERSION}")

add_executable(throng_command
  bake.cpp check.cpp compile.cpp main.cpp path.cpp run.cpp tick.cpp tree_input.cpp wander.cpp)
throng_set_options(throng_command)
set_target_properties(throng_command PROPERTIES OUTPUT_NAME throng)
target_link_libraries(throng_command PRIVATE throng_command_line)

if(TARGET throng_survival)
  target_sources(throng_command PRIVATE evolve.cpp)
  target_link_libraries(throng_command PRIVATE throng_survival)
  set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS THRONG_HAS_EVOLUTION)
endif()
