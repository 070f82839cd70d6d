throng_add_test(portable layout_test.cpp pinned_hash_test.cpp utf8_path_test.cpp LIBRARIES throng::runtime)
# The layout of the whole C API is checked, whichever libraries are built.
target_include_directories(test_portable PRIVATE
  ${PROJECT_SOURCE_DIR}/kernel/authoring/include ${PROJECT_SOURCE_DIR}/navmesh/import/include)

add_executable(hello_runtime ${PROJECT_SOURCE_DIR}/samples/hello/hello.cpp)
throng_set_options(hello_runtime)
target_link_libraries(hello_runtime PRIVATE throng::runtime)
add_test(NAME portable.HelloOnAStoredNavMesh COMMAND hello_runtime ${PROJECT_SOURCE_DIR}/samples/hello/floor.navmesh)
set_tests_properties(portable.HelloOnAStoredNavMesh PROPERTIES PASS_REGULAR_EXPRESSION "^20 agents arrived")

add_custom_target(portable_checks DEPENDS test_portable hello_runtime)

if(TARGET throng::shared)
  add_executable(hello_shared ${PROJECT_SOURCE_DIR}/samples/hello/hello.c)
  target_link_libraries(hello_shared PRIVATE throng::shared)
  add_test(NAME portable.HelloOnTheSharedLibrary COMMAND hello_shared)
  add_dependencies(portable_checks hello_shared)
  if(NOT MSVC AND NOT APPLE)
    get_target_property(archives throng_shared LINK_LIBRARIES)
    list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>")
    add_test(NAME portable.TheSharedLibraryExportsOnlyTheCApi
      COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJDUMP=${CMAKE_OBJDUMP} -DSHARED=$<TARGET_FILE:throng_shared>
        "-DARCHIVES=${archives}" -P ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.cmake)
  endif()
endif()
