# Builds and runs the project that docs/tutorial.md spells out, from the page's own text.

set(page ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/tutorial)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REPLACE "\r" "" text "${text}")

# Each file is the fenced block after a line that holds only its name and a colon.
foreach(name CMakeLists.txt guard.xml yard.hpp main.cpp guard_test.cpp)
  string(FIND "${text}" "\n`${name}`:\n\n```" start)
  if(start EQUAL -1)
    message(FATAL_ERROR "${page} does not give ${name}")
  endif()
  string(SUBSTRING "${text}" ${start} -1 rest)
  string(REGEX MATCH "```[a-z]*\n([^`]*)```" block "${rest}")
  file(WRITE ${folder}/${name}.new "${CMAKE_MATCH_1}")
  file(COPY_FILE ${folder}/${name}.new ${folder}/${name} ONLY_IF_DIFFERENT)
endforeach()

# The reader has a copy of Throng here; this build has its targets already.
file(CONFIGURE OUTPUT ${folder}/throng/CMakeLists.txt CONTENT "")
add_subdirectory(${folder} ${folder}/build)
add_test(NAME tutorial.Patrol COMMAND patrol WORKING_DIRECTORY ${folder})
set_tests_properties(tutorial.Patrol PROPERTIES PASS_REGULAR_EXPRESSION "Patrol.*Chase.*Patrol")
