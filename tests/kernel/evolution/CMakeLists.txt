throng_add_test(evolution operators_test.cpp search_test.cpp LIBRARIES throng::evolution)

throng_add_test(without_mpi without_mpi_test.cpp ${PROJECT_SOURCE_DIR}/kernel/evolution/src/cluster.cpp
  LIBRARIES throng::kernel)
target_include_directories(test_without_mpi PRIVATE ${PROJECT_SOURCE_DIR}/kernel/evolution/include)
