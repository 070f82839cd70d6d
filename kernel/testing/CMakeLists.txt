throng_add_library(testing mind_monitors.cpp movement_monitors.cpp rig.cpp verdict.cpp walk.cpp watch.cpp)
target_link_libraries(throng_testing PRIVATE $<BUILD_INTERFACE:throng_internal>)
target_link_libraries(throng_testing PUBLIC throng::kernel throng::authoring)
