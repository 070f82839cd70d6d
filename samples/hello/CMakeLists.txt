add_executable(hello hello.cpp)
throng_set_options(hello)
target_link_libraries(hello PRIVATE throng::navmesh)

add_executable(hello_c hello.c)
throng_set_options(hello_c)
set_target_properties(hello_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(hello_c PRIVATE throng::navmesh)
