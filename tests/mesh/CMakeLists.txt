throng_add_test(mesh
  bake_test.cpp carve_test.cpp detour_test.cpp file_test.cpp import_test.cpp mesh_checks.cpp walkable_test.cpp
  LIBRARIES throng::import RecastNavigation::Detour)
