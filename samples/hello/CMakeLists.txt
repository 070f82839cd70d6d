add_executable(hello hello.cpp)
throng_set_options(hello)
target_link_libraries(hello PRIVATE throng::navmesh)
