add_layer(sandbox USES support)

# It runs under the limits that it sets, where AddressSanitizer cannot.
find_library(SECCOMP_LIBRARY seccomp REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS helper/*.cpp)
add_executable(cudalab-sandbox ${sources})
target_compile_options(cudalab-sandbox PRIVATE -O0)
target_link_libraries(cudalab-sandbox PRIVATE cudalab_preloaded_options ${SECCOMP_LIBRARY})
set_target_properties(cudalab-sandbox PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
