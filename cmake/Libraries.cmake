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

# yaml-cpp gained its namespace in version 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml_library yaml-cpp::yaml-cpp)
else()
  set(yaml_library yaml-cpp)
endif()

# Copies of the shared libraries lie in lib/, so that a build also runs on a machine that lacks them.
set(bundled "${PROJECT_BINARY_DIR}/lib/bundled")
foreach(library IN ITEMS fmt::fmt ${yaml_library})
  get_target_property(type ${library} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    get_target_property(real_file ${library} LOCATION)
    string(REGEX REPLACE "\\.so.*" ".so.*" versions "${real_file}")
    file(GLOB versions "${versions}")
    foreach(version IN LISTS versions)
      get_filename_component(name "${version}" NAME)
      configure_file("${version}" "${bundled}/${name}" COPYONLY)
    endforeach()
  endif()
endforeach()
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib/bundled" "$ORIGIN/../bundled")  # from bin/, and from lib/simulator/
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
