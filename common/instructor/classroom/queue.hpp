#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/grade.hpp"
#include "instructor/classroom/download.hpp"
#include "instructor/classroom/overrides.hpp"
#include "instructor/classroom/store.hpp"

namespace cudalab::classroom {

/// Told what is being done, and how much of it is finished. Called by one thread at a time.
using ShowProgress = std::function<void(const std::string& activity, std::size_t done, std::size_t total)>;

/// Stores every answer of the class, and lists in `plan` those that have no lasting result. Returns how many do.
std::size_t find_pending(ClassPlan& plan, const Store& store, const Download& download,
                         const std::vector<course::Task>& tasks, const Overrides& overrides);

/// Grades the plan's pending answers, `jobs` at a time, then alone each one that load may have spoilt.
void grade_pending(const ClassPlan& plan, const Store& store, const grader::Grading& grading,
                   const std::vector<course::Task>& tasks, int jobs, const ShowProgress& show);

}  // namespace cudalab::classroom
