find_path(CMARK_HEADERS cmark-gfm-core-extensions.h REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_library(CMARK_EXTENSIONS cmark-gfm-extensions REQUIRED)

add_layer(markdown USES support)
target_include_directories(cudalab_markdown SYSTEM PRIVATE "${CMARK_HEADERS}")
target_link_libraries(cudalab_markdown PRIVATE "${CMARK_EXTENSIONS}" "${CMARK_LIBRARY}")
