# An autograder and a CTest test for each lab. No manifest is read here, so a faulty one cannot stop the build.

set(CUDALAB_CTEST_LABS "course" CACHE STRING
    "What CTest does for each lab: course (test the lab itself), student (grade labs/) or solutions (grade solutions/)")

# add_autograder(FOLDER) builds FOLDER/*.cpp into bin/autograder-NAME, where NAME is the folder's.
function(add_autograder folder)
  get_filename_component(lab "${folder}" NAME)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "\\.adapter\\.cpp$")  # the grader builds these, with the answer
  add_executable(autograder-${lab} ${sources})
  set_target_properties(autograder-${lab} PROPERTIES UNITY_BUILD OFF)  # an instructor's files may share names
  target_precompile_headers(autograder-${lab} REUSE_FROM cudalab_precompiled)
  target_link_options(autograder-${lab} PRIVATE LINKER:--as-needed)
  target_link_libraries(autograder-${lab} PRIVATE cudalab_harness $<TARGET_NAME_IF_EXISTS:PNG::PNG>
                                                  $<TARGET_NAME_IF_EXISTS:CUDA::curand>)
endfunction()

if(CUDALAB_CTEST_LABS STREQUAL "student")
  set(lab_command check)
  set(edited_folder labs)
elseif(CUDALAB_CTEST_LABS STREQUAL "solutions")
  set(lab_command check --solutions)
  set(edited_folder solutions)
else()
  set(lab_command test)
endif()

# The grader builds these files itself. This target only tells editors about them, in compile_commands.json.
if(edited_folder)
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  set(CMAKE_CUDA_ARCHITECTURES 75)
  enable_language(CUDA)
  set(CMAKE_CUDA_USE_RESPONSE_FILE_FOR_INCLUDES OFF)  # clangd cannot read one
  file(GLOB task_files CONFIGURE_DEPENDS ${edited_folder}/*/*.cu)
  add_library(task_files OBJECT EXCLUDE_FROM_ALL ${task_files})
  target_include_directories(task_files PRIVATE common)
  set_target_properties(task_files PROPERTIES CUDA_STANDARD 17 UNITY_BUILD OFF)
endif()

file(GLOB lab_folders CONFIGURE_DEPENDS tests/[0-9][0-9]-*/*.cpp)
list(TRANSFORM lab_folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES lab_folders)
add_custom_target(autograders)
foreach(folder IN LISTS lab_folders)
  get_filename_component(lab "${folder}" NAME)
  add_autograder("${folder}")
  add_dependencies(autograders autograder-${lab})
  add_test(NAME ${lab} COMMAND cudalab ${lab_command} ${lab} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${lab} PROPERTIES LABELS "lab;${lab}" ENVIRONMENT CUDALAB_NO_BUILD=1 TIMEOUT 3600)
endforeach()
