#include "instructor/classroom/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/yaml.hpp"
#include "instructor/classroom/words.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

/// `what` is such as "`score` of 102".
double read_mark(const course::YamlValue& value, const std::string& what, int most) {
  const std::optional<double> mark = parse_mark(value.text());
  if (!mark) {
    value.refuse(
        fmt::format("{}: `{}` is not a mark. Write one like 8 or 7.5, with the digits 0 to 9", what, value.text()));
  }
  if (*mark <= most) return *mark;
  value.refuse(fmt::format("{}: {} is over the maximum of {} points. Give points beyond full marks as `extra_credit`",
                           what, value.text(), most));
}

std::string read_choice(const course::YamlValue& value, const Submission& submission) {
  std::set<std::string> places;
  for (const Delivery& delivery : submission.deliveries) {
    for (const Candidate& candidate : delivery.upload.candidates()) places.insert(shown_place(candidate.place));
  }
  if (places.contains(value.text())) return value.text();
  value.refuse(fmt::format("this student has no file `{}`. There are: {}", value.text(),
                           join({places.begin(), places.end()}, ", ")));
}

const course::Task& task_named(const std::string& key, const course::YamlValue& value,
                               const std::vector<course::Task>& tasks) {
  std::vector<std::string> ids;
  for (const course::Task& task : tasks) {
    if (task.id() == key) return task;
    ids.push_back(task.id());
  }
  value.refuse(fmt::format("`{}` is none of: score, extra_credit, use, reason, {}", key, join(ids, ", ")));
}

Override read_override(const course::YamlValue& entry, const std::vector<course::Task>& tasks, int max_score,
                       const Submission& submission) {
  const Student& student = submission.student;
  const std::string who = student.name == student.id ? student.id : fmt::format("{} ({})", student.name, student.id);
  Override changes;
  for (const auto& [key, value] : entry.entries()) {
    const std::string what = fmt::format("`{}` of {}", key, who);
    if (key == "score") {
      changes.score = read_mark(value, what, max_score);
    } else if (key == "extra_credit") {
      changes.extra_credit = read_mark(value, what, max_score);
    } else if (key == "reason") {
      changes.reason = value.text_or("");
    } else if (key == "use") {
      for (const course::YamlValue& item : value.items()) changes.use.push_back(read_choice(item, submission));
    } else {
      changes.tasks[key] = read_mark(value, what, task_named(key, value, tasks).max_score());
    }
  }
  return changes;
}

}  // namespace

Override override_of(const Overrides& overrides, const Student& student) {
  return overrides.contains(student.id) ? overrides.at(student.id) : Override{};
}

Overrides read_overrides(const fs::path& file, const std::vector<course::Task>& tasks, int max_score,
                         const Download& download) {
  const course::YamlValue top = course::YamlValue::read(file, 1);
  top.allow_keys({"format", "students"});
  Overrides overrides;
  for (const auto& [id, entry] : top["students"].entries()) {
    const auto found =
        std::ranges::find(download.submissions, id, [](const Submission& one) { return one.student.id; });
    if (found == download.submissions.end()) {
      entry.refuse(fmt::format("no student has the id `{}`. Take it from the first column of grades.csv", id));
    }
    if (!overrides.emplace(id, read_override(entry, tasks, max_score, *found)).second) {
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
#    extra_credit: 1  # added to the score, which may then pass the maximum
#    use: ["final/{}"]  # the file to grade, where report.html names several
#    reason: The student's page shows this.
)",
                     example.id(), example.file());
}

}  // namespace cudalab::classroom
