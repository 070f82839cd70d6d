throng_add_test(crowd field_test.cpp scenes_test.cpp LIBRARIES throng_scene)
