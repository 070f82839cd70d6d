target_sources(throng_kernel PRIVATE agent_calls.cpp open_ground.cpp open_space.cpp snapshots.cpp step.cpp world.cpp)
throng_use_heap(throng_kernel snapshots.cpp)
