add_layer(editions USES markdown report)
embed_text(cudalab_editions templates/*)
target_link_libraries(cudalab_editions PRIVATE LibArchive::LibArchive ${yaml_library})
