target_sources(throng_scene PRIVATE
  asteroids.cpp combat.cpp countryside.cpp firefight.cpp open_world.cpp respawns.cpp sentries.cpp stealth.cpp
  timed_events.cpp)
