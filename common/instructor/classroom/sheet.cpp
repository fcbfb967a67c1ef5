#include "instructor/classroom/sheet.hpp"

#include <fmt/format.h>
#ifdef CUDALAB_HAS_LIBCSV
#include <csv.h>
#endif

#include <algorithm>

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

constexpr std::string_view byte_order_mark = "\uFEFF";
constexpr std::size_t largest_sheet = 16 * mebibyte;

#ifdef CUDALAB_HAS_LIBCSV
/// libcsv does not say where a cell lies, so it is fed a byte at a time.
struct Reading {
  const std::string& text;
  std::size_t position = 0;
  std::size_t cell_start = position;
  int line = 1;
  SheetRow row{};
  std::vector<SheetRow> rows{};

  static void end_cell(void* bytes, std::size_t count, void* reading) {
    Reading& self = *static_cast<Reading*>(reading);
    const std::string cell = count == 0 ? "" : replace_all({static_cast<char*>(bytes), count}, "\u00A0", " ");
    const std::string_view raw =
        trim(std::string_view(self.text).substr(self.cell_start, self.position - self.cell_start));
    if (raw.starts_with('"') && std::ranges::count(raw, '"') % 2 == 1) self.row.has_open_quote = true;
    self.row.cells.push_back({std::string(trim(cell)), self.cell_start, self.position});
    self.cell_start = self.position + 1;
  }

  static void end_row(int /*ending*/, void* reading) {
    Reading& self = *static_cast<Reading*>(reading);
    if (std::ranges::any_of(self.row.cells, [](const SheetCell& cell) { return !cell.text.empty(); })) {
      self.rows.push_back(std::move(self.row));
    }
    self.row = {.line = self.line};
    self.cell_start = self.position + 1;
  }
};
#endif

}  // namespace

std::string read_sheet_text(const fs::path& file) {
  const std::string name = display_path(file);
  std::optional<std::string> bytes = try_read_file(file, largest_sheet + 1);
  if (!bytes) throw SetupError(fmt::format("cannot read {}: it is missing, or not a file", name));
  if (bytes->size() > largest_sheet) throw SetupError(fmt::format("{} is larger than the limit of 16 MiB", name));
  const std::optional<DecodedText> decoded = decode_text(std::move(*bytes));
  if (!decoded) throw SetupError(fmt::format("{} is not text. If it is a workbook, save it as CSV", name));
  // Without the mark, a spreadsheet would read the converted text in its old encoding.
  const bool needs_mark = decoded->encoding != nullptr && !decoded->text.starts_with(byte_order_mark);
  return std::string(needs_mark ? byte_order_mark : "") + decoded->text;
}

#ifdef CUDALAB_HAS_LIBCSV
std::vector<SheetRow> parse_rows(const std::string& text, char separator) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char byte) { return static_cast<int>(byte == ' '); });
  Reading reading{text, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0};
  for (std::size_t& at = reading.position; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) ++reading.line;
    csv_parse(&parser, &text[at], 1, Reading::end_cell, Reading::end_row, &reading);
  }
  csv_fini(&parser, Reading::end_cell, Reading::end_row, &reading);
  csv_free(&parser);
  return std::move(reading.rows);
}
#else
std::vector<SheetRow> parse_rows(const std::string& /*text*/, char /*separator*/) {
  throw SetupError(
      "--roster needs libcsv, which this build lacks. Install it (the package is libcsv-dev) and run again, or leave "
      "--roster out and use grades.csv");
}
#endif

std::string csv_text(std::string_view text) {
  std::string cell = replace_all(replace_all(printable(text), "\n", " "), "\t", " ");
  if (trim(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + replace_all(cell, "\"", "\"\"") + '"';
}

}  // namespace cudalab::classroom
