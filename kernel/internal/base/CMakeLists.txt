target_sources(throng_kernel PRIVATE arena.cpp default_allocator.cpp names.cpp page_pool.cpp status.cpp)
throng_add_heap_sources(throng_kernel file.cpp paths.cpp stream.cpp)
# The macros of <windows.h> must reach no other source.
set_property(SOURCE paths.cpp TARGET_DIRECTORY throng_kernel PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
