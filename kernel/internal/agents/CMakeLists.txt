target_sources(throng_kernel PRIVATE agent_table.cpp event_queue.cpp orders.cpp tier_table.cpp validate.cpp)
