#include "instructor/classroom/assignment.hpp"

#include <algorithm>

#include "course/starter.hpp"
#include "instructor/classroom/words.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

struct FileName {
  std::vector<std::string> stem;
  std::string ending;

  std::string squeezed() const { return join(stem, ""); }
};

/// Sees through what editors, browsers and Canvas add: "SCAN.CU (1).txt" has the stem scan and the ending cu.
FileName parse_name(const std::string& name) {
  std::vector<std::string> words = words_of(name);
  while (!words.empty() && (words.back() == "txt" || is_digits(words.back()))) words.pop_back();
  if (words.size() < 2 || name.ends_with('~') || name.ends_with('#')) return {};
  return {{words.begin(), words.end() - 1}, words.back()};
}

/// Whether some run of its words spells the other's stem.
bool spells(const FileName& given, const FileName& wanted) {
  if (given.ending != wanted.ending) return false;
  const std::string goal = wanted.squeezed();
  for (std::size_t first = 0; first < given.stem.size(); ++first) {
    std::string run;
    for (std::size_t next = first; next < given.stem.size() && run.size() < goal.size(); ++next) {
      run += given.stem[next];
    }
    if (run == goal) return true;
  }
  return false;
}

/// The id in a starter's first comment, such as 04/saxpy, or "".
std::string heading_of(const std::string& text) {
  constexpr std::string_view opening = "// Task ";
  const std::size_t at = text.find(opening);
  if (at == std::string::npos) return "";
  const std::size_t start = at + opening.size();
  const std::string id = text.substr(start, text.find_first_of(": \n", start) - start);
  return id.find('/') == 2 && is_digits(id.substr(0, 2)) ? id : "";
}

bool declares_functions_of(const course::Task& task, const std::string& text) {
  return !task.functions.empty() && std::ranges::all_of(task.functions, [&](const course::Signature& function) {
    return contains(text, function.result + " " + function.name + "(");
  });
}

}  // namespace

Assignment::Assignment(const fs::path& root, std::vector<course::Task> tasks) : tasks_(std::move(tasks)) {
  for (const course::Task& task : tasks_) {
    for (const std::string& file : task.files)
      starters_[task.lab + "/" + file] = course::pristine_starter(root, task, file);
  }
  for (const fs::directory_entry& lab : fs::directory_iterator(root / "labs")) {
    if (!lab.is_directory()) continue;
    labs_.insert(lab.path().filename());
    for (const fs::directory_entry& file : fs::directory_iterator(lab)) course_files_.insert(file.path().filename());
  }
}

const std::optional<std::string>& Assignment::starter(const course::Task& task, const std::string& file) const {
  return starters_.at(task.lab + "/" + file);
}

bool Assignment::is_worth_reading(const std::string& name) const {
  const std::string ending = parse_name(name).ending;
  return ending == "cu" || ending == "cpp" || ending == "c" || ending == "cl" || lower_case(name).ends_with(".txt") ||
         names_a_file(name);
}

bool Assignment::names_a_file(const std::string& name) const {
  return std::ranges::any_of(tasks_, [&](const course::Task& task) {
    return std::ranges::any_of(task.files, [&](const std::string& file) { return names(name, file); });
  });
}

bool Assignment::names(const std::string& name, const std::string& file) const {
  if (name == file) return true;
  const FileName given = parse_name(name), wanted = parse_name(file);
  // block-scan.cu is no copy of scan.cu in a course that has both.
  return !wanted.ending.empty() && spells(given, wanted) &&
         std::ranges::none_of(course_files_, [&](const std::string& other_file) {
           const FileName other = parse_name(other_file);
           return other.squeezed().size() > wanted.squeezed().size() && spells(given, other);
         });
}

Likeness Assignment::likeness(const course::Task& task, const std::string& file, const Steps& place,
                              const std::string& text) const {
  const std::string& name = place.back();
  const bool in_other_lab = place.size() > 1 && is_lab_folder(place.rbegin()[1]) && place.rbegin()[1] != task.lab;
  if (in_other_lab) return Likeness::none;
  const std::string heading = heading_of(text);
  if (names(name, file)) {
    const bool namesake = heading != task.id() && heading.ends_with("/" + task.name);
    return namesake ? Likeness::none : Likeness::by_name;
  }
  if (file != task.file() || course_files_.contains(name) || names_a_file(name)) return Likeness::none;
  const bool same = heading.empty() ? declares_functions_of(task, text) : heading == task.id();
  return same ? Likeness::by_content : Likeness::none;
}

}  // namespace cudalab::classroom
