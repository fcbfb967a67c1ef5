# It loops over every element of the large cases, so it is optimised a little.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_harness STATIC ${sources} ../worker/messages.cpp)
check_includes(cudalab_harness USES grader worker)
target_link_libraries(cudalab_harness PUBLIC cudalab_grader GTest::gtest)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # the tools' tests have another
target_link_libraries(cudalab_harness PRIVATE cudalab_light_optimisation)
