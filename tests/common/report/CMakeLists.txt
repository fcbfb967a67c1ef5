add_tests(report SOURCES *.cpp LINK cudalab_report LABEL unit)
