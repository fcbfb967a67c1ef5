cmake_minimum_required(VERSION 3.21)
project(cudalab VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)  # a unity build, as the presets choose, compiles each layer in one piece
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)  # ld's list of inputs splits a path at each space
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/Options.cmake)
include(cmake/Toolkit.cmake)
include(cmake/Libraries.cmake)
include(cmake/Embed.cmake)
include(cmake/Layers.cmake)
enable_testing()

add_subdirectory(common)
include(cmake/Labs.cmake)

# An edition for students has no tests of the tools.
set(CMAKE_UNITY_BUILD OFF)
file(GLOB part_lists CONFIGURE_DEPENDS tests/common/*/CMakeLists.txt)
foreach(list_file IN LISTS part_lists)
  get_filename_component(folder "${list_file}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

include(cmake/Package.cmake)
