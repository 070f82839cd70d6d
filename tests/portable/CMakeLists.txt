throng_add_test(portable pinned_hash_test.cpp LIBRARIES throng::kernel)
