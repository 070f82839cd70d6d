# What the viewer does, apart from its window, needs none of the window's packages.
add_library(throng_viewing STATIC
  behavior_watch.cpp camera.cpp coloring.cpp history.cpp picking.cpp session.cpp sightings.cpp)
throng_set_options(throng_viewing)
target_link_libraries(throng_viewing PUBLIC throng_scene throng::tbb)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  # Debian's libimgui.a holds the SDL and OpenGL backends too.
  pkg_check_modules(VIEWER QUIET IMPORTED_TARGET imgui sdl2 gl)
endif()
if(NOT VIEWER_FOUND)
  message(STATUS "No viewer: it needs libimgui-dev, libsdl2-dev, libgl-dev and pkg-config")
  return()
endif()

# A program of its own, so that the other commands never load OpenGL. `throng view` starts it.
add_executable(throng_view
  chart.cpp controls.cpp inspector.cpp main.cpp panels.cpp renderer.cpp scene_renderer.cpp status_text.cpp widgets.cpp
  window.cpp)
throng_set_options(throng_view)
set_target_properties(throng_view PROPERTIES OUTPUT_NAME throng-view)
target_link_libraries(throng_view PRIVATE throng_viewing throng_command_line PkgConfig::VIEWER ${STB_LIBRARY} ${CMAKE_DL_LIBS})
