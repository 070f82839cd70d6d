throng_add_test(perception determinism_test.cpp knowledge_test.cpp search_test.cpp stimuli_test.cpp
  LIBRARIES throng::kernel)
