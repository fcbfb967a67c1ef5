#pragma once

#include <vector>

#include "grader/grade.hpp"

namespace cudalab::classroom {

/// Fills `into` with an autograder for each lab of `tasks`: the course's tests, then those in the folder `extra`.
/// Throws SetupError if they do not build, name no task that is graded, or fail the course's own solution.
void build_extra_tests(const grader::Grading& grading, const std::vector<course::Task>& tasks, const fs::path& extra,
                       const fs::path& into);

/// Replaces the folder `kept` with a copy of `extra`, without its hidden files.
void keep_extra_tests(const fs::path& extra, const fs::path& kept);

}  // namespace cudalab::classroom
