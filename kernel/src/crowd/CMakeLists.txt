target_sources(throng_kernel PRIVATE
  crowd.cpp distant_crowd.cpp group_arrival.cpp holdup.cpp mapping.cpp occupancy.cpp progress.cpp settled.cpp)
throng_add_simd_sources(throng_kernel
  bearing_kernel.cpp listing_kernel.cpp occupancy_kernel.cpp stride_kernels.cpp
  AVX512 avoid_kernel.cpp move_kernels.cpp neighbor_kernel.cpp prefer_kernel.cpp separate_kernel.cpp)
