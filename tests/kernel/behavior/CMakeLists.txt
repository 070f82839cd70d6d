throng_add_test(behavior
  minds_test.cpp node_test.cpp random_tree_test.cpp reference_tree.cpp state_machine_test.cpp stored_test.cpp
  ../authoring/authoring_test.cpp ../authoring/script_test.cpp ${malloc_counter}
  LIBRARIES throng::authoring)

if(THRONG_SAMPLES)
  throng_add_test(leaves leaves/knowing_leaves_test.cpp leaves/own_leaves_test.cpp leaves/position_query_test.cpp
    leaves/slow_minds_test.cpp leaves/walking_leaves_test.cpp ${malloc_counter}
    LIBRARIES throng::throng)
endif()
