#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grader/harness/comparison.hpp"
#include "support/text.hpp"

namespace cudalab::inline harness {
namespace {

using Row = std::vector<std::string>;
using CellText = std::function<std::string(std::size_t)>;

constexpr std::size_t table_columns = 8;
constexpr std::size_t table_rows = 4;
constexpr std::size_t map_columns = 64;
constexpr std::size_t map_rows = 16;
constexpr std::size_t picture_columns = 128;
constexpr std::size_t picture_rows = 96;
constexpr std::size_t picture_marks_of_array = 2048;

/// The first column is a label, and the others are numbers.
std::string draw_table(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string table;
  for (const Row& row : rows) {
    std::string line = fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t column = 1; column < row.size(); ++column)
      line += fmt::format("  {:>{}}", row[column], widths[column]);
    table += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return table;
}

/// At most `most` indices below `count`, which include `centre`.
struct Window {
  Window(std::size_t centre, std::size_t count, std::size_t most)
      : size(std::min(count, most)), first(std::min(centre - std::min(centre, size / 2), count - size)) {}

  std::size_t size;
  std::size_t first;
};

Row make_row(const std::string& label, const Window& window, std::size_t offset, const CellText& text) {
  Row row = {label};
  for (std::size_t step = 0; step < window.size; ++step) row.push_back(text(offset + window.first + step));
  return row;
}

CellText cells_of(const Numbers& numbers, std::size_t fields, int digits) {
  return [=](std::size_t cell) {
    Row values;
    while (values.size() < fields) values.push_back(format_number(numbers[cell * fields + values.size()], digits));
    return fields == 1 ? values.front() : "(" + join(values, ",") + ")";
  };
}

struct Series {
  std::string label;
  CellText text;
};

/// Inputs that line up with the result become series. Other small ones are listed whole, in `listed`.
std::vector<Series> input_series(const Comparison& comparison, std::string& listed) {
  std::vector<Series> series;
  for (const std::shared_ptr<Buffer>& array : comparison.arguments) {
    if (array->role == Role::output || array->before.empty()) continue;
    const bool same_structure = array->type.size == comparison.fields() * comparison.got.type.size;
    if (array->type.read == nullptr && (comparison.fields() == 1 || !same_structure)) continue;
    Numbers before(array->before.data(), array->shape, array->type);
    if (before.type.read == nullptr) before.type = comparison.got.type;
    const CellText text = cells_of(before, array->type.size / before.type.size, 6);
    const std::string label = array->name + (array->role == Role::in_out ? " before" : "");

    const Shape& shape = array->shape;
    if (shape.rows == comparison.got.shape.rows && shape.columns == comparison.got.shape.columns) {
      series.push_back({label, text});
    } else if (shape.rows <= table_columns && shape.columns <= 2 * table_columns) {
      std::vector<Row> rows;
      while (rows.size() < shape.rows) {
        const Window whole(0, shape.columns, shape.columns);
        rows.push_back(make_row(rows.empty() ? label : "", whole, rows.size() * shape.columns, text));
      }
      listed += draw_table(rows) + "\n";
    }
  }
  return series;
}

bool starts_poisoned(const Comparison& comparison) {
  return comparison.got.buffer == nullptr || comparison.got.buffer->role == Role::output;
}

std::string draw_values(const Comparison& comparison) {
  const std::size_t fields = comparison.fields();
  const std::size_t first = comparison.first_wrong();
  const Shape& shape = comparison.got.shape;
  int digits = 6;
  for (std::size_t index = first * fields; index < (first + 1) * fields; ++index) {
    digits = std::max(digits, digits_to_distinguish(comparison.got[index], comparison.expected[index]));
  }

  std::string text;
  std::vector<Series> series = input_series(comparison, text);
  series.push_back({"expected", cells_of(comparison.expected, fields, digits)});
  series.push_back({"got", [&, got = cells_of(comparison.got, fields, digits)](std::size_t cell) {
                      if (!comparison.is_wrong(cell)) return got(cell);
                      if (!comparison.is_untouched(cell)) return "*" + got(cell);
                      return starts_poisoned(comparison) ? "?" : "?" + got(cell);
                    }});

  const Window columns(first % shape.columns, shape.columns, fields == 1 ? table_columns : table_columns / 2);
  const Window rows(first / shape.columns, shape.rows, table_rows);
  std::vector<Row> table = {make_row(shape.is_matrix ? "column" : "index", columns, 0,
                                     [](std::size_t index) { return std::to_string(index); })};
  for (const Series& one : series) {
    if (shape.is_matrix) table.push_back({one.label});
    for (std::size_t row = rows.first; row < rows.first + rows.size; ++row) {
      const std::string label = shape.is_matrix ? fmt::format("  row {}", row) : one.label;
      table.push_back(make_row(label, columns, row * shape.columns, one.text));
    }
  }
  if (!comparison.got.field_names.empty()) text += "each cell is (" + join(comparison.got.field_names, ",") + ")\n";
  return text + draw_table(table);
}

std::size_t cells_per_mark(std::size_t cells, std::size_t marks) { return (cells + marks - 1) / marks; }

/// A line of marks for each `height` rows, with a mark for each `width` columns.
Row mark_cells(const Comparison& comparison, std::size_t height, std::size_t width) {
  const Shape& shape = comparison.got.shape;
  Row lines(cells_per_mark(shape.rows, height), std::string(cells_per_mark(shape.columns, width), '.'));
  for (std::size_t cell = 0; cell < comparison.cells(); ++cell) {
    char& mark = lines[cell / shape.columns / height][cell % shape.columns / width];
    if (mark != '*' && comparison.is_wrong(cell)) mark = comparison.is_untouched(cell) ? '?' : '*';
  }
  return lines;
}

std::string draw_map(const Comparison& comparison) {
  const Shape& shape = comparison.got.shape;
  const std::size_t height = cells_per_mark(shape.rows, map_rows);
  const std::size_t width = cells_per_mark(shape.columns, map_columns);
  std::string title = "\nall of " + comparison.got.name;
  if (shape.is_matrix) title += fmt::format(", {} of {}", counted(shape.rows, "row"), counted(shape.columns, "column"));
  if (height * width > 1) {
    title += shape.is_matrix ? fmt::format(", {} x {} to a mark", height, width) : fmt::format(", {} to a mark", width);
  }
  return title + ":\n" + join(mark_cells(comparison, height, width), "\n") + "\n";
}

std::string meaning_of_untouched(const Comparison& comparison) {
  return starts_poisoned(comparison) ? "never written" : "unchanged";
}

/// `legend` with the marks that `drawn` uses.
std::string explain_marks(const Comparison& comparison, const std::string& drawn, Row legend) {
  if (contains(drawn, "*")) legend.emplace_back("* wrong");
  if (contains(drawn, "?")) legend.push_back("? " + meaning_of_untouched(comparison));
  return "(" + join(legend, ", ") + ")";
}

}  // namespace

std::string draw_difference(const Comparison& comparison) {
  const Shape& shape = comparison.got.shape;
  const bool needs_map = shape.is_matrix || shape.columns > table_columns;
  const std::string drawn = draw_values(comparison) + (needs_map ? draw_map(comparison) : "");
  return drawn + explain_marks(comparison, drawn, needs_map ? Row{". right"} : Row{});
}

CellMap map_difference(const Comparison& comparison) {
  const Shape& shape = comparison.got.shape;
  const std::string values = draw_values(comparison);
  CellMap map{.name = comparison.got.name,
              .rows = shape.is_matrix ? shape.rows : 0,
              .columns = shape.columns,
              .mark_height = cells_per_mark(shape.rows, picture_rows),
              .mark_width = cells_per_mark(shape.columns, shape.is_matrix ? picture_columns : picture_marks_of_array),
              .untouched = meaning_of_untouched(comparison),
              .wrong_cells = comparison.wrong_count(),
              .values = values + explain_marks(comparison, values, {}) + "\n"};
  map.marks = mark_cells(comparison, map.mark_height, map.mark_width);
  return map;
}

}  // namespace cudalab::inline harness
