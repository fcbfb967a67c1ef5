cmake_minimum_required(VERSION 3.21)
project(cudalab VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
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

if(EXISTS "${PROJECT_SOURCE_DIR}/tests/common")  # an edition for students has no tests of the tools
  add_subdirectory(tests/common)
endif()

include(cmake/Package.cmake)
