#include <fmt/format.h>

#include <algorithm>

#include "report/terminal.hpp"
#include "support/text.hpp"

namespace cudalab::report {
namespace {

constexpr std::size_t line_width = 100;

std::string wrapped_paragraph(const std::string& text, std::size_t indentation) {
  return indented(wrapped(printable(text), line_width - indentation), indentation);
}

std::string place_of(const Location& location) {
  return printable(fmt::format("{}:{}", fs::path(location.file).filename().string(), location.line));
}

std::string render_locations(const std::vector<Location>& locations, const Style& style) {
  std::size_t width = 0;
  for (const Location& location : locations) width = std::max(width, place_of(location).size() + 3);
  std::string text;
  std::string previous_place;
  for (const Location& location : locations) {
    const std::string place = location.line > 0 ? place_of(location) : "";
    if (!place.empty() && place != previous_place) {
      text += fmt::format("    {}{}\n", style.dim(fmt::format("{:<{}}", place, width)),
                          style.bold(shortened(location.source, 160)));
    }
    text += wrapped_paragraph(shortened(location.note, 400), place.empty() ? 4 : 4 + std::min<std::size_t>(width, 40));
    previous_place = place;
  }
  return text;
}

}  // namespace

std::string render_finding(const Finding& finding, const Style& style) {
  std::string text;
  for (const std::string& line : split_lines(wrapped(finding.message, line_width - 2)))
    text += "  " + style.bad(line) + "\n";
  if (!finding.example.empty()) text += wrapped_paragraph("in " + finding.example, 2);
  text += render_locations(finding.locations, style);
  for (const std::string& line : split_lines(finding.details)) {
    text += (line.empty() ? "" : "    " + printable(shortened(line, 300))) + "\n";
  }
  std::string closing = finding.explanation;
  if (finding.count > 1) closing += fmt::format(" {} more like this.", with_commas(finding.count - 1));
  return text + wrapped_paragraph(std::string(trim(closing)), 2);
}

std::string render_warnings(const std::vector<Location>& warnings, const Style& style) {
  return warnings.empty() ? "" : "  " + style.caution("Warnings:") + "\n" + render_locations(warnings, style);
}

std::string render_notes(const std::vector<std::string>& notes, const Style& style) {
  std::string text;
  for (const std::string& note : notes) {
    for (const std::string& line : split_lines(wrapped("Note: " + note, line_width - 2))) {
      text += "  " + style.caution(line) + "\n";
    }
  }
  return text;
}

}  // namespace cudalab::report
