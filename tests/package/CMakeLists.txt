# These build other projects with the plain compiler, which cannot link instrumented or foreign libraries.
get_directory_property(options COMPILE_OPTIONS)
if(NOT THRONG_INSTALL OR CMAKE_CROSSCOMPILING OR NOT UNIX OR
   "${CMAKE_CXX_FLAGS};${options}" MATCHES "sanitize|coverage")
  return()
endif()

function(throng_add_package_test name)
  add_test(NAME package.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${name} ${PROJECT_BINARY_DIR})
  get_filename_component(tools ${CMAKE_COMMAND} DIRECTORY)
  set_tests_properties(package.${name} PROPERTIES TIMEOUT 1200 ${ARGN}
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}"
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${tools})
endfunction()

throng_add_package_test(pack FIXTURES_SETUP tarball)
foreach(name find_package c_only kernel_only runtime_only pkg_config embed)
  throng_add_package_test(${name} FIXTURES_REQUIRED tarball)
endforeach()
throng_add_package_test(fetch_dependencies)
# The longest test of all, so it starts first.
throng_add_package_test(fetch_content COST 1000)

# The mocks stand on the plain libraries that this build found.
if(Recast_Recast_LIBRARY)
  throng_add_package_test(own_recast FIXTURES_REQUIRED tarball)
endif()
