add_layer(instructor USES cli classroom editions handbook selftest comparison)

add_executable(cudalab-instructor main.cpp)
target_link_libraries(cudalab-instructor PRIVATE cudalab_instructor)
add_dependencies(cudalab-instructor cudalab)
