if(TARGET throng::authoring)
  throng_add_benchmark(behavior tree_bench.cpp virtual_tree.cpp LIBRARIES throng::authoring)
endif()
