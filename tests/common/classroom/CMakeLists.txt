include(GoogleTest)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(classroom_tests ${sources})
target_compile_definitions(classroom_tests PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}" NVCC="${CUDAToolkit_NVCC_EXECUTABLE}"
  HAS_LIBCSV=$<AND:$<BOOL:${CSV_INCLUDE_DIR}>,$<BOOL:${CSV_LIBRARY}>>)
target_link_libraries(classroom_tests PRIVATE GTest::gtest_main cudalab_classroom LibArchive::LibArchive)
add_dependencies(classroom_tests cudalab-instructor cudalab_simulator autograder-04-threads-blocks)
gtest_discover_tests(classroom_tests DISCOVERY_MODE PRE_TEST TEST_FILTER -Deep* PROPERTIES LABELS classroom TIMEOUT 1200)

add_test(NAME classroom-deep COMMAND classroom_tests --gtest_filter=Deep*)
set_tests_properties(classroom-deep PROPERTIES LABELS deep TIMEOUT 14400 RUN_SERIAL ON)

add_test(NAME classroom-slurm COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/slurm-test" $<TARGET_FILE:cudalab>)
set_tests_properties(classroom-slurm PROPERTIES LABELS classroom TIMEOUT 1200 SKIP_RETURN_CODE 77)
