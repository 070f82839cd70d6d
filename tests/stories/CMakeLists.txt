throng_add_test(leaves knowing_leaves_test.cpp slow_minds_test.cpp walking_leaves_test.cpp LIBRARIES throng::throng)
throng_add_test(stories asteroids_test.cpp firefight_test.cpp guards_test.cpp happenings_test.cpp
  sentries_test.cpp LIBRARIES throng_scene)
