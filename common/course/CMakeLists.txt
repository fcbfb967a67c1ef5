add_layer(course USES support)
target_link_libraries(cudalab_course PRIVATE ${yaml_library})
