#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace cudalab::classroom {

struct SheetCell {
  std::string text{};  ///< Without quotes, or spaces at its ends.
  std::size_t begin = 0;
  std::size_t end = 0;  ///< With `begin`, its place in the sheet's text.
};

struct SheetRow {
  int line = 1;
  std::vector<SheetCell> cells{};
  bool has_open_quote = false;

  /// Empty past the row's end.
  std::string operator[](std::size_t column) const { return column < cells.size() ? cells[column].text : ""; }
};

/// The text of a CSV file as UTF-8. Throws SetupError for a workbook, or if this build cannot read CSV.
std::string read_sheet_text(const fs::path& file);

/// The rows that hold anything.
std::vector<SheetRow> parse_rows(const std::string& text, char separator);

/// Any bytes as one cell, which no spreadsheet takes for a formula.
std::string csv_text(std::string_view text);

}  // namespace cudalab::classroom
