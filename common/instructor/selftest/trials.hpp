#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/grade.hpp"

/// \file
/// The tests of a lab itself: that its solutions pass, its starters do not, and its wrong answers are diagnosed.

namespace cudalab::selftest {

struct TrialOutcome {
  std::string fault{};                         ///< Empty if the trial passed.
  std::optional<grader::TaskResult> result{};  ///< What a student would have read, where that is of interest.
  std::string not_run{};  ///< Why it could not be tried here. It has then neither passed nor failed.
};

struct Trial {
  std::string kind;  ///< Such as "solution" or "wrong answer".
  std::string name;
  std::function<TrialOutcome()> run;  ///< May throw SetupError.
};

enum class Depth {
  quick,  ///< The materials, the solution, the starter and the first wrong answer.
  full,   ///< Also every other answer, and the solution's own main.
  deep    ///< Also ten seeds, the nvcc line, mutants, planted mistakes and honest variations.
};

/// Throws SetupError for a faulty answers.yaml or solution.
std::vector<Trial> make_trials(const grader::Grading& grading, const course::Task& task, Depth depth);

}  // namespace cudalab::selftest
