#pragma once

#include <string>
#include <vector>

#include "grader/result.hpp"
#include "instructor/editions/edition.hpp"

namespace cudalab::editions {

/// Where an autograder holds the instructor's extra tests.
fs::path extra_tests_in_autograder(const course::Lab& lab);

/// The files of an autograder: its two scripts, the student `edition` of the lab, and the folder `extra_tests`, if any.
/// `visibility` is Gradescope's word for when students see their results.
Edition gradescope_autograder(const course::Lab& lab, const Edition& edition, const fs::path& extra_tests,
                              const std::string& visibility);

std::string zipped(const Edition& files);

/// What stands for each task until it has been graded. It has no mark.
std::vector<grader::TaskResult> not_yet_graded(const std::vector<course::Task>& tasks);

/// The text of results.json. While a required task has no mark, it states no score for that task and no total.
std::string gradescope_results(const std::vector<grader::TaskResult>& results, const std::string& visibility);

}  // namespace cudalab::editions
