add_tests(sandbox SOURCES *.cpp LINK cudalab_grader NEEDS cudalab cudalab_simulator autograder-90-harness)
