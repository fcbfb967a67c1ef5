add_layer(machine USES ptx FOLDERS instructions OPTIONS cudalab_core_options)
