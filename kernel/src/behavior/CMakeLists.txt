target_sources(throng_kernel PRIVATE
  blackboard.cpp controls.cpp decorators.cpp evaluator.cpp leaf_call.cpp linked.cpp literals.cpp machine.cpp
  mind_file.cpp mind_store.cpp mind_system.cpp minds.cpp program.cpp program_file.cpp states.cpp verify.cpp)
throng_add_simd_sources(throng_kernel compare_lanes.cpp)
add_subdirectory(leaves)
