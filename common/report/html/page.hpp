#pragma once

#include <string>
#include <string_view>

namespace cudalab::report {

/// Any bytes as text of a page, fit for an element or a quoted attribute.
std::string html_text(std::string_view text);

/// A whole page that needs no other file and runs no script. `title` is text; `body` and `more_style` are markup.
std::string html_page(std::string_view title, std::string_view body, std::string_view more_style = {});

}  // namespace cudalab::report
