target_sources(throng_kernel PRIVATE agent_table.cpp event_queue.cpp orders.cpp tier_table.cpp validate.cpp)
throng_add_simd_sources(throng_kernel tier_kernel.cpp)
