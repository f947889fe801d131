# Each library may use only those before it.
add_subdirectory(support)
add_subdirectory(finding)
add_subdirectory(ir)
