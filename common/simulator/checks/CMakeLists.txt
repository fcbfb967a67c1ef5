add_layer(checks USES machine protocol OPTIONS cudalab_core_options)
