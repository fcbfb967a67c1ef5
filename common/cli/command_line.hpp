#pragma once

#include "cli/instructor_commands.hpp"

namespace cudalab::cli {

/// Carries out the command, and returns the exit status.
int run_tool(int argc, char** argv, const InstructorCommands& instructor);

}  // namespace cudalab::cli
