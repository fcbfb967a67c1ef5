add_layer(toolchain USES protocol sandbox)
target_link_libraries(cudalab_toolchain PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(cudalab_toolchain PRIVATE
  "CUDALAB_NVCC=\"${CUDAToolkit_NVCC_EXECUTABLE}\""
  "CUDALAB_HOST_COMPILER=\"${CUDALAB_HOST_COMPILER}\""
  "CUDALAB_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\""
  "CUDALAB_TOOLKIT_MAJOR=${CUDAToolkit_VERSION_MAJOR}")
