# Includes point left: tools/scene <- games/rules <- games/survival <- tools/command <- tools/viewer.
foreach(folder tools/scene games/rules games/survival tools/command tools/viewer hello embed csharp)
  add_subdirectory(${folder})
endforeach()

# It names every game, so it stands above them all.
target_sources(throng_scene PRIVATE games/catalog.cpp)

if(TARGET throng::detour_crowd AND TARGET RecastNavigation::DetourTileCache)
  add_subdirectory(detour_crowd)
endif()
