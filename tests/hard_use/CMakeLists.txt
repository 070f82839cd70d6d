# An object library, so that the sanitizers' settings are always linked.
add_library(throng_depot OBJECT depot.cpp sanitizer_settings.cpp)
throng_use_internals(throng_depot)
target_compile_options(throng_depot PRIVATE ${quick_compile})
target_link_libraries(throng_depot PUBLIC throng::throng)

throng_add_test(hard_use random_calls.cpp hard_use_test.cpp new_process_test.cpp LIBRARIES throng_depot)
if(THRONG_SANITIZERS)
  # Optimised, the assertions take longer to compile than they do to run.
  target_compile_options(test_hard_use PRIVATE -O0)
endif()

# The thread sanitizer does not let a program replace operator new.
if(THRONG_EXCEPTIONS AND NOT THRONG_SANITIZERS MATCHES "thread")
  find_package(pugixml REQUIRED)
  target_sources(test_hard_use PRIVATE failing_heap.cpp heap_test.cpp)
  target_link_libraries(test_hard_use PRIVATE throng::import pugixml::pugixml)
endif()

if(THRONG_EXCEPTIONS AND NOT THRONG_UNITY)
  foreach(library kernel runtime)
    add_test(NAME hard_use.OnlyListedSourcesUseTheHeap.${library}
      COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:throng_${library}>"
        "-DHEAP_SOURCES=$<TARGET_PROPERTY:throng_${library},THRONG_HEAP_SOURCES>"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/check_heap_symbols.cmake)
  endforeach()
endif()
