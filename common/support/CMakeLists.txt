add_layer(support)
target_link_libraries(cudalab_support PRIVATE Iconv::Iconv)
