add_subdirectory(worker)
add_layer(grader USES course platforms)
add_subdirectory(harness)
