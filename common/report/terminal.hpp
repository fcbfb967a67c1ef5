#pragma once

#include <string>

#include "platforms/program.hpp"
#include "report/check_report.hpp"
#include "report/style.hpp"

namespace cudalab::report {

/// The message, the case, the student's lines, the values and the likely cause.
std::string render_finding(const Finding& finding, const Style& style);
std::string render_warnings(const std::vector<Location>& warnings, const Style& style);
std::string render_notes(const std::vector<std::string>& notes, const Style& style);

/// `options` are those of `check` that reproduce the result, each with a space before it.
std::string render_task(const grader::TaskResult& result, const std::string& options, const Style& style);
std::string render_total(const CheckReport& report, const Style& style);

/// What follows a program's own output: findings, then counts per kernel and, if asked, per line.
std::string render_run(const platforms::ProgramResult& result, bool per_line, const Style& style);

}  // namespace cudalab::report
