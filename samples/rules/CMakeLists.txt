target_sources(throng_scene PRIVATE catalog.cpp)
