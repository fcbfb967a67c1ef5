#include "instructor/classroom/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "instructor/classroom/words.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

constexpr std::size_t most_enclosing_folders = 8;

/// Each name in one folder of the download, and whether it is a folder.
using Listing = std::map<std::string, bool>;

struct CanvasName {
  Ownership owner;
  std::string attachment;
};

bool starts_with(const Steps& steps, const Steps& start) {
  return steps.size() >= start.size() && std::equal(start.begin(), start.end(), steps.begin());
}

Listing list(const fs::path& download, const Steps& top) {
  Listing listing;
  for_each_entry(download, [&](const Entry& entry) {
    if (entry.steps.size() <= top.size()) return starts_with(top, entry.steps);
    const std::string& name = entry.steps[top.size()];
    if (starts_with(entry.steps, top) && !is_litter(name) && !is_absolute_path(entry.name)) {
      listing[name] = entry.steps.size() > top.size() + 1 || entry.kind == Entry::Kind::folder;
    }
    return false;
  });
  return listing;
}

/// `NAME[_LATE]_USER_ATTACHMENT_FILE` has a second reading when NAME ends with a number or FILE starts with one.
std::vector<CanvasName> canvas_readings(const std::string& name) {
  const std::vector<std::string> parts = split_lines(replace_all(replace_all(name, "\n", " "), "_", "\n"));
  const auto joined = [&](std::size_t from, std::size_t to) { return join({&parts[from], parts.data() + to}, "_"); };
  std::vector<CanvasName> readings;
  for (std::size_t at = 1; at + 1 < parts.size(); ++at) {
    const bool anonymous = parts[at - 1] == "anon" && (at == 1 || (at == 2 && parts[0] == "LATE"));
    const bool is_upload = is_digits(parts[at + 1]) && at + 2 < parts.size();
    const bool is_typed = at + 2 == parts.size() && (parts.back() == "text.html" || parts.back() == "link.html");
    if ((!anonymous && !is_digits(parts[at])) || (!is_upload && !is_typed)) {
      if (readings.empty()) continue;
      break;
    }
    const bool late = parts[anonymous ? 0 : at - 1] == "LATE";
    const Student student{.id = parts[at], .name = anonymous ? "anonymous" : joined(0, at - late), .late = late};
    readings.push_back({{student, {joined(at + 1 + is_upload, parts.size())}}, is_upload ? parts[at + 1] : ""});
    if (late || anonymous) return {readings.back()};
    if (readings.size() == 2) break;
  }
  return readings;
}

/// `NAME_ID_assignsubmission_PLUGIN`, then perhaps `_` or `_FILE`. The group of those who are in no group has no ID.
std::optional<Ownership> moodle_owner(const std::string& name) {
  constexpr std::string_view marker = "_assignsubmission_";
  const std::size_t at = name.find(marker);
  if (at == std::string::npos || at == 0) return std::nullopt;
  const std::size_t before = name.rfind('_', at - 1);
  const bool has_id = before != std::string::npos;
  const std::string sender = name.substr(0, has_id ? before : at);
  Ownership owner{{.id = has_id ? name.substr(before + 1, at - before - 1) : sender, .name = sender}, {}};
  const std::size_t file = name.find('_', at + marker.size());
  if (file != std::string::npos && file + 1 < name.size()) owner.place = {name.substr(file + 1)};
  return !has_id || is_digits(owner.student.id) ? std::optional(owner) : std::nullopt;
}

/// How long Canvas's attachment ids mostly are here, or nothing if these are not Canvas's names.
std::optional<std::size_t> canvas_attachment_digits(const Listing& listing) {
  std::map<std::string, std::string> names_by_id;
  std::map<std::size_t, int> lengths;
  std::size_t fitting = 0;
  for (const auto& [name, is_folder] : listing) {
    const std::vector<CanvasName> readings = canvas_readings(name);
    fitting += readings.empty() ? 0 : 1;
    if (readings.size() != 1) continue;
    ++lengths[readings.front().attachment.size()];
    // Else ada_2030_04_lab.zip and bo_2030_04_lab.zip would be one student's.
    const Student& student = readings.front().owner.student;
    if (names_by_id.emplace(student.id, student.name).first->second != student.name) return std::nullopt;
  }
  if (fitting == 0 || 2 * fitting < listing.size()) return std::nullopt;
  lengths[0] = 0;  // typed answers have no attachment
  return std::ranges::max_element(lengths, {}, [](const auto& length) { return length.second; })->first;
}

bool is_moodle(const Listing& listing) {
  const std::size_t fitting =
      std::ranges::count_if(listing, [](const auto& item) { return moodle_owner(item.first).has_value(); });
  return fitting > 0 && 2 * fitting >= listing.size();
}

bool is_one_students_work(const Listing& listing, const Assignment& assignment) {
  const auto has_file = [&](const course::Task& task) { return listing.contains(task.file()); };
  return (listing.contains("course.yaml") && listing.contains("labs")) ||
         std::ranges::any_of(assignment.tasks(), has_file);
}

}  // namespace

Layout::Layout(const fs::path& download, const Assignment& assignment, const Roster* roster)
    : assignment_(assignment), roster_(roster) {
  survey(download, {});
}

/// Says whether there is a class at or below `top`, and if so takes its layout.
bool Layout::survey(const fs::path& download, const Steps& top) {
  const Listing listing = list(download, top);
  const std::optional<std::size_t> digits = canvas_attachment_digits(listing);
  if (is_moodle(listing) || digits) {
    platform_ = is_moodle(listing) ? Origin::moodle : Origin::canvas;
    attachment_digits_ = digits.value_or(0);
    top_ = top;
    return true;
  }
  Listing students = listing;
  std::erase_if(students, [&](const auto& item) { return !is_plain_student(item.first, item.second); });
  const bool is_work = is_one_students_work(listing, assignment_);
  // A starter that lies among the students' folders does not make them one student's.
  if (is_work && top.empty() && (students.size() < 2 || listing.contains("course.yaml"))) {
    throw SetupError(fmt::format(
        "{} looks like one student's work. Give a folder or an archive with a folder or an archive for each student",
        display_path(download)));
  }
  if (is_work) return false;
  if (students.size() == 1 && students.begin()->second && top.size() < most_enclosing_folders) {
    Steps below = top;
    below.push_back(students.begin()->first);
    return survey(download, below);
  }
  const auto is_lab = [&](const auto& item) { return assignment_.is_lab_folder(item.first); };
  if (students.size() < 2 || std::ranges::any_of(students, is_lab)) return false;
  top_ = top;
  return true;
}

/// With only one task to hand in, a student may be a lone file.
bool Layout::is_plain_student(const std::string& name, bool is_folder) const {
  const course::Task& task = assignment_.tasks().front();
  const bool is_lone_file = assignment_.tasks().size() == 1 && name != task.file() &&
                            fs::path(lower_case(name)).extension() == fs::path(task.file()).extension();
  return !is_litter(name) && (is_folder || is_archive_name(name) || is_lone_file);
}

bool Layout::encloses(const Entry& entry) const {
  return entry.kind == Entry::Kind::folder && starts_with(top_, entry.steps);
}

std::optional<Ownership> Layout::canvas_owner(const std::string& name) const {
  const std::vector<CanvasName> readings = canvas_readings(name);
  if (readings.empty()) return std::nullopt;
  // Canvas chose the id of either reading, so no file's name can pass for another student's.
  const auto likelihood = [&](const CanvasName& reading) {
    return std::tuple(roster_ != nullptr && roster_->find(reading.owner.student.id, false) != nullptr,
                      reading.attachment.size() == attachment_digits_, reading.attachment.size());
  };
  return std::ranges::max_element(readings, {}, likelihood)->owner;
}

std::optional<Ownership> Layout::owner_of(const Entry& entry) const {
  if (entry.steps.size() <= top_.size() || !starts_with(entry.steps, top_)) return std::nullopt;
  const std::string& name = entry.steps[top_.size()];
  if (is_litter(name) || is_absolute_path(entry.name)) return std::nullopt;
  const bool is_folder = entry.steps.size() > top_.size() + 1 || entry.kind != Entry::Kind::file;

  std::optional<Ownership> owner;
  if (platform_ == Origin::canvas) owner = canvas_owner(name);
  if (platform_ == Origin::moodle) owner = moodle_owner(name);
  if (platform_ == Origin::plain && is_plain_student(name, is_folder)) {
    std::string id = without_archive_ending(name);
    if (!is_folder && id == name) id = fs::path(name).stem();
    owner = {{.id = id, .name = id}, is_folder ? Steps{} : Steps{name}};
  }
  if (owner) owner->place.insert(owner->place.end(), entry.steps.begin() + top_.size() + 1, entry.steps.end());
  return owner;
}

}  // namespace cudalab::classroom
