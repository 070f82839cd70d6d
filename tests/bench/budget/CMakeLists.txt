if(NOT TARGET throng_budget)
  return()
endif()

throng_add_test(budget critical_path_test.cpp gate_test.cpp our_budgets_test.cpp suite_test.cpp times_test.cpp
  LIBRARIES throng_budget_suite)
target_compile_definitions(test_budget PRIVATE THRONG_COMMAND="$<TARGET_FILE:throng_budget>")
add_dependencies(test_budget throng_budget)
