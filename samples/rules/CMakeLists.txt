target_sources(throng_scene PRIVATE asteroids.cpp catalog.cpp combat.cpp firefight.cpp sentries.cpp)
