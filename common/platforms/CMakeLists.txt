add_layer(platforms USES toolchain)
