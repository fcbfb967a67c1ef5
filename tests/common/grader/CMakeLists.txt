include(GoogleTest)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(grader_tests ${sources})
target_compile_definitions(grader_tests PRIVATE NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
# gtest_main comes first, since the harness has a main of its own.
target_link_libraries(grader_tests PRIVATE GTest::gtest_main cudalab_harness cudalab_selftest)
gtest_discover_tests(grader_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS grader TIMEOUT 300)
