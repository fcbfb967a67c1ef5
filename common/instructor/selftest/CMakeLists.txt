add_layer(selftest USES grader markdown)
