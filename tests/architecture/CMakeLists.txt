throng_add_test(architecture include_graph_test.cpp LIBRARIES throng::kernel)
