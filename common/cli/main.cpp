#include "cli/command_line.hpp"

int main(int argc, char** argv) { return cudalab::cli::run_tool(argc, argv, {}); }
