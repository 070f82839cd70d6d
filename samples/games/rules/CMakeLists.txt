target_sources(throng_scene PRIVATE asteroids.cpp combat.cpp firefight.cpp timed_events.cpp sentries.cpp stealth.cpp)
