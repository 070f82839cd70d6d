throng_add_test(behavior
  authoring_test.cpp minds_test.cpp node_test.cpp random_tree_test.cpp reference_tree.cpp script_test.cpp
  state_machine_test.cpp stored_test.cpp ../support/malloc_counter.cpp
  LIBRARIES throng::authoring)

if(TARGET throng_command)
  add_test(NAME behavior.Commands
    COMMAND ${CMAKE_COMMAND} -DTHRONG=$<TARGET_FILE:throng_command> -DWORK=${CMAKE_CURRENT_BINARY_DIR}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/commands.cmake)
endif()
