if(TARGET PNG::PNG)
  add_tests(labkit SOURCES png_test.cpp picture_program_test.cpp LINK PNG::PNG cudalab_support LABEL unit)
endif()

# Nothing else needs GLFW or a display, so a machine without them skips this test.
find_package(glfw3 3.3 QUIET)
find_path(OPENGL_HEADERS GL/gl.h)
find_program(XVFB_RUN xvfb-run)
if(glfw3_FOUND AND OPENGL_HEADERS AND XVFB_RUN)
  add_executable(window_tests window_test.cpp)
  target_link_libraries(window_tests PRIVATE GTest::gtest_main glfw cudalab_options ${CMAKE_DL_LIBS})
  add_test(NAME Window COMMAND "${XVFB_RUN}" --auto-servernum $<TARGET_FILE:window_tests>)
  # The OpenGL driver is unloaded without freeing its memory.
  set_tests_properties(Window PROPERTIES LABELS labkit TIMEOUT 120
                       ENVIRONMENT "WAYLAND_DISPLAY=;XDG_SESSION_TYPE=x11;ASAN_OPTIONS=detect_leaks=0")
else()
  add_test(NAME Window COMMAND "${CMAKE_COMMAND}" -E echo "not run: this takes libglfw3-dev and xvfb")
  set_tests_properties(Window PROPERTIES LABELS labkit SKIP_REGULAR_EXPRESSION "not run")
endif()
