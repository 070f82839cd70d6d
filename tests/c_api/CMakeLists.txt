throng_add_test(c_api boundary_test.cpp bulk_test.cpp debug_test.cpp minds_test.cpp navmesh_test.cpp
  senses_test.cpp world_test.cpp guard_leaves.c LIBRARIES throng::throng throng::import)
set_target_properties(test_c_api PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(test_c_api PRIVATE
  "$<$<COMPILE_LANGUAGE:C>:-pedantic-errors;-Wstrict-prototypes;-Wconversion>")

add_test(NAME c_api.Hello COMMAND hello_c)
