#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "instructor/classroom/download.hpp"

namespace cudalab::classroom {

/// What an instructor decided for one student.
struct Override {
  std::optional<double> score{};
  std::map<std::string, double> tasks{};  ///< By the task's id.
  std::vector<std::string> use{};         ///< The files to grade, where there are several candidates.
  std::string reason{};
  double extra_credit = 0;  ///< The only way past the maximum, so that a typing mistake is not one.

  bool sets_marks() const { return score || !tasks.empty(); }
};

/// By the student's id.
using Overrides = std::map<std::string, Override>;

/// One that changes nothing, if they have none.
Override override_of(const Overrides& overrides, const Student& student);

/// Throws SetupError, with the line, for a student, a task or a file that is not there, or a mark that cannot be.
Overrides read_overrides(const fs::path& file, const std::vector<course::Task>& tasks, int max_score,
                         const Download& download);

/// A file that changes nothing, and says how to.
std::string empty_overrides(const course::Task& example);

}  // namespace cudalab::classroom
