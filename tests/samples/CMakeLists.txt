throng_add_test(samples
  engines/axes_test.cpp tools/command/command_test.cpp tools/scene/figures_test.cpp tools/scene/scene_test.cpp
  tools/scene/spatial_hash_test.cpp ${malloc_counter}
  LIBRARIES throng_scene ${STB_LIBRARY})
target_compile_definitions(test_samples PRIVATE THRONG_COMMAND="$<TARGET_FILE:throng_command>")
add_dependencies(test_samples throng_command)

add_test(NAME samples.CompileAndTick
  COMMAND ${CMAKE_COMMAND} -DTHRONG=$<TARGET_FILE:throng_command> -DWORK=${CMAKE_CURRENT_BINARY_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/tools/command/commands.cmake)
add_test(NAME samples.Hello COMMAND hello)

add_subdirectory(games)
add_subdirectory(tools/viewer)
