#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/lab.hpp"

namespace cudalab::selftest {

/// A version of a task's files whose marks are known.
struct Answer {
  std::string name;
  std::string source;                                ///< Of the task's own file.
  std::map<std::string, std::string> other_files{};  ///< Those that hold solution blocks, by name.
  std::string diagnosis{};                           ///< Of a wrong answer: the kind of its first message.
  std::string says{};                                ///< Text that the message must hold.
  std::optional<int> score{};
};

/// What a solution's own `main` needs and does.
struct Demonstration {
  std::vector<std::string> arguments;
  std::vector<std::string> provokes;
  int exit_code = 0;
};

/// A task's part of tests/LAB/answers.yaml.
struct Answers {
  std::vector<Answer> wrong;
  std::vector<Answer> right;
  std::vector<std::string> harmless_lines;
  std::vector<std::pair<std::string, std::string>> unfit;  ///< Planted kinds, each with some text of its line or none.
  Demonstration main;
};

/// A fault throws SetupError with its file, line and cause.
Answers read_answers(const fs::path& root, const course::Task& task);

/// The solution with one barrier removed or one comparison moved by one.
struct Mutant {
  int line = 0;
  std::string original;
  std::string changed;
  std::string source;
};

/// One for each barrier, and for each comparison in a condition, inside the solution blocks.
std::vector<Mutant> make_mutants(const std::string& solution, const std::string& file);

}  // namespace cudalab::selftest
