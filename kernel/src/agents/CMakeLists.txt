target_sources(throng_kernel PRIVATE agent_table.cpp event_queue.cpp validate.cpp)
