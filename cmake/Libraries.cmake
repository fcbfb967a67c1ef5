# The libraries that the tools use.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(Iconv REQUIRED)  # part of the C library, but not in a conda environment
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(PUGIXML_LIBRARY pugixml REQUIRED)

# yaml-cpp gained its namespace in version 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml_library yaml-cpp::yaml-cpp)
else()
  set(yaml_library yaml-cpp)
endif()

# Copies of the shared libraries lie in lib/, so that a build also runs on a machine that lacks them.
set(bundled "${PROJECT_BINARY_DIR}/lib/bundled")
get_target_property(fmt_file fmt::fmt LOCATION)
get_target_property(yaml_file ${yaml_library} LOCATION)
set(versions "${fmt_file}" "${yaml_file}" "${PUGIXML_LIBRARY}")
list(FILTER versions INCLUDE REGEX "\\.so[.0-9]*$")
list(TRANSFORM versions REPLACE "\\.so[.0-9]*$" ".so.*")
file(GLOB versions ${versions})
foreach(version IN LISTS versions)
  get_filename_component(name "${version}" NAME)
  configure_file("${version}" "${bundled}/${name}" COPYONLY)
endforeach()
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib/bundled" "$ORIGIN/../bundled")  # from bin/, and from lib/simulator/
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
