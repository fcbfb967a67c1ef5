add_tests(grader SOURCES *.cpp LINK cudalab_harness cudalab_selftest LABEL unit)
