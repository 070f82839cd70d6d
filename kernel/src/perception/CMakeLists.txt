target_sources(throng_kernel PRIVATE
  knowledge.cpp observe.cpp perception.cpp profile.cpp queries.cpp senses.cpp stimuli.cpp target_index.cpp
  sense_schedule.cpp)
throng_add_simd_sources(throng_kernel scan.cpp)
