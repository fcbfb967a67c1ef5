#include "report/html/page.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace cudalab::report {

std::string html_text(std::string_view text) {
  std::string markup = replace_all(printable(text), "&", "&amp;");
  for (const char special : {'<', '>', '"', '\''}) {
    markup = replace_all(markup, {&special, 1}, fmt::format("&#{};", static_cast<int>(special)));
  }
  return markup;
}

std::string html_page(std::string_view title, std::string_view body, std::string_view more_style) {
  constexpr std::string_view style =
#include "page.css.inc"
      ;
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{}</title>
<style>
{}{}</style>
</head>
<body>
<main>
{}</main>
</body>
</html>
)",
                     html_text(title), style, more_style, body);
}

}  // namespace cudalab::report
