include(GoogleTest)
add_custom_target(unit_tests)

# add_tests(NAME SOURCES file... [LINK library...] [NEEDS target...] [LABEL label] [SLOW pattern...]) makes the program
# NAME_tests, and a CTest test of each of its cases. The label `unit` marks tests that run none of our programs. SLOW
# names the cases that build many answers. They get the label `slow`, which `./cudalab test` leaves to CI.
function(add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LINK;NEEDS;SLOW")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_executable(${name}_tests ${sources})
  # gtest_main comes first, since the harness has a main of its own.
  target_link_libraries(${name}_tests PRIVATE GTest::gtest_main test_options ${arg_LINK})
  target_precompile_headers(${name}_tests REUSE_FROM cudalab_precompiled)
  if(arg_NEEDS)
    add_dependencies(${name}_tests ${arg_NEEDS})
  endif()
  if(NOT arg_LABEL)
    set(arg_LABEL ${name})
  elseif(arg_LABEL STREQUAL "unit")
    add_dependencies(unit_tests ${name}_tests)
  endif()
  set(discovery DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
  list(JOIN arg_SLOW ":" slow)
  gtest_discover_tests(${name}_tests ${discovery} TEST_FILTER "-Deep*:${slow}" PROPERTIES LABELS ${arg_LABEL} TIMEOUT 900)
  if(slow)
    gtest_discover_tests(${name}_tests ${discovery} TEST_FILTER "${slow}" PROPERTIES LABELS slow TIMEOUT 1200)
  endif()
endfunction()

add_library(test_options INTERFACE)
target_include_directories(test_options INTERFACE .)
target_link_libraries(test_options INTERFACE cudalab_tool_options nlohmann_json::nlohmann_json)
target_compile_definitions(test_options INTERFACE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}" NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")

add_test(NAME Layers.AnIncludeOfAHigherLayerFailsTheBuild
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers-test" "${CMAKE_COMMAND}" "${CUDAToolkit_NVCC_EXECUTABLE}")
add_test(NAME Toolkit.AnNvccThatIsAScriptLeadsToTheRealLibraries
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/nvcc-wrapper-test" "${CMAKE_COMMAND}" "${CUDAToolkit_NVCC_EXECUTABLE}"
                 "${CUDA_cudart_LIBRARY}")

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS lists)
  get_filename_component(folder "${list_file}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
