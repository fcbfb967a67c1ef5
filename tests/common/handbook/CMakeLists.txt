add_tests(handbook SOURCES *.cpp LINK cudalab_handbook cudalab_selftest NEEDS cudalab cudalab_simulator)
