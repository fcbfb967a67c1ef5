#include "instructor/classroom/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/yaml.hpp"
#include "instructor/classroom/words.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

double read_mark(const course::YamlValue& value) {
  const std::optional<double> mark = parse_mark(value.text());
  if (!mark) value.refuse(fmt::format("`{}` is not a mark. Write one like 8 or 7.5", value.text()));
  return *mark;
}

std::string read_choice(const course::YamlValue& value, const Submission& submission) {
  std::vector<std::string> places;
  if (submission.upload) {
    for (const Candidate& candidate : submission.upload->candidates()) places.push_back(shown_place(candidate.place));
  }
  if (std::ranges::count(places, value.text()) > 0) return value.text();
  value.refuse(fmt::format("this student has no file `{}`. There are: {}", value.text(), join(places, ", ")));
}

void read_task_mark(Override& changes, const std::string& key, const course::YamlValue& value,
                    const std::vector<course::Task>& tasks) {
  std::vector<std::string> ids;
  for (const course::Task& task : tasks) {
    ids.push_back(task.id());
    if (task.id() != key) continue;
    changes.tasks[key] = read_mark(value);
    if (changes.tasks[key] <= task.max_score()) return;
    value.refuse(fmt::format("{} has only {} points. For extra credit, set `score`", key, task.max_score()));
  }
  value.refuse(fmt::format("`{}` is none of: score, use, reason, {}", key, join(ids, ", ")));
}

Override read_override(const course::YamlValue& entry, const std::vector<course::Task>& tasks,
                       const Submission& submission) {
  Override changes;
  for (const auto& [key, value] : entry.entries()) {
    if (key == "score") {
      changes.score = read_mark(value);
    } else if (key == "reason") {
      changes.reason = value.text_or("");
    } else if (key == "use") {
      for (const course::YamlValue& item : value.items()) changes.use.push_back(read_choice(item, submission));
    } else {
      read_task_mark(changes, key, value, tasks);
    }
  }
  return changes;
}

}  // namespace

Override override_of(const Overrides& overrides, const Student& student) {
  return overrides.contains(student.id) ? overrides.at(student.id) : Override{};
}

Overrides read_overrides(const fs::path& file, const std::vector<course::Task>& tasks, const Download& download) {
  const course::YamlValue top = course::YamlValue::read(file, 1);
  top.allow_keys({"format", "students"});
  Overrides overrides;
  for (const auto& [id, entry] : top["students"].entries()) {
    const auto found =
        std::ranges::find(download.submissions, id, [](const Submission& one) { return one.student.id; });
    if (found == download.submissions.end()) {
      entry.refuse(fmt::format("no student has the id `{}`. Take it from the first column of grades.csv", id));
    }
    if (!overrides.emplace(id, read_override(entry, tasks, *found)).second) {
      entry.refuse(fmt::format("the student `{}` is listed twice. Put all their changes in one place", id));
    }
  }
  return overrides;
}

std::string empty_overrides(const course::Task& example) {
  return fmt::format(R"(# Marks changed by hand. `grade` reads this file every time, and never writes it again.
format: 1
students:
#  "12345":  # the id in grades.csv. Each line under it is optional
#    {}: 2.5  # one task's mark
#    score: 8  # the whole score, whatever the tasks add up to
#    use: ["final/{}"]  # the file to grade, where report.html names several
#    reason: The student's page shows this.
)",
                     example.id(), example.file());
}

}  // namespace cudalab::classroom
