add_library(throng_level_generator STATIC builder.cpp flights.cpp generator.cpp plain_recast.cpp props.cpp structures.cpp)
throng_use_internals(throng_level_generator)
target_compile_options(throng_level_generator PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(throng_level_generator PUBLIC throng::navmesh PRIVATE RecastNavigation::Recast RecastNavigation::Detour)

throng_add_test(levels levels_test.cpp LIBRARIES throng_level_generator)
