find_package(TBB REQUIRED)
throng_add_library(tbb tbb_scheduler.cpp)
target_link_libraries(throng_tbb PUBLIC throng::kernel PRIVATE TBB::tbb)
