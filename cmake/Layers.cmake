# Each folder of common/ is a layer: one library, which may include only the layers that it names and what they use.

# The tools mostly wait for nvcc, and a student waits for them to be built, so they are not optimised.
add_library(cudalab_tool_options INTERFACE)
target_compile_options(cudalab_tool_options INTERFACE -O0)
target_include_directories(cudalab_tool_options SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
# GoogleTest is here for its macros, which all that share the precompiled header must agree on.
target_link_libraries(cudalab_tool_options INTERFACE cudalab_options fmt::fmt GTest::gtest Threads::Threads)

# As a library, it comes after -O0 on the command line.
add_library(cudalab_light_optimisation INTERFACE)
target_compile_options(cudalab_light_optimisation INTERFACE -Og)

# Reading these takes two seconds for each file, so it is done once for all.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(cudalab_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(cudalab_precompiled PRIVATE cudalab_tool_options)
target_precompile_headers(cudalab_precompiled PRIVATE <algorithm> <array> <chrono> <filesystem> <fstream> <functional>
                          <map> <memory> <optional> <set> <sstream> <string> <vector> <fmt/format.h> <gtest/gtest.h>)

# check_includes(TARGET [USES layer...] [FOLDERS subfolder...]) makes TARGET's build fail if a file of the current
# folder includes a layer that it does not use. A layer must exist before it is used, so there can be no cycle.
function(check_includes target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;FOLDERS")
  set(allowed)
  set(files)
  foreach(folder IN ITEMS . ${arg_FOLDERS})
    get_filename_component(folder "${folder}" ABSOLUTE)
    file(GLOB more CONFIGURE_DEPENDS "${folder}/*.[ch]pp")
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/common" "${folder}")
    list(APPEND allowed "${folder}")
    list(APPEND files ${more})
  endforeach()
  set(own ${allowed})
  foreach(layer IN LISTS arg_USES)
    if(NOT TARGET cudalab_${layer})
      message(FATAL_ERROR "${target} may not use ${layer}, which is not below it in common/CMakeLists.txt")
    endif()
    get_target_property(more cudalab_${layer} CUDALAB_MAY_INCLUDE)
    list(APPEND allowed ${more})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES CUDALAB_MAY_INCLUDE "${allowed}")
  set(script "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake")
  add_custom_command(OUTPUT ${target}.checked DEPENDS ${files} "${script}" COMMENT "Checking the includes of ${target}"
                     COMMAND "${CMAKE_COMMAND}" "-Dfolders=${own}" "-Dallowed=${allowed}" -P "${script}"
                     COMMAND "${CMAKE_COMMAND}" -E touch ${target}.checked VERBATIM)
  add_custom_target(${target}_includes DEPENDS ${target}.checked)
  add_dependencies(${target} ${target}_includes)
endfunction()

# add_layer(NAME [USES layer...] [FOLDERS subfolder...] [OPTIONS target]) makes the library cudalab_NAME of the current
# folder's sources, without its main.cpp. OPTIONS takes the place of the tools' compiler options.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OPTIONS" "USES;FOLDERS")
  list(TRANSFORM arg_FOLDERS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(cudalab_${name} STATIC ${sources})
  check_includes(cudalab_${name} USES ${arg_USES} FOLDERS ${arg_FOLDERS})
  list(TRANSFORM arg_USES PREPEND cudalab_)
  target_link_libraries(cudalab_${name} PUBLIC ${arg_USES})
  if(arg_OPTIONS)
    target_link_libraries(cudalab_${name} PRIVATE ${arg_OPTIONS})
  else()
    target_link_libraries(cudalab_${name} PUBLIC cudalab_tool_options)
    target_precompile_headers(cudalab_${name} REUSE_FROM cudalab_precompiled)
  endif()
endfunction()

# Links a library that only one source needs, if it is installed. That source then sees CUDALAB_HAS_<feature>.
function(use_optional_library target source feature name)
  find_path(${feature}_INCLUDE_DIR ${name}.h)
  find_library(${feature}_LIBRARY ${name})
  if(${feature}_INCLUDE_DIR AND ${feature}_LIBRARY)
    set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS CUDALAB_HAS_${feature})
    target_include_directories(${target} SYSTEM PRIVATE "${${feature}_INCLUDE_DIR}")
    target_link_libraries(${target} PRIVATE "${${feature}_LIBRARY}")
  endif()
endfunction()
