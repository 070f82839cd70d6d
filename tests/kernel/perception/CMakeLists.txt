throng_add_test(perception detection_test.cpp determinism_test.cpp knowledge_test.cpp search_test.cpp
  stimuli_test.cpp telling_test.cpp LIBRARIES throng::kernel)
