add_subdirectory(scene)
add_subdirectory(rules)
add_subdirectory(command)
add_subdirectory(hello)
