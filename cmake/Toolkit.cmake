# Finds a CUDA Toolkit whose nvcc builds a kernel here. CUDALAB_HOST_COMPILER is what that nvcc needs as -ccbin, or empty.

set(find_nvcc "${PROJECT_SOURCE_DIR}/scripts/launcher/find-nvcc")
if(CUDAToolkit_ROOT)
  list(PREPEND find_nvcc "${CMAKE_COMMAND}" -E env "CUDAToolkit_ROOT=${CUDAToolkit_ROOT}")
endif()
execute_process(COMMAND ${find_nvcc} OUTPUT_VARIABLE answer ERROR_VARIABLE complaint)
if(NOT answer MATCHES "^([^\n]*/nvcc)\n([^\n]*)\n$")
  message(FATAL_ERROR "${complaint}./cudalab offers to install a toolkit that works.")
endif()
set(proven_nvcc "${CMAKE_MATCH_1}")
set(CUDALAB_HOST_COMPILER "${CMAKE_MATCH_2}")
if(CUDALAB_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER "${CUDALAB_HOST_COMPILER}")
endif()

# The cache would keep the paths of a toolkit that has been replaced.
file(TIMESTAMP "${proven_nvcc}" installed_at UTC)
if(NOT CUDALAB_TOOLKIT STREQUAL "${proven_nvcc} ${installed_at}")
  get_property(stale DIRECTORY PROPERTY CACHE_VARIABLES)
  list(FILTER stale INCLUDE REGEX "^(_cmake_)?CUDA(Toolkit)?_")
  list(REMOVE_ITEM stale CUDAToolkit_ROOT)
  foreach(name IN LISTS stale)
    unset(${name} CACHE)
  endforeach()
  set(CUDALAB_TOOLKIT "${proven_nvcc} ${installed_at}" CACHE INTERNAL "")
endif()

# The nvcc on PATH may be a script that starts the real one, beside an unrelated lib/. Only nvcc knows its own toolkit.
execute_process(COMMAND "${proven_nvcc}" --dryrun -E -x cu /dev/null ERROR_VARIABLE steps OUTPUT_QUIET)
string(REGEX MATCH "_HERE_=([^\n]*)" unused "${steps}")
cmake_path(GET CMAKE_MATCH_1 PARENT_PATH CUDAToolkit_ROOT)
set(CUDAToolkit_NVCC_EXECUTABLE "${proven_nvcc}" CACHE FILEPATH "")
find_package(CUDAToolkit 12 REQUIRED)
