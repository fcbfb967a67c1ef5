#include "instructor/classroom/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "instructor/classroom/words.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

/// A spreadsheet drops a number's leading zeros.
std::string id_key(const std::string& id) {
  return is_digits(id) ? id.substr(std::min(id.find_first_not_of('0'), id.size() - 1)) : lower_case(id);
}

/// The same for "Doe, Jane" and jane-doe.
std::string name_key(const std::string& name) {
  std::vector<std::string> words = words_of(id_key(name));
  if (std::ranges::none_of(words, is_digits)) std::ranges::sort(words);
  return join(words, " ");
}

/// What a spreadsheet makes of a long id that it takes for a number, such as 1.23E+11.
bool is_rounded_number(const std::string& id) {
  const std::size_t exponent = lower_case(id).find("e+");
  return exponent != std::string::npos && is_digits(id.substr(0, 1)) && is_digits(id.substr(exponent + 2));
}

bool has_digit(const std::string& text) { return std::ranges::any_of(words_of(text), is_digits); }

std::size_t filled_cells(const SheetRow& row) {
  std::size_t count = row.cells.size();
  while (count > 0 && row[count - 1].empty()) --count;
  return count;
}

}  // namespace

Roster::Roster(const fs::path& file, const std::string& column, const Subject& subject)
    : file_(display_path(file)), text_(read_sheet_text(file)) {
  // The separator is the one under which a header appears.
  std::optional<RosterColumns> columns;
  for (const char separator : {',', ';', '\t', '|'}) {
    if (columns) break;
    separator_ = separator;
    rows_ = parse_rows(text_, separator);
    columns = find_columns(rows_);
  }
  if (!columns) {
    throw SetupError(fmt::format(
        "{} has no header that is known. Expected a Canvas gradebook (Student, ID, ...), a Moodle grading worksheet "
        "(Identifier, ..., Grade), or a list with a column `id`",
        file_));
  }
  columns_ = *columns;
  try {
    choose_mark_column(columns_, rows_, column, subject);
  } catch (const SetupError& error) {
    refuse(rows_[columns_.header], error.what());
  }
  for (std::size_t index = columns_.header + 1; index < rows_.size(); ++index) read_row(rows_[index]);
  if (students_.empty()) refuse(rows_[columns_.header], "no student follows this header");
}

void Roster::refuse(const SheetRow& row, const std::string& cause) const {
  throw SetupError(fmt::format("{}:{}: {}", file_, row.line, cause));
}

void Roster::read_points_possible(const SheetRow& row, std::size_t column) {
  if (row[column].empty()) return;
  const std::optional<double> points = parse_mark(row[column]);
  const std::string given =
      fmt::format("full marks are given as `{}` under `{}`", row[column], rows_[columns_.header][column]);
  if (!points) refuse(row, given + ". Write them like 100 or 12.5, with the digits 0 to 9");
  if (points == 0) refuse(row, given + ", so any mark would be over the maximum. Give the assignment points");
  if (points_possible_ && points != points_possible_) {
    refuse(row, fmt::format("{}, and above as {}", given, mark_text(*points_possible_)));
  }
  points_possible_ = points;
}

void Roster::read_row(const SheetRow& row) {
  const SheetRow& header = rows_[columns_.header];
  if (row.has_open_quote) refuse(row, "a quotation mark opens a cell here, and is never closed");
  if (filled_cells(row) > header.cells.size()) {
    refuse(row, fmt::format("this row has {} cells, and the header {}. A cell that holds `{}` needs quotation marks",
                            filled_cells(row), header.cells.size(), separator_));
  }
  std::string given = row[columns_.id];
  if (given.ends_with(".0") && is_digits(given.substr(0, given.size() - 2))) given.resize(given.size() - 2);
  // Above its students Canvas has "Points Possible", in any language, and perhaps "Manual Posting" with no label.
  if (platform() == Origin::canvas && given.empty()) {
    const std::string label = row[columns_.name.front()];
    const bool is_labelled = !label.empty() && !contains(lower_case(row[*columns_.mark]), "posting");
    if (name_key(label) == "points possible" ||
        (students_.empty() && (is_labelled || has_digit(row[*columns_.mark])))) {
      read_points_possible(row, *columns_.mark);
    }
  }
  const bool is_remark = platform() == Origin::moodle && participant_id(given).empty() && !is_digits(given);
  if (given.empty() || given == header[columns_.id] || is_remark) return;

  Student student{.id = platform() == Origin::moodle ? participant_id(given) : given, .in_roster = true};
  if (is_rounded_number(given))
    refuse(row, fmt::format("a spreadsheet has rounded the id `{}`. Export it again", given));
  if (platform() != Origin::plain && !is_digits(student.id)) {
    refuse(row, fmt::format("`{}` is not a {} id. Export the file again", given, name_of(platform())));
  }
  const auto [earlier, is_new] = by_id_.emplace(id_key(student.id), students_.size());
  if (!is_new) refuse(row, fmt::format("the id {} is also on line {}", given, student_rows_[earlier->second].line));

  std::vector<std::string> names;
  names.reserve(columns_.name.size());
  for (const std::size_t column : columns_.name) names.push_back(row[column]);
  std::erase(names, "");
  student.name = join(names, ", ");
  student.excused = columns_.mark && lower_case(row[*columns_.mark]) == "ex";
  if (columns_.status) {
    const std::vector<std::string> status = words_of(row[*columns_.status]);
    student.late = std::ranges::count(status, "late") > 0;
    student.draft = std::ranges::count(status, "draft") + std::ranges::count(status, "reopened") > 0;
  }
  if (columns_.maximum) read_points_possible(row, *columns_.maximum);

  std::vector<std::string> keys = {name_key(student.name)};
  for (const std::size_t column : columns_.aliases) {
    keys.push_back(name_key(row[column]));
    keys.push_back(name_key(row[column].substr(0, row[column].find('@'))));
  }
  for (const std::string& key : keys) {
    if (!key.empty()) by_any_name_.emplace(key, students_.size());
  }
  students_.push_back(student);
  student_rows_.push_back(row);
}

const Student* Roster::find(const std::string& key, bool any_name) const {
  if (const auto found = by_id_.find(id_key(key)); found != by_id_.end()) return &students_[found->second];
  const auto [first, last] = by_any_name_.equal_range(name_key(key));
  const auto same_student = [&, first = first](const auto& entry) { return entry.second == first->second; };
  return any_name && first != last && std::all_of(first, last, same_student) ? &students_[first->second] : nullptr;
}

/// A translated worksheet has the group just before the grade, or before the marker who precedes the grade.
std::vector<std::string> Roster::groups_of(std::size_t student) const {
  const SheetRow& row = student_rows_[student];
  if (columns_.group) return {row[*columns_.group]};
  if (platform() != Origin::moodle || shows_drafts() || *columns_.mark < 4) return {};
  return {row[*columns_.mark - 1], row[*columns_.mark - 2]};
}

std::vector<Student> Roster::members_of(const std::string& folder) const {
  const std::string key = folder_key(folder);
  std::vector<Student> members;
  std::set<std::string> names;
  for (std::size_t index = 0; index < students_.size(); ++index) {
    for (const std::string& group : groups_of(index)) {
      if (key.empty() || folder_key(group) != key) continue;
      members.emplace_back(students_[index]).group = group;
      names.insert(group);
      break;
    }
  }
  return names.size() == 1 ? members : std::vector<Student>();
}

std::string Roster::group_in_name(const Student& student, const std::string& folder) const {
  for (const std::string& group : groups_of(by_id_.at(id_key(student.id)))) {
    if (!group.empty() && folder_key(folder) == folder_key(group + "-" + student.name)) return group;
  }
  return "";
}

std::string Roster::with_one_assignment(const std::string& text) const {
  const std::vector<SheetRow> rows = parse_rows(text, separator_);
  std::string kept;
  std::size_t copied = 0;
  for (std::size_t index = columns_.header; index < rows.size(); ++index) {
    const std::vector<SheetCell>& cells = rows[index].cells;
    std::vector<std::string> wanted;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (column != columns_.mark && std::ranges::count(columns_.identity, column) == 0) continue;
      wanted.push_back(text.substr(cells[column].begin, cells[column].end - cells[column].begin));
    }
    kept.append(text, copied, cells.front().begin - copied).append(join(wanted, {&separator_, 1}));
    copied = cells.back().end;
  }
  return kept.append(text, copied);
}

bool Roster::uses_decimal_commas() const {
  for (std::size_t index = columns_.header + 1; index < rows_.size(); ++index) {
    for (std::size_t column = *columns_.mark; column < rows_[index].cells.size(); ++column) {
      const std::string cell = rows_[index][column];
      if (parse_mark(cell) && !is_digits(cell)) return contains(cell, ",");
    }
  }
  return separator_ == ';';
}

Roster::Filled Roster::filled(const std::map<std::string, double>& scores, int max_score) const {
  const std::size_t column = *columns_.mark;
  const double scale = points_possible_ && max_score > 0 ? *points_possible_ / max_score : 1;
  const std::string decimal_sign = uses_decimal_commas() ? "," : ".";
  Filled result;
  std::size_t copied = 0;
  for (std::size_t index = 0; index < students_.size(); ++index) {
    const auto score = scores.find(students_[index].id);
    if (score == scores.end() || students_[index].excused) continue;
    const SheetRow& row = student_rows_[index];
    const std::string mark = mark_text(score->second * scale);
    if (const std::optional<double> before = parse_mark(row[column]); before && mark_text(*before) == mark) continue;
    if (!row[column].empty()) result.replaced.push_back(students_[index].id);

    // A spreadsheet may have dropped the empty cells at the row's end.
    const bool short_row = column >= row.cells.size();
    const std::size_t begin = short_row ? row.cells.back().end : row.cells[column].begin;
    const std::string cell = replace_all(mark, ".", decimal_sign);
    result.text.append(text_, copied, begin - copied).append(short_row ? column + 1 - row.cells.size() : 0, separator_);
    result.text += cell.find(separator_) == std::string::npos ? cell : '"' + cell + '"';
    copied = short_row ? begin : row.cells[column].end;
  }
  result.text.append(text_, copied);
  if (platform() == Origin::canvas) result.text = with_one_assignment(result.text);
  return result;
}

}  // namespace cudalab::classroom
