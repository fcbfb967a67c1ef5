include(GoogleTest)
add_executable(speed_tests cheats_test.cpp commands_test.cpp judge_test.cpp report_test.cpp ../cli/tool_test.cpp)
target_compile_definitions(speed_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BUILD_DIR="${PROJECT_BINARY_DIR}" MOCK_DRIVER_DIR="$<TARGET_FILE_DIR:mock_driver>")
target_include_directories(speed_tests PRIVATE ..)
target_link_libraries(speed_tests PRIVATE GTest::gtest_main cudalab_cli cudalab_comparison nlohmann_json::nlohmann_json
                                          LibArchive::LibArchive)
add_dependencies(speed_tests cudalab-instructor cudalab_simulator autograder-90-harness mock_driver)
gtest_discover_tests(speed_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS speed TIMEOUT 900)
