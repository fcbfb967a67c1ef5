# Whole CUDA programs on the simulator, held to what a GPU does. README.md describes each folder.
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
set(libraries ${mistakes})
list(FILTER libraries INCLUDE REGEX "_(cub|thrust|curand|cooperative)_[^/]*$")
set(drivers ${mistakes})
list(FILTER drivers INCLUDE REGEX "/driver_[^/]*$")
list(REMOVE_ITEM mistakes ${libraries} ${drivers})
add_program_bundle(mistakes/plain SOURCES ${mistakes} DEPENDS ${helpers} LIST mistake_files)
add_program_bundle(mistakes/libraries SOURCES ${libraries} DEPENDS ${helpers} LIST mistake_files)
foreach(source IN LISTS drivers)  # they find their kernels by name
  get_filename_component(name "${source}" NAME_WE)
  add_cuda_program(mistakes/${name} SOURCES "${source}" DEPENDS ${helpers} DEBUG_PTX LIST mistake_files)
endforeach()
add_cuda_program(driver/cases SOURCES "${here}/driver/cases.cu"
                 DEPENDS ${helpers} oracle/driver/fat_binary.cu
                 DEBUG_PTX LIST mistake_files)
add_custom_target(mistake_programs DEPENDS ${mistake_files})

add_tests(simulator_program SOURCES simulated_run.cpp counters/*.cpp driver/*.cpp mistakes/*.cpp oracle/*.cpp
          LINK "${ZSTD_LIBRARY}" NEEDS cudalab cudalab_simulator oracle_programs mistake_programs LABEL simulator)
target_include_directories(simulator_program_tests PRIVATE .)
target_compile_definitions(simulator_program_tests PRIVATE
  SIMULATOR_TESTS_DIR="${here}" TOOLKIT_VERSION="${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}")

add_test(NAME Simulator.WithoutVectorInstructions COMMAND simulator_program_tests --gtest_filter=*Instructions*:*Count*)
set_tests_properties(Simulator.WithoutVectorInstructions PROPERTIES ENVIRONMENT CUDALAB_SIM_PORTABLE=1 LABELS simulator)

add_subdirectory(unit)
