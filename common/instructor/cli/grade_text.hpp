#pragma once

#include "instructor/classroom/outputs.hpp"
#include "instructor/classroom/queue.hpp"

/// \file
/// What `grade` prints.

namespace cudalab::instructor {

/// `kept` answers have a result from an earlier run.
void show_start(const classroom::Download& download, const classroom::ClassPlan& plan, std::size_t kept);

/// A bar on a terminal, and elsewhere a line for each tenth. The bar goes when the function does.
classroom::ShowProgress progress_display();

void show_summary(const classroom::ClassReport& report, const classroom::GradedClass& graded, const fs::path& folder);

}  // namespace cudalab::instructor
