include(GoogleTest)

# The autograder that `new-lab 91-sample` writes, built here since a test may build nothing.
configure_file("${PROJECT_SOURCE_DIR}/common/instructor/editions/templates/autograder.cpp.in" 91-sample/autograder.cpp COPYONLY)
add_autograder("${CMAKE_CURRENT_BINARY_DIR}/91-sample")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(editions_tests ${sources} ../cli/tool_test.cpp)
target_include_directories(editions_tests PRIVATE ..)
target_compile_definitions(editions_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}"
                                                  CMAKE_PROGRAM="${CMAKE_COMMAND}" MOCK_DRIVER_DIR="")
target_link_libraries(editions_tests PRIVATE GTest::gtest_main cudalab_editions nlohmann_json::nlohmann_json)
add_dependencies(editions_tests cudalab-instructor cudalab_simulator autograders autograder-90-harness autograder-91-sample)
gtest_discover_tests(editions_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS editions TIMEOUT 900)
