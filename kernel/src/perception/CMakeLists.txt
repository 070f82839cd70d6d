target_sources(throng_kernel PRIVATE
  detection.cpp explain.cpp knowledge.cpp layers.cpp messages.cpp observe.cpp perception.cpp profile.cpp
  queries.cpp records.cpp senses.cpp sense_schedule.cpp stimuli.cpp target_index.cpp telling.cpp)
throng_add_simd_sources(throng_kernel scan.cpp)
