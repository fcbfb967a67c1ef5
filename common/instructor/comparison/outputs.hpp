#pragma once

#include "instructor/comparison/machines.hpp"

namespace cudalab::comparison {

/// A page of charts and tables that needs no other file.
std::string render_comparison(const std::vector<Machine>& machines);

bool can_write_workbooks();
/// The bytes of an .xlsx file. Throws SetupError if the tool was built without libxlsxwriter.
std::string render_workbook(const std::vector<Machine>& machines);

}  // namespace cudalab::comparison
