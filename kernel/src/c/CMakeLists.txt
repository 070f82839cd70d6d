throng_add_heap_sources(throng_kernel c_agents.cpp c_base.cpp c_bulk.cpp c_debug.cpp c_leaf_queries.cpp c_leaves.cpp
  c_minds.cpp c_senses.cpp c_tiers.cpp c_world.cpp)
set_source_files_properties(c_base.cpp TARGET_DIRECTORY throng_kernel
  PROPERTIES COMPILE_DEFINITIONS THRONG_VERSION="${PROJECT_VERSION}")
