# The tool itself builds kit/, into the timing programs.
add_layer(speed USES report)
