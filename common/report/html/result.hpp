#pragma once

#include <string>
#include <vector>

#include "grader/result.hpp"
#include "report/html/picture.hpp"

/// \file
/// Marks and findings as fragments of markup, for a page that has report_style().

namespace cudalab::report {

/// One task's section: an `h2` with its marks, its parts, its findings with their pictures, and what to read.
/// Places in the `listed` files become links to a listing, which the caller puts on the same page.
Markup html_result(const grader::TaskResult& result, const std::vector<toolchain::Source>& listed = {});

/// The first few findings, then the compiler's warnings, then the notes.
Markup html_messages(const std::vector<Finding>& findings, const std::vector<Location>& warnings,
                     const std::vector<std::string>& notes, const std::vector<toolchain::Source>& listed = {});

/// A rounded label. `tone` is good, warn, bad or dim.
Markup html_chip(std::string_view tone, std::string_view text);

/// A task's state, as such a label.
Markup html_state(const grader::TaskResult& result);

/// A row of a table of tasks: a link to the section, a remark, the state and the points.
Markup html_task_row(const course::Task& task, Markup remark, Markup state, const std::string& points);

/// "6 / 10", or "no mark".
std::string points_of(const grader::TaskResult& result);

/// The `id` that a task's section or a listed line has: letters, digits and hyphens.
std::string anchor_of(std::string_view name);
std::string anchor_of(const std::string& file, int line);

}  // namespace cudalab::report
