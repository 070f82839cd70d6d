throng_add_test(testing debug_draw_test.cpp harness_test.cpp monitor_test.cpp
  LIBRARIES throng::testing throng::navmesh)

include(tutorial.cmake)
