# Whole CUDA programs on the simulator, held to what a GPU does. README.md describes each folder.
include(GoogleTest)
include(programs.cmake)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

add_program_main(oracle_instructions oracle/instructions/main.cpp oracle/instructions/operands.cpp)
file(GLOB families CONFIGURE_DEPENDS oracle/instructions/*.cu)
file(GLOB headers oracle/instructions/*.hpp oracle/instructions/*.cuh)
foreach(source IN LISTS families)
  get_filename_component(family "${source}" NAME_WE)
  add_cuda_program(oracle/${family} SOURCES "${source}" DEPENDS ${headers} oracle_instructions
                   LINK liboracle_instructions.a LIST oracle_files)
endforeach()

add_program_main(oracle_runtime oracle/runtime/main.cpp)
file(GLOB scenarios CONFIGURE_DEPENDS oracle/runtime/*.cu)
add_cuda_program(oracle/runtime SOURCES ${scenarios} DEPENDS oracle/runtime/scenario.hpp oracle_runtime
                 LINK liboracle_runtime.a LIST oracle_files)
file(GLOB scenarios CONFIGURE_DEPENDS oracle/driver/*.cpp)
add_cuda_program(oracle/driver SOURCES ${scenarios} "${here}/oracle/driver/with_runtime.cu"
                 DEPENDS oracle/driver/driver.hpp oracle/runtime/scenario.hpp oracle_runtime
                 LINK liboracle_runtime.a LIST oracle_files)
add_fat_binary(oracle/driver.fatbin "${here}/oracle/driver/fat_binary.cu" oracle_files)
add_cuda_program(oracle/counters SOURCES "${here}/counters/counters.cu" LIST oracle_files)
add_custom_target(oracle_programs DEPENDS ${oracle_files})

file(GLOB mistakes CONFIGURE_DEPENDS mistakes/*.cu)
file(GLOB helpers mistakes/*.cuh)
foreach(source IN LISTS mistakes)
  get_filename_component(name "${source}" NAME_WE)
  add_cuda_program(mistakes/${name} SOURCES "${source}" DEPENDS ${helpers} DEBUG_PTX LIST mistake_files)
endforeach()
add_cuda_program(driver/cases SOURCES "${here}/driver/cases.cu"
                 DEPENDS ${helpers} oracle/driver/fat_binary.cu
                 DEBUG_PTX LIST mistake_files)
add_custom_target(mistake_programs DEPENDS ${mistake_files})

find_library(ZSTD_LIBRARY zstd REQUIRED)
add_executable(simulator_program_tests
  simulated_run.cpp
  counters/counters_test.cpp
  driver/driver_test.cpp
  mistakes/mistakes_test.cpp
  oracle/instructions_test.cpp
  oracle/recording.cpp
  oracle/runtime_test.cpp
  oracle/tolerance.cpp
  oracle/tolerance_test.cpp)
target_include_directories(simulator_program_tests PRIVATE .)
target_compile_definitions(simulator_program_tests PRIVATE
  SIMULATOR_TESTS_DIR="${here}" BUILD_DIR="${PROJECT_BINARY_DIR}"
  TOOLKIT_VERSION="${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}")
target_link_libraries(simulator_program_tests PRIVATE
  cudalab_options fmt::fmt nlohmann_json::nlohmann_json GTest::gtest_main "${ZSTD_LIBRARY}")
add_dependencies(simulator_program_tests cudalab cudalab_simulator oracle_programs mistake_programs)
gtest_discover_tests(simulator_program_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                     PROPERTIES LABELS simulator TIMEOUT 600)

add_test(NAME Simulator.WithoutVectorInstructions COMMAND simulator_program_tests --gtest_filter=*Instructions*:*Count*)
set_tests_properties(Simulator.WithoutVectorInstructions PROPERTIES ENVIRONMENT CUDALAB_SIM_PORTABLE=1 LABELS simulator)

add_subdirectory(unit)
