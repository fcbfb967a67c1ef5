#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/result.hpp"

namespace cudalab::report {

/// The result of one `check`, which every form of output is made from.
struct CheckReport {
  int seed = 0;
  std::string gpu{};  ///< The name of the GPU that was used, if any.
  std::vector<grader::TaskResult> tasks{};

  /// Over required tasks only.
  int score() const { return total(&grader::TaskResult::score); }
  int max_score() const {
    return total([](const grader::TaskResult& result) { return result.task.max_score(); });
  }

 private:
  template <class Points>
  int total(Points points) const {
    int sum = 0;
    for (const grader::TaskResult& result : tasks) sum += result.task.required() ? std::invoke(points, result) : 0;
    return sum;
  }
};

}  // namespace cudalab::report
