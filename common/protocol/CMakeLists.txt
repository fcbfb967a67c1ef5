# The simulator links it too. It loops over every byte of a report, so it is optimised a little.
add_layer(protocol OPTIONS cudalab_options)
target_compile_options(cudalab_protocol PRIVATE -Og)
target_link_libraries(cudalab_protocol PUBLIC nlohmann_json::nlohmann_json)
set_target_properties(cudalab_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
