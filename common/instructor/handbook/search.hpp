#pragma once

#include "instructor/editions/edition.hpp"

namespace cudalab::handbook {

/// Doxygen's search knows only the titles of pages. This adds every heading, under each of its longer words.
void add_headings_to_search(const editions::Edition& edition, const fs::path& site);

}  // namespace cudalab::handbook
