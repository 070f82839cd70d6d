throng_add_heap_sources(throng_navmesh
  bake.cpp bake_plan.cpp bake_tile.cpp erosion.cpp floor_field.cpp floor_filters.cpp outline.cpp rasteriser.cpp
  relief.cpp shells.cpp simplify.cpp triangulation.cpp)
