#pragma once

#include <string>

#include "platforms/program.hpp"
#include "report/check_report.hpp"

namespace cudalab::report {

/// The forms in docs/grading.md.
std::string render_json(const CheckReport& report);
std::string render_json(const platforms::ProgramResult& result);

}  // namespace cudalab::report
