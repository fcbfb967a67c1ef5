option(CUDALAB_WERROR "Treat warnings in the project's own source as errors" OFF)
option(CMAKE_UNITY_BUILD "Compile each layer in one piece, which takes half the time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
option(CUDALAB_SANITIZE "Build the tools with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

# add_options(NAME SANITIZERS) makes a target that carries our flags. Students' files never link one.
function(add_options name sanitizers)
  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE "${PROJECT_SOURCE_DIR}/common")
  target_compile_options(${name} INTERFACE -Wall -Wextra $<$<BOOL:${CUDALAB_WERROR}>:-Werror>)
  if(CUDALAB_SANITIZE)
    target_compile_options(${name} INTERFACE -fsanitize=${sanitizers} -fno-sanitize-recover=undefined)
    target_link_options(${name} INTERFACE -fsanitize=${sanitizers})
  endif()
endfunction()

add_options(cudalab_options address,undefined)
# The simulator is loaded into programs that nvcc built, where AddressSanitizer cannot start. Its fuzzer has both.
add_options(cudalab_preloaded_options undefined)
