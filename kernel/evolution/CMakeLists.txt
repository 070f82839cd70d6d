find_package(TBB REQUIRED)

throng_add_library(evolution
  src/breeder.cpp src/checkpoint.cpp src/validate.cpp src/cluster.cpp src/evolution.cpp src/fights.cpp
  src/gene_pool.cpp src/fitness.cpp src/pruning.cpp src/ranking.cpp)
target_link_libraries(throng_evolution PRIVATE $<BUILD_INTERFACE:throng_internal>)
target_link_libraries(throng_evolution PUBLIC throng::authoring PRIVATE TBB::tbb)

if(THRONG_MPI)
  # Only the C API is used, but a project that links this library need not enable C.
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(THRONG_MPI AND MPI_CXX_FOUND)
  target_link_libraries(throng_evolution PRIVATE MPI::MPI_CXX)
  target_compile_definitions(throng_evolution PRIVATE THRONG_HAS_MPI)
  set_target_properties(throng_evolution PROPERTIES THRONG_MPIEXEC "${MPIEXEC_EXECUTABLE}")
endif()
