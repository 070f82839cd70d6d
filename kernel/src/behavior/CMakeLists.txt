target_sources(throng_kernel PRIVATE
  agent_index.cpp blackboard.cpp controls.cpp decorators.cpp evaluator.cpp leaf_call.cpp leaf_queries.cpp linked.cpp
  machine.cpp mind_file.cpp mind_store.cpp mind_system.cpp minds.cpp point_ranking.cpp position_queries.cpp
  reservations.cpp state_history.cpp states.cpp tree_memory.cpp)
throng_add_simd_sources(throng_kernel compare_lanes.cpp)
add_subdirectory(leaves)

# Results pass between nodes as three words. Reading two of them as a vector just after they were
# written one by one stalls the CPU at every node.
set_source_files_properties(controls.cpp decorators.cpp leaf_call.cpp machine.cpp states.cpp
  TARGET_DIRECTORY throng_kernel PROPERTIES COMPILE_OPTIONS "${THRONG_NO_SLP_VECTORIZE_FLAGS}")
