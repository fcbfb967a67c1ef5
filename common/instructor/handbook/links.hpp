#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace cudalab::handbook {

/// A line for each link in the site's pages that leads nowhere, and for each thing that a page would fetch from
/// outside.
std::vector<std::string> broken_links(const fs::path& site);

}  // namespace cudalab::handbook
