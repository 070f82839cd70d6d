throng_add_test(stories asteroids_test.cpp firefight_test.cpp guards_test.cpp happenings_test.cpp
  open_world_test.cpp respawns_test.cpp sentries_test.cpp stealth_test.cpp LIBRARIES throng_scene)

if(TARGET throng_survival)
  throng_add_test(survival survival_test.cpp LIBRARIES throng_survival)
  add_dependencies(test_survival throng_command)
  get_target_property(mpiexec throng_evolution THRONG_MPIEXEC)
  target_compile_definitions(test_survival PRIVATE
    THRONG_COMMAND="$<TARGET_FILE:throng_command>" THRONG_MPIEXEC="$<$<BOOL:${mpiexec}>:${mpiexec}>")
endif()
