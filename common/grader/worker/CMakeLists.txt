# Linked into students' programs, so never sanitised. A probe takes the place of cuda.cpp, so that stays apart.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_worker STATIC ${sources})
check_includes(cudalab_worker USES protocol FOLDERS probes)
target_include_directories(cudalab_worker PRIVATE "${PROJECT_SOURCE_DIR}/common")
target_include_directories(cudalab_worker SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(cudalab_worker PRIVATE -O1 -g0 -Wall -Wextra $<$<BOOL:${CUDALAB_WERROR}>:-Werror>)
set_target_properties(cudalab_worker PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
                                                POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
