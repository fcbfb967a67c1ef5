#pragma once

#include <string>

#include "grader/grade.hpp"
#include "instructor/selftest/answers.hpp"

/// \file
/// Trials of what surrounds a task's graded code. Each returns its fault, or "".

namespace cudalab::selftest {

/// Three hints, three wrong answers, another right one, and every anchor that messages point to.
std::string check_completeness(const fs::path& root, const course::Task& task, const Answers& answers);

/// The solution's own main runs, on the simulator or its platform, as answers.yaml says: by default with status 0 and
/// no findings.
std::string check_main(const grader::Grading& grading, const course::Task& task,
                       const std::vector<toolchain::Source>& solution, const Demonstration& expected);

/// The compiler's line in the file's first comment builds the solution.
std::string check_build_line(const grader::Grading& grading, const course::Task& task,
                             const toolchain::Source& solution);

}  // namespace cudalab::selftest
