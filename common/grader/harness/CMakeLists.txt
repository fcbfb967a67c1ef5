# It loops over every element of the large cases, so it is optimised a little.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_harness STATIC ${sources} ../worker/messages.cpp)
check_includes(cudalab_harness USES grader worker)
target_link_libraries(cudalab_harness PUBLIC cudalab_grader GTest::gtest)
target_link_libraries(cudalab_harness PRIVATE cudalab_light_optimisation)
