# The C# itself is built by run.sh.
add_executable(guards_twin Guards/twin.cpp)
throng_set_options(guards_twin)
target_link_libraries(guards_twin PRIVATE throng::runtime throng::authoring)
