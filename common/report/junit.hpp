#pragma once

#include <string>

#include "report/check_report.hpp"

namespace cudalab::report {

/// A suite for each lab and a test case for each task. An extra that was not started counts as skipped.
std::string render_junit(const CheckReport& report);

}  // namespace cudalab::report
