throng_add_heap_sources(throng_navmesh
  bake.cpp bake_plan.cpp bake_tile.cpp floor_field.cpp outline.cpp relief.cpp triangulation.cpp)
