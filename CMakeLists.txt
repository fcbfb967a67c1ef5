cmake_minimum_required(VERSION 3.21)
project(cudalab VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/Options.cmake)
include(cmake/Toolkit.cmake)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(Iconv REQUIRED)  # part of the C library, but not in a conda environment
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
enable_testing()

include(cmake/Embed.cmake)
include(cmake/Tools.cmake)
include(cmake/Labs.cmake)

# An edition for students has no tests of the tools.
file(GLOB part_lists CONFIGURE_DEPENDS common/*/CMakeLists.txt tests/common/*/CMakeLists.txt)
foreach(list_file IN LISTS part_lists)
  get_filename_component(folder "${list_file}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

include(cmake/Package.cmake)
