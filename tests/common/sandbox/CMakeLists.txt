include(GoogleTest)
add_executable(sandbox_tests sandbox_test.cpp)
target_compile_definitions(sandbox_tests PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(sandbox_tests PRIVATE GTest::gtest_main cudalab_grader)
add_dependencies(sandbox_tests cudalab cudalab_simulator autograder-90-harness)
gtest_discover_tests(sandbox_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS sandbox TIMEOUT 900)
