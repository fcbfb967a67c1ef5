#pragma once

#include <string>

#include "grader/result.hpp"
#include "platforms/program.hpp"

/// \file
/// Words that the terminal and the pages share.

namespace cudalab::report {

/// "not started", "partly right", "passed, GPU agrees".
std::string state_of(const grader::TaskResult& result);

/// "edge cases 0/2", or "edge cases not run".
std::string describe_part(const grader::PartResult& part);

/// Why a result has no mark. Empty if it has one.
std::string explain_no_mark(const grader::TaskResult& result);

/// "Ran on the simulator: no findings."
std::string describe_ending(const platforms::ProgramResult& result);

/// A kernel's name, cut down if it is as long as a library's.
std::string short_kernel_name(const std::string& name);

}  // namespace cudalab::report
