add_layer(selftest USES grader)
