#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "course/lab.hpp"
#include "instructor/classroom/entries.hpp"

namespace cudalab::classroom {

/// How well a handed-in file stands for one of a task's.
enum class Likeness { none, by_content, by_name };

/// The tasks that students were set, and how to know their files under other names.
class Assignment {
 public:
  Assignment(const fs::path& root, std::vector<course::Task> tasks);

  const std::vector<course::Task>& tasks() const { return tasks_; }
  const std::optional<std::string>& starter(const course::Task& task, const std::string& file) const;
  bool is_lab_folder(const std::string& name) const { return labs_.contains(name); }

  /// Whether a file of this name may hold source code of some task.
  bool is_worth_reading(const std::string& name) const;
  /// Whether the name alone says that it is some task's file.
  bool names_a_file(const std::string& name) const;
  Likeness likeness(const course::Task& task, const std::string& file, const Steps& place,
                    const std::string& text) const;

 private:
  bool names(const std::string& name, const std::string& file) const;

  std::vector<course::Task> tasks_;
  std::map<std::string, std::optional<std::string>> starters_;
  std::set<std::string> labs_;
  std::set<std::string> course_files_;  ///< The names in every lab, set or not.
};

}  // namespace cudalab::classroom
