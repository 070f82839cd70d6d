throng_add_test(samples
  command_test.cpp figures_test.cpp scene_test.cpp ../support/malloc_counter.cpp
  LIBRARIES throng_scene ${STB_LIBRARY})
target_compile_definitions(test_samples PRIVATE THRONG_COMMAND="$<TARGET_FILE:throng_command>")
add_dependencies(test_samples throng_command)

add_test(NAME samples.Hello COMMAND hello)
