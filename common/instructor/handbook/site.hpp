#pragma once

#include <string>
#include <vector>

#include "instructor/editions/edition.hpp"

namespace cudalab::handbook {

/// Writes the handbook of an edition into the folder `site`. Made from a student's edition, it gives no solution away.
/// Returns Doxygen's warnings and the broken links. Throws SetupError if Doxygen or its theme is missing.
std::vector<std::string> build_handbook(const editions::Edition& edition, const fs::path& site);

}  // namespace cudalab::handbook
