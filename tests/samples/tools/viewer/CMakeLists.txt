throng_add_test(viewer session_test.cpp LIBRARIES throng_viewing)

if(TARGET throng_view)
  add_test(NAME viewer.Window COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:throng_command>)
  set_tests_properties(viewer.Window PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
