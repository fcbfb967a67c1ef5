# Whole CUDA programs on the simulator, held to what a GPU does. README.md describes each folder.
include(programs.cmake)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

add_program_main(oracle_instructions oracle/instructions/main.cpp oracle/instructions/operands.cpp)
file(GLOB families CONFIGURE_DEPENDS oracle/instructions/*.cu)
file(GLOB headers oracle/instructions/*.hpp oracle/instructions/*.cuh)
foreach(source IN LISTS families)
  get_filename_component(family "${source}" NAME_WE)
  string(REGEX MATCH "^h100$" card "${family}")
  add_cuda_program(oracle/${family} SOURCES "${source}" DEPENDS ${headers} oracle_instructions CARD ${card}
                   LINK liboracle_instructions.a LIST oracle_files)
endforeach()

add_program_main(oracle_runtime oracle/runtime/main.cpp)
file(GLOB scenarios CONFIGURE_DEPENDS oracle/runtime/*.cu)
add_cuda_program(oracle/runtime SOURCES ${scenarios} DEPENDS oracle/runtime/scenario.hpp oracle_runtime
                 LINK liboracle_runtime.a LIST oracle_files)
add_cuda_program(oracle/advanced SOURCES "${here}/oracle/advanced/graphs.cu" "${here}/oracle/advanced/others.cpp"
                 DEPENDS oracle/advanced/graph.hpp oracle/runtime/scenario.hpp oracle_runtime
                 LINK liboracle_runtime.a LIST oracle_files)
add_cuda_program(oracle/textures SOURCES "${here}/oracle/textures/arrays.cpp" "${here}/oracle/textures/kernels.cu"
                 DEPENDS oracle/textures/textures.cuh oracle/runtime/scenario.hpp oracle_runtime
                 LINK liboracle_runtime.a LIST oracle_files)
set(link_cublas -l:libcublas.so.${CUDAToolkit_VERSION_MAJOR})
if(TARGET cudalab_cublas)
  add_cuda_program(oracle/cublas SOURCES "${here}/oracle/cublas/cublas.cpp" DEPENDS oracle/runtime/scenario.hpp oracle_runtime
                   LINK liboracle_runtime.a ${link_cublas} LIST oracle_files)
endif()
file(GLOB scenarios CONFIGURE_DEPENDS oracle/hopper/*.cu)
add_cuda_program(oracle/hopper SOURCES ${scenarios} DEPENDS oracle/hopper/words.cuh oracle_runtime
                 LINK liboracle_runtime.a CARD h100 LIST oracle_files)
file(GLOB scenarios CONFIGURE_DEPENDS oracle/driver/*.cpp)
add_cuda_program(oracle/driver SOURCES ${scenarios} "${here}/oracle/driver/with_runtime.cu"
                 DEPENDS oracle/driver/driver.hpp oracle/runtime/scenario.hpp oracle_runtime
                 LINK liboracle_runtime.a LIST oracle_files)
add_fat_binary(oracle/driver.fatbin "${here}/oracle/driver/fat_binary.cu" oracle_files)
add_cuda_program(oracle/counters SOURCES "${here}/counters/counters.cu" LIST oracle_files)
add_cuda_program(oracle/merged_loads SOURCES "${here}/counters/merged_loads.cu" LIST oracle_files)
add_custom_target(oracle_programs DEPENDS ${oracle_files})

file(GLOB mistakes CONFIGURE_DEPENDS mistakes/*.cu)
find_file(nvtx_header nvtx3/nvtx3.hpp PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
if(NOT nvtx_header)
  list(FILTER mistakes EXCLUDE REGEX "_nvtx_[^/]*$")
endif()
file(GLOB helpers mistakes/*.cuh)
set(libraries ${mistakes})
list(FILTER libraries INCLUDE REGEX "(_(cub|thrust|curand|cooperative)|/newer)_[^/]*$")
set(drivers ${mistakes})
list(FILTER drivers INCLUDE REGEX "/driver_[^/]*$")
set(with_cublas ${mistakes})
list(FILTER with_cublas INCLUDE REGEX "_cublas_[^/]*$")
list(REMOVE_ITEM mistakes ${libraries} ${drivers} ${with_cublas})
if(TARGET cudalab_cublas)
  add_program_bundle(mistakes/cublas SOURCES ${with_cublas} DEPENDS ${helpers} LINK ${link_cublas} LIST mistake_files)
endif()
add_program_bundle(mistakes/plain SOURCES ${mistakes} DEPENDS ${helpers} LIST mistake_files)
add_program_bundle(mistakes/libraries SOURCES ${libraries} DEPENDS ${helpers} CARD h100 LIST mistake_files)
foreach(source IN LISTS drivers)  # they find their kernels by name
  get_filename_component(name "${source}" NAME_WE)
  add_cuda_program(mistakes/${name} SOURCES "${source}" DEPENDS ${helpers} DEBUG_PTX LIST mistake_files)
endforeach()
add_cuda_program(driver/cases SOURCES "${here}/driver/cases.cu"
                 DEPENDS ${helpers} oracle/driver/fat_binary.cu
                 DEBUG_PTX LIST mistake_files)
add_cuda_program(repeats/loops SOURCES "${here}/repeats/loops.cu" DEBUG_PTX LIST mistake_files)
add_custom_target(mistake_programs DEPENDS ${mistake_files})

file(RELATIVE_PATH root_from_program "${PROJECT_BINARY_DIR}/timing" "${PROJECT_SOURCE_DIR}")
foreach(name IN ITEMS memory compute idle overlap)
  add_cuda_program(timing/${name} SOURCES "${here}/timing/${name}.cu" DEPENDS timing/stopwatch.cuh LIST timing_files)
endforeach()
foreach(name IN ITEMS tensor waiting)
  add_cuda_program(timing/${name} SOURCES "${here}/timing/${name}.cu" DEPENDS timing/stopwatch.cuh CARD h100 LIST timing_files)
endforeach()
file(GLOB solutions "${PROJECT_SOURCE_DIR}/solutions/*/*.cu*")
add_cuda_program(timing/course SOURCES "${here}/timing/course.cu" DEPENDS timing/stopwatch.cuh ${solutions}
                 LINK -w -I${root_from_program} -I${root_from_program}/common -lpng LIST timing_files)
# It is never run here, but it must keep building.
file(GLOB headers "${PROJECT_SOURCE_DIR}/benchmarks/cards/*.cuh")
add_cuda_program(timing/calibrate SOURCES "${PROJECT_SOURCE_DIR}/benchmarks/cards/calibrate.cu" DEPENDS ${headers}
                 LINK -I${root_from_program}/common CARD h100 LIST timing_files)
add_custom_target(timing_programs DEPENDS ${timing_files})

add_tests(simulator_program SOURCES simulated_run.cpp counters/*.cpp driver/*.cpp mistakes/*.cpp oracle/*.cpp timing/*.cpp
          repeats/*.cpp
          LINK "${ZSTD_LIBRARY}" ${CMAKE_DL_LIBS} NEEDS cudalab cudalab_simulator oracle_programs mistake_programs timing_programs
          LABEL simulator SLOW Recordings.*)
target_include_directories(simulator_program_tests PRIVATE .)
target_compile_definitions(simulator_program_tests PRIVATE
  SIMULATOR_TESTS_DIR="${here}" TOOLKIT_VERSION="${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}")

add_test(NAME Simulator.WithoutVectorInstructions COMMAND simulator_program_tests --gtest_filter=*Instructions*:*Count*)
set_tests_properties(Simulator.WithoutVectorInstructions PROPERTIES ENVIRONMENT CUDALAB_SIM_PORTABLE=1 LABELS simulator)

add_subdirectory(unit)
