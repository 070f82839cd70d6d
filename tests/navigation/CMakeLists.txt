throng_add_test(navigation
  change_test.cpp displacement_test.cpp follow_test.cpp levels.cpp link_test.cpp order_test.cpp planner_test.cpp
  query_test.cpp sight_test.cpp slope_test.cpp store_test.cpp surface_test.cpp ../support/malloc_counter.cpp
  LIBRARIES throng::navmesh throng::import RecastNavigation::Detour)
