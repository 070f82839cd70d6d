target_sources(throng_navmesh PRIVATE
  bake.cpp bake_plan.cpp bake_tile.cpp floor_field.cpp outline.cpp relief.cpp triangulation.cpp)
