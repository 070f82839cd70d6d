throng_add_heap_sources(throng_runtime
  bake.cpp bake_plan.cpp bake_tile.cpp detail_mesh.cpp erosion.cpp necks.cpp outline.cpp rasteriser.cpp shells.cpp simplify.cpp
  triangulation.cpp walkable_field.cpp walkable_filters.cpp)
