# An object library, so that the sanitizers' settings are always linked.
add_library(throng_depot OBJECT depot.cpp sanitizer_settings.cpp)
throng_use_internals(throng_depot)
target_compile_options(throng_depot PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(throng_depot PUBLIC throng::throng)

throng_add_test(hard_use random_calls.cpp hard_use_test.cpp LIBRARIES throng_depot)
if(THRONG_SANITIZERS)
  # Optimised, the assertions take longer to compile than they do to run.
  target_compile_options(test_hard_use PRIVATE -O0)
endif()
