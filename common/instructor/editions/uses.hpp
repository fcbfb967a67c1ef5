#pragma once

#include <string>
#include <vector>

#include "instructor/editions/edition.hpp"

namespace cudalab::editions {

/// Also for a copy such as saxpy.cu.txt.
bool is_source(const fs::path& name);

/// Keeps the tools, the files that `tasks` need, and whatever a kept file names. Returns the paths of the rest.
std::vector<std::string> remove_unused(Edition& edition, const std::vector<course::Task>& tasks);

}  // namespace cudalab::editions
