#pragma once

#include <set>
#include <string>

#include "support/files.hpp"

/// \file
/// Pages are written for Git hosts. Doxygen's Markdown has other anchors, links and special characters.

namespace cudalab::handbook {

/// The name of the page for a file of the course, which Doxygen makes NAME.html.
std::string page_name(const fs::path& file);

/// The name of a figure's copy, since Doxygen keeps all in one folder.
std::string figure_name(const fs::path& file);

/// Adds each file of the course that the page links to or shows to `used`.
std::string doxygen_page(const fs::path& file, const std::string& text, std::set<fs::path>& used);

/// A page that shows a source file whole.
std::string doxygen_listing(const fs::path& file, const std::string& source);

}  // namespace cudalab::handbook
