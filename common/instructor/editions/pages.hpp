#pragma once

#include <string>
#include <vector>

#include "instructor/editions/edition.hpp"

namespace cudalab::editions {

/// The path of the lab's own handout.
std::string handout_of(const course::Lab& lab);

std::string student_readme(const std::vector<course::Lab>& labs);

/// Makes the Markdown pages true of the edition. Links to what stayed behind in `root` become plain text, and a page
/// that speaks of solutions or of a task that is left out says so under its title. What a page quotes is part of its
/// lesson.
void adapt_pages(Edition& edition, const fs::path& root, const std::vector<course::Task>& left_out);

}  // namespace cudalab::editions
