throng_add_test(evolution operators_test.cpp search_test.cpp LIBRARIES throng::evolution)
