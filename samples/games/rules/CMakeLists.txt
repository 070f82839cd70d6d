target_sources(throng_scene PRIVATE asteroids.cpp combat.cpp firefight.cpp happenings.cpp sentries.cpp)
