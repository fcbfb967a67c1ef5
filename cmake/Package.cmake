# `cmake --install`, and the target `package`. An installation can be moved, and is never written to:
#
#   bin/cudalab      a link to lib/cudalab/bin/cudalab
#   lib/cudalab/     bin/ and lib/, as they are in the build folder
#   share/cudalab/   the student edition, with the choices of course.yaml

get_target_property(programs autograders MANUALLY_ADDED_DEPENDENCIES)
foreach(program IN LISTS programs ITEMS cudalab cudalab-instructor)
  install(PROGRAMS "$<TARGET_FILE:${program}>" DESTINATION lib/cudalab/bin)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib" DESTINATION lib/cudalab USE_SOURCE_PERMISSIONS)
install(FILES scripts/completion/bash.sh DESTINATION share/bash-completion/completions RENAME cudalab)
install(FILES scripts/completion/_cudalab DESTINATION share/zsh/site-functions)

install(CODE "set(course [==[${PROJECT_SOURCE_DIR}]==])\nset(tool [==[$<TARGET_FILE:cudalab>]==])")
install(CODE [[
  set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  file(MAKE_DIRECTORY "${prefix}/bin")
  file(CREATE_LINK ../lib/cudalab/bin/cudalab "${prefix}/bin/cudalab" SYMBOLIC)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env "CUDALAB_ROOT=${course}"
                          "${tool}" export student "${prefix}/share/cudalab" COMMAND_ERROR_IS_FATAL ANY)
]])

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "cudalab-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
# Under their usual names these files would give CMake's own `package`, which first builds all of the project's tests.
set(CPACK_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/packaging/binary.cmake")
set(CPACK_SOURCE_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/packaging/source.cmake")
include(CPack)
add_custom_target(package COMMAND "${CMAKE_CPACK_COMMAND}" --config "${CPACK_OUTPUT_CONFIG_FILE}" VERBATIM USES_TERMINAL)
add_dependencies(package cudalab cudalab-instructor cudalab_simulator autograders)
