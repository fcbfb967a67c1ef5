# The built tool, run as a user would on course/: a small course whose one lab uses every feature of the harness.
include(GoogleTest)
add_autograder("${CMAKE_CURRENT_SOURCE_DIR}/course/tests/90-harness")

add_library(mock_driver SHARED mock_driver.cpp)
target_include_directories(mock_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mock-driver)

add_executable(cli_tests check_test.cpp commands_test.cpp loop_test.cpp tool_test.cpp)
target_compile_definitions(cli_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}"
                                             MOCK_DRIVER_DIR="$<TARGET_FILE_DIR:mock_driver>")
target_link_libraries(cli_tests PRIVATE GTest::gtest_main cudalab_grader nlohmann_json::nlohmann_json)
add_dependencies(cli_tests cudalab-instructor cudalab_simulator autograder-90-harness mock_driver)
gtest_discover_tests(cli_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS cli TIMEOUT 900)
