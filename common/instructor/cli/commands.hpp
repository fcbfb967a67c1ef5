#pragma once

#include "cli/commands.hpp"
#include "cli/instructor_commands.hpp"
#include "instructor/editions/update.hpp"

/// \file
/// The commands of an instructor, each in a file of its name. Each returns the exit status, or throws SetupError.

namespace cudalab::instructor {

int grade_command(const cli::GradeOptions& options);
int export_student_command(const std::string& folder);
int export_gradescope_command(const cli::ExportGradescopeOptions& options);
/// What run_autograder calls. It grades every task of its course, and rewrites the results after each.
int gradescope_command(const cli::GradescopeOptions& options);
int init_command(const std::string& folder);
int new_lab_command(const std::string& name);
int handbook_command();
int report_command(const cli::ReportOptions& options);
int test_command(const cli::TestOptions& options);

/// Writes the student edition of the course in `root`, and tells what changed.
editions::Update hand_out(const fs::path& root, const fs::path& folder);

}  // namespace cudalab::instructor
