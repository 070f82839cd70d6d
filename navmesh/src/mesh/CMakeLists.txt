throng_add_heap_sources(throng_navmesh
  carve_tile.cpp carved_mesh.cpp convex.cpp obstacle_shape.cpp
  detour_file.cpp from_detour.cpp navmesh.cpp navmesh_file.cpp retile.cpp surface.cpp
  tile_draft.cpp to_detour.cpp)
