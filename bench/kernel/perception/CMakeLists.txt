throng_add_benchmark(perception cone_bench.cpp phase_bench.cpp LIBRARIES throng::kernel)
